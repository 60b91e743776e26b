"""The rows that a crawl extracted, on their way into `raw`."""

import pickle
from dataclasses import replace

import duckdb
from support.crawling import crawl_sources, small_world

from footballrank.demo.server import serve
from footballrank.home import Home
from footballrank.pipelines.steps.raw import STEPS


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
