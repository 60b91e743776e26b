"""The rows that a source extracts, on their way into `raw`."""

import pickle
from dataclasses import replace
from pathlib import Path

import duckdb
from support.crawling import crawl_sources, small_world

from footballrank.common.page import Page
from footballrank.common.reports import MATCH_REPORT
from footballrank.demo.server import serve
from footballrank.home import Home
from footballrank.pipelines.steps.raw import STEPS
from footballrank.spiders.engine.rows import count_usable


def test_rows_are_taken_over_only_in_the_same_run_and_for_the_same_pages(tmp_path):
    home = Home(tmp_path)
    with serve(small_world(leagues=1).pages()) as mirror:
        outcome = crawl_sources(mirror, home.archive.page_folder, ["internationals"])["internationals"]
    home.archive.commit("internationals", outcome.pages)
    rows = pickle.loads(outcome.pickled_rows)

    def count_extracted(home):
        with duckdb.connect() as connection:
            connection.execute("CREATE SCHEMA raw")
            next(step for step in STEPS if step.name == "extract_internationals").run(home, connection)
            return len(connection.table("raw.internationals"))

    marked = replace(outcome, pickled_rows=pickle.dumps(rows[:1]))
    home.crawled = {"internationals": marked}
    assert count_extracted(home) == 1
    assert count_extracted(Home(tmp_path)) == len(rows) > 1
    home.crawled = {"internationals": replace(marked, pages=outcome.pages[:1])}
    assert count_extracted(home) == len(rows)


def test_the_documented_source_fills_its_table(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")
    recipe = {}
    exec(manual.partition("## Add a source")[2].split("```")[1].removeprefix("text"), recipe)
    body = b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nN1,09/08/2025,Aa,Bb,2,1"
    page = Page.store(tmp_path, "https://example.org/2025.csv", body, {"pool": "eredivisie", "season": 2025})
    rows = recipe["extract"]([page])
    assert set(rows) <= {column.name for column in MATCH_REPORT}
    assert rows[["pool", "home_team", "home_score"]].to_numpy().tolist() == [["eredivisie", "Aa", 2]]
    assert count_usable(rows, "home_score") == 1
