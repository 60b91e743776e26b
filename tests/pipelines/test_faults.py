"""Faults of the machine rather than of a source. Each leaves the last good data."""

import json
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import duckdb
import pytest
from support import site

import footballrank
from footballrank.common.errors import FootballRankError, NewerFormatError
from footballrank.pipelines.build import Build
from footballrank.ranking import standings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")


def test_a_refresh_killed_at_any_point_leaves_a_whole_warehouse_and_the_next_one_runs(
    own_home, pages, mirror, tmp_path
):
    before = site.contents(own_home)
    site.correct_a_score(pages)
    undisturbed = site.copy_of(own_home, tmp_path / "undisturbed")
    started = time.monotonic()
    assert site.run(undisturbed, "refresh", "--mirror", mirror).returncode == 0
    duration, after = time.monotonic() - started, site.contents(undisturbed)
    assert after != before

    chance = random.Random(0)
    for quarter in range(4):
        with subprocess.Popen(site.command(own_home, "refresh", "--mirror", mirror)) as process:
            time.sleep(duration * (quarter + chance.random()) / 4.5)
            process.kill()
        assert site.contents(own_home) in (before, after)
    finished = site.run(own_home, "refresh", "--mirror", mirror)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "", "")
    assert site.contents(own_home) == after


def test_ctrl_c_ends_a_refresh_without_a_traceback(own_home):
    own_home.warehouse_path.unlink()
    shutil.rmtree(own_home.path / "bookmarks")
    in_the_foreground = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = site.command(own_home, "refresh", "--offline")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=in_the_foreground) as process:
        while not (own_home.path / "bookmarks").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("", 130)
    assert not own_home.warehouse_path.exists()
    assert not (own_home.path / ".draft").exists()


@pytest.mark.parametrize("name", ["what?", "season [2026]", "my%20home", "all*"])
def test_a_folder_that_dagster_would_misread_is_refused(tmp_path, name):
    with pytest.raises(FootballRankError, match="Use another folder"):
        footballrank.open(tmp_path / name).refresh(offline=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["archive/snapshots/leagues/000001.json", "journal/sources/leagues.json"])
def test_a_damaged_record_is_named(own_home, name):
    (own_home.path / name).write_text("{")
    with pytest.raises(FootballRankError, match=f"{name} is damaged"):
        own_home.status()


def test_a_second_refresh_is_turned_away(own_home):
    with Build(own_home):
        second = site.run(own_home, "refresh", "--offline")
    assert second.returncode == 4
    assert second.stderr.count("\n") == 1
    assert "Another refresh is running" in second.stderr


def test_a_notebook_that_holds_the_file_for_writing_blocks_nothing(own_home, pages, mirror):
    script = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.execute('DELETE FROM core.matches'); "
        "print(flush=True); input()"
    )
    matches = own_home.sql("SELECT count(*) FROM matches").iloc[0, 0]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, own_home.warehouse_path], **pipes) as notebook:
        try:
            notebook.stdout.readline()
            with pytest.raises(FootballRankError, match="open for writing"):
                own_home.rank()
            site.correct_a_score(pages)
            own_home.refresh(mirror=mirror)
        finally:
            notebook.kill()
    with duckdb.connect(own_home.warehouse_path) as connection:
        assert connection.execute("SELECT count(*), max(home_score) >= 9 FROM matches").fetchall() == [(matches, True)]


def test_a_disk_that_takes_no_more_gives_one_line(own_home, pages, mirror):
    import resource

    before = site.contents(own_home)
    site.correct_a_score(pages)
    limit = own_home.warehouse_path.stat().st_size // 2
    refused = site.run(
        own_home,
        "refresh",
        "--mirror",
        mirror,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "The last good data is kept" in refused.stderr
    assert site.contents(own_home) == before
    assert not (own_home.path / ".draft").exists()
    assert own_home.status().set_index("source").loc["leagues", "state"] == "unpublished"


@pytest.mark.parametrize("change", ["a variant", "a result"])
def test_a_failed_blocking_check_publishes_nothing(own_home, pages, mirror, monkeypatch, change):
    before = site.contents(own_home)
    fill_spans = standings._fill_spans

    def inflated(*arguments):
        count = fill_spans(*arguments)
        arguments[-1][:, :count] *= 1.01
        return count

    monkeypatch.setattr(standings, "_fill_spans", inflated)
    if change == "a result":
        site.change_newest_results(pages)
    else:
        with (own_home.path / "footballrank.toml").open("a") as file:
            file.write('[models.mine]\nbase = "footballrank.normal.neutral.prd"\nwin = 4\n')
    with pytest.raises(FootballRankError, match=r"Nothing was published.*ratings_sum_to_1"):
        own_home.refresh(mirror=mirror)
    assert site.contents(own_home) == before


def test_with_no_source_in_reach_the_error_points_to_the_demo(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        refused = site.run(
            footballrank.open(tmp_path), "refresh", "--mirror", f"http://127.0.0.1:{unused.getsockname()[1]}"
        )
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "footballrank demo" in refused.stderr
    assert not (tmp_path / "warehouse.duckdb").exists()


def assert_refused_and_left_alone(home, error, message):
    stored = home.warehouse_path.read_bytes()
    for attempt in (home.rank, lambda: home.refresh(offline=True)):
        with pytest.raises(error, match=message):
            attempt()
    assert home.warehouse_path.read_bytes() == stored


def test_a_newer_warehouse_is_refused_and_left_alone(own_home):
    with duckdb.connect(own_home.warehouse_path) as connection:
        connection.execute("UPDATE meta.format SET version = 99")
    assert_refused_and_left_alone(own_home, NewerFormatError, "format 99")


def test_another_projects_database_of_the_same_name_is_left_alone(own_home):
    own_home.warehouse_path.unlink()
    with duckdb.connect(own_home.warehouse_path) as connection:
        connection.execute("CREATE TABLE orders AS SELECT 1")
    assert_refused_and_left_alone(own_home, FootballRankError, "not a FootballRank warehouse")


def test_a_newer_archive_is_refused(own_home):
    path = own_home.archive.snapshots("leagues")[-1]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(NewerFormatError, match="Upgrade"):
        own_home.refresh(offline=True)


def test_a_table_of_another_release_is_rebuilt_and_a_users_own_is_kept(own_home):
    before = site.contents(own_home)
    with duckdb.connect(own_home.warehouse_path) as connection:
        connection.execute("ALTER TABLE out.elo_ratings DROP COLUMN goals_for")
        connection.execute("UPDATE meta.layout SET statement = 'older' WHERE name = 'out.elo_ratings'")
        connection.execute("CREATE TABLE my_notes AS SELECT 'mine' AS note")
    own_home.refresh(offline=True)
    assert site.contents(own_home) == before
    assert own_home.sql("FROM my_notes").iloc[0, 0] == "mine"
