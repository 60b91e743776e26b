"""The guarantees in docs/operating.md. That no forecast sees its future is in tests/ranking/test_contract.py."""

import pytest
from support import site

import footballrank
from footballrank.common.errors import FootballRankError
from footballrank.demo.server import Answer
from footballrank.pipelines.build import Build
from footballrank.pipelines.steps.raw import RAW_TABLES
from footballrank.spiders import internationals

NINE_GOALS = "SELECT count(*) FROM matches WHERE pool = 'premier-league' AND home_score = 9"


def test_the_warehouse_rebuilds_from_the_archive_identically(own_home):
    before = site.contents(own_home)
    own_home.warehouse_path.write_bytes(b"not a database")
    with pytest.raises(FootballRankError, match="refresh --offline"):
        own_home.rank()
    own_home.refresh(offline=True)
    assert site.contents(own_home) == before
    assert before["out.footballrank_ratings"][0][0] > 10_000


def test_a_reader_neither_blocks_a_refresh_nor_sees_part_of_it(own_home, pages, mirror, monkeypatch):
    before, seen = site.contents(own_home), []
    publish = Build.publish

    def look_then_publish(build):
        seen.append(site.contents(own_home))
        publish(build)

    monkeypatch.setattr(Build, "publish", look_then_publish)
    site.correct_a_score(pages)
    with own_home.connect() as reader:
        [(nines,)] = reader.execute(NINE_GOALS).fetchall()
        own_home.refresh(mirror=mirror)
        assert reader.execute(NINE_GOALS).fetchall() == [(nines,)]
        assert own_home.sql(NINE_GOALS).iloc[0, 0] == nines + 1
    assert seen == [before]


def test_an_incremental_refresh_equals_a_cold_build_and_redoes_one_pool(own_home, pages, mirror, tmp_path):
    site.correct_a_score(pages)
    own_home.refresh(mirror=mirror)
    cold = footballrank.open(tmp_path / "cold")
    site.fill(cold, mirror)
    assert site.contents(own_home) == site.contents(cold)

    redone = own_home.sql(
        "SELECT DISTINCT pool FROM models JOIN meta.computations USING (forecast_id) WHERE run_id = ?",
        [own_home.refreshes()["run_id"].iloc[-1]],
    )
    assert list(redone["pool"]) == ["premier-league"]
    [corrected] = own_home.changes().query("change != 'moved'").itertuples()
    assert (corrected.change, corrected.pool) == ("corrected", "premier-league")
    assert "home_score" in corrected.detail
    assert "-> 9" in corrected.detail


@pytest.mark.parametrize("bookmarks", ["kept", "damaged"])
def test_a_new_match_day_replaces_only_recent_rows_and_equals_a_cold_build(
    own_home, small_home, pages, mirror, bookmarks
):
    ids = "SELECT pool, model, series_id, forecast_id FROM models ORDER BY ALL"
    whole = dict(pages)
    site.change_newest_results(pages)
    own_home.refresh(mirror=mirror)
    assert own_home.sql(ids).equals(small_home.sql(ids))
    changed, expected = site.contents(own_home), site.contents(small_home)
    assert changed["out.footballrank_ratings"] != expected["out.footballrank_ratings"]

    paths = sorted(own_home.path.glob("bookmarks/*"))
    for number, path in enumerate(paths if bookmarks == "damaged" else ()):
        content = path.read_bytes()
        path.write_bytes([b"", content[:-100], content[:300] + b"\xff" * 8 + content[308:]][number % 3])
    written = [path.stat().st_mtime_ns for path in paths]
    pages.update(whole)
    own_home.refresh(mirror=mirror)
    assert site.contents(own_home) == expected
    assert (written == [path.stat().st_mtime_ns for path in paths]) == (bookmarks == "kept")


def test_a_failing_source_keeps_its_data_while_the_others_update(own_home, pages, mirror):
    count = "SELECT count(*) FROM raw.internationals"
    rows, nines = own_home.sql(count).iloc[0, 0], own_home.sql(NINE_GOALS).iloc[0, 0]
    site.correct_a_score(pages)
    pages[internationals.RESULTS] = Answer(403, b"No")
    refreshed = site.run(own_home, "refresh", "--mirror", mirror)
    assert refreshed.returncode == 3
    assert refreshed.stderr.startswith("Error: internationals failed:")
    assert "403" in refreshed.stderr
    assert (own_home.sql(count).iloc[0, 0], own_home.sql(NINE_GOALS).iloc[0, 0]) == (rows, nines + 1)

    status = own_home.status().set_index("source")
    assert (status.loc["internationals", "state"], status.loc["internationals", "failures"]) == ("failing", 1)
    assert status.loc["leagues", "state"] == "ok"
    assert site.run(own_home, "status").returncode == 1


@pytest.mark.parametrize("which", ["small_home", "real_home"])
def test_every_input_row_is_in_core_or_set_aside_with_a_reason(request, which):
    home = request.getfixturevalue(which)
    rows = " UNION ALL ".join(f"SELECT url, row_number FROM {table.name}" for table in RAW_TABLES.values())
    used = """SELECT url, row_number FROM core.match_reports JOIN core.matches USING (match_id)
              UNION ALL SELECT url, row_number FROM core.fifa_rankings
              UNION ALL SELECT url, row_number FROM core.set_aside WHERE length(reason) > 0"""
    given, accounted = (home.sql(f"FROM ({query}) ORDER BY ALL") for query in (rows, used))
    assert len(given) > 500
    assert given.equals(accounted)


def test_upstream_corrections_end_in_a_cold_build_with_stable_ids(real_home, serve_sources, shared, tmp_path):
    home = footballrank.open(tmp_path)
    home.refresh(mirror=serve_sources("--overlay", shared / "sources/earlier"))
    ids = "SELECT match_id, match_date, least(home_id, away_id), greatest(home_id, away_id) FROM core.matches"
    earlier = set(home.sql(ids).itertuples(index=False))
    china = "SELECT DISTINCT team_id FROM core.team_names WHERE name IN ('China', 'China PR')"
    china_before = home.sql(china)
    home.refresh(mirror=serve_sources())

    assert site.contents(home) == site.contents(real_home)
    later = set(home.sql(ids).itertuples(index=False))
    assert len(china_before) == 1
    assert home.sql(china).equals(china_before)
    # An id goes only with its match: none that is still listed, on its day and between its teams, has another.
    assert {match[1:] for match in earlier - later}.isdisjoint(match[1:] for match in later - earlier)
    assert len(earlier & later) > 0.999 * len(earlier)
    assert {"added", "corrected", "removed", "moved"} <= set(home.changes()["change"])
    assert home.warehouse_path.stat().st_size < 500e6
