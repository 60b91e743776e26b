"""Work follows change, assets on demand, retention and the schedule."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import pandas as pd
import psutil
import pytest
from support import site

import footballrank
from footballrank.common.errors import FootballRankError
from footballrank.common.page import Page
from footballrank.pipelines.assets import asset_key
from footballrank.pipelines.build import Build
from footballrank.pipelines.definitions import home_definitions
from footballrank.pipelines.fingerprint import _digest, code_version
from footballrank.pipelines.graph import all_steps
from footballrank.pipelines.instance import open_instance, tidy_runs
from footballrank.pipelines.launch import select

BASE = "footballrank.normal.homebonus.wpd"


def configure(home, text):
    (home.path / "footballrank.toml").write_text(f"{site.WORLD.config}\n{text}")


def test_with_nothing_new_nothing_is_computed_or_written(own_home, mirror):
    written = own_home.warehouse_path.stat().st_mtime_ns
    assert own_home.refresh(mirror=mirror).empty
    assert own_home.warehouse_path.stat().st_mtime_ns == written
    assert own_home.changes().empty
    assert len(own_home.changes(0, 1).query("change == 'added'")) == len(own_home.sql("FROM matches"))
    assert len(own_home.archive.snapshots("leagues")) == 1


def test_a_declared_variant_is_computed_alone_and_like_a_built_in_one(own_home):
    configure(own_home, f'[models.short-memory]\nbase = "{BASE}"\nyears = 1\n')
    updated = own_home.materialize("accuracy")
    assert set(updated["step"]) - {"report", "keep_forecasts", "score_track_record"} == {
        "rank_footballrank",
        "score_forecasts",
    }
    computed = own_home.sql(
        "SELECT DISTINCT model FROM models JOIN meta.computations USING (forecast_id) WHERE run_id = ?",
        [own_home.refreshes()["run_id"].iloc[-1]],
    )
    assert list(computed["model"]) == ["short-memory"]
    on_demand = own_home.rank(model=BASE, parameters={"years": "1"})
    pd.testing.assert_frame_equal(own_home.rank(model="short-memory"), on_demand.assign(model="short-memory"))
    assert not on_demand["rating"].equals(own_home.rank(model=BASE)["rating"])
    stored = own_home.sql("FROM accuracy WHERE model = 'short-memory' AND period = 'all' AND pool = 'international'")
    assert stored["rps"][0] == pytest.approx(own_home.accuracy(model=BASE, parameters={"years": 1})["rps"][0], abs=1e-6)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("spiders/leagues.py", "extract_leagues"),
        ("ranking/models/elo.py", "rank_elo"),
        ("ranking/scoring.py", "rank_elo"),
        ("ranking/goals/kalman.py", "simulate_tournaments"),
    ],
)
def test_a_change_of_code_reaches_the_step(small_home, monkeypatch, file, name):
    steps = {step.name: step for step in all_steps()}
    build = Build(small_home)
    build._read_state()

    def inputs():
        code_version.cache_clear()
        _digest.cache_clear()
        return [build._inputs(steps[one]) for one in (name, "extract_internationals")]

    before, read_bytes = inputs(), Path.read_bytes
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"#" * path.match(file))
        after = inputs()
    assert inputs() == before
    assert (after[0] != before[0], after[1] == before[1]) == (True, True)


def test_changes_work_after_the_journal_was_lost_and_in_a_folder_named_like_a_column(small_home, tmp_path):
    home = site.copy_of(small_home, tmp_path / "pool=it's")
    shutil.rmtree(home.journal.folder)
    assert home.refresh(offline=True).empty
    added = home.changes().query("change == 'added'")
    assert sorted(added["pool"]) == sorted(home.sql("SELECT pool FROM matches")["pool"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[models.mine]\nbase = "eloo"', "Did you mean 'elo'"),
        ('[models.mine]\nbase = "elo"\nkay = 1', "Unknown parameter 'kay'"),
        ('[models.elo]\nbase = "pi"', "built-in"),
        ("[schedule]\ncrom = 1", "schedule.crom"),
        ("[sources.fifa]", "Unknown source"),
        ("[models", "footballrank.toml"),
    ],
)
def test_a_mistake_in_the_settings_is_named(own_home, text, message):
    configure(own_home, text)
    with pytest.raises(FootballRankError, match=message):
        own_home.materialize("out.elo_models")


def test_assets_are_selected_by_name_or_in_dagsters_syntax(small_home):
    def selected(text, with_sources=False):
        return select(small_home, [text], with_sources)

    assert selected("core.matches") == selected("core/matches") == selected("matches") == {"core.matches"}
    assert {"out.elo_ratings", "out.footballrank_ratings"} <= selected("daily_rankings") < selected("group:rankings")
    assert {"archive.leagues", "core.results"} <= selected('+key:"core/matches"') == selected("matches", True)
    assert selected("+matches") == selected("+core.matches") > {"core.matches", "core.results"}
    assert selected("forecasts") < selected("group:rankings")
    assert "out.accuracy" in selected("matches*")
    assert "archive.football_data" not in selected("*")
    with pytest.raises(FootballRankError, match=r"Did you mean 'core\.matches'"):
        selected("core.matchs")


def test_the_uis_button_builds_stale_parents_and_publishes(own_home):
    own_home.warehouse_path.unlink()
    job = home_definitions(own_home).resolve_implicit_global_asset_job_def()
    result = job.execute_in_process(asset_selection=[asset_key("out.elo_ratings")])
    assert len(own_home.rank(model="elo")) == len(site.WORLD.pools["international"].strengths)
    assert own_home.sql("FROM out.footballrank_ratings").empty
    assert asset_key("core.matches") in {event.asset_key for event in result.get_asset_materialization_events()}


def test_retention_keeps_the_current_pages_and_the_last_two_refreshes(tmp_path):
    home = footballrank.open(tmp_path)
    archive, journal = home.archive, home.journal
    versions = [Page.store(archive.page_folder, "https://example.org/a", bytes([number])) for number in range(3)]
    for number, page in enumerate(versions):
        archive.commit("leagues", [page])
        journal.keep_edition(f"e{number}", lambda folder: None)
        journal.record_refresh("run", f"e{number}")
    for store in (archive, journal):
        store.prune(datetime.now(UTC) - timedelta(days=1))
    assert (len(archive.all_pages()), len(journal.refreshes())) == (3, 3)

    for store in (archive, journal):
        store.prune(datetime.now(UTC) + timedelta(days=1))
    assert archive.all_pages() == versions[-1:]
    assert list(archive.page_folder.iterdir()) == [versions[-1].path]
    assert [refresh.number for refresh in journal.refreshes()] == [2, 3]
    assert not journal.edition_folder("e0").exists()


def test_old_run_logs_are_deleted(own_home):
    with open_instance(own_home) as instance:
        [run] = instance.get_runs()
        tidy_runs(instance, "another", datetime.now(UTC) - timedelta(days=1))
        assert list(own_home.path.rglob(f"{run.run_id}*"))
        tidy_runs(instance, "another", datetime.now(UTC) + timedelta(days=1))
        assert not instance.get_runs()
    assert not list(own_home.path.rglob(f"{run.run_id}*"))


def test_status_turns_stale(own_home):
    assert site.run(own_home, "status").returncode == 0
    path = own_home.journal.folder / "sources/leagues.json"
    long_ago = (datetime.now(UTC) - timedelta(days=4)).isoformat()
    path.write_text(json.dumps({"last_attempt": long_ago, "last_success": long_ago}))
    stale = site.run(own_home, "status")
    assert stale.returncode == 1
    assert "leagues is stale" in stale.stderr
    path.unlink()
    assert own_home.status().set_index("source").loc["leagues", "state"] == "stale"


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
def test_a_tick_of_the_real_daemon_brings_new_data(own_home, pages, mirror, tmp_path):
    configure(own_home, '[schedule]\ncron = "* * * * *"\n')
    site.correct_a_score(pages)
    for name in ("ranking", "pipelines"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a file of the user was imported')")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = site.command(own_home, "serve", "--port", port, "--mirror", mirror)
    in_the_background = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, preexec_fn=in_the_background) as server:
        try:
            deadline = time.monotonic() + 300
            while len(own_home.refreshes()) < 2 and time.monotonic() < deadline and server.poll() is None:
                time.sleep(1)
            assert "corrected" in set(own_home.changes(1, 2)["change"])
            with urlopen(f"http://127.0.0.1:{port}/server_info") as answer:
                assert "dagster_version" in json.load(answer)
            processes = psutil.Process(server.pid).children(recursive=True)
            listening = [c for process in processes for c in process.net_connections() if c.status == "LISTEN"]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
            server.terminate()
            server.wait(timeout=120)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def test_a_sources_newest_match_is_one_whose_result_it_gave_itself(real_home):
    newest = real_home.status().set_index("source")["newest_match"]
    # FIFA's copy is of 14 June, and lists later fixtures whose results come from the others.
    assert newest["fifa-matches"] <= pd.Timestamp("2026-06-14")
    assert newest["internationals"] == pd.Timestamp("2026-07-19")
