"""Merging two differently spelled copies of generated leagues, at about the real size and at ten times that."""

import resource
import tempfile
import time

import duckdb

from footballrank.common.leagues import LEAGUES
from footballrank.demo.world import simulate_matches
from footballrank.home import Home
from footballrank.pipelines.steps.core import STEPS
from footballrank.pipelines.steps.raw import RAW_TABLES

SEASONS, CLUBS = 120, 60


def seconds(pools: int) -> tuple[int, float]:
    connection = duckdb.connect(config={"threads": 1})
    connection.execute("CREATE SCHEMA raw; CREATE SCHEMA core")
    for table in (*RAW_TABLES.values(), *STEPS[0].writes):
        connection.execute(table.ddl)
    for seed, pool in enumerate(list(LEAGUES)[-pools:]):
        connection.register("simulated", simulate_matches(seed, CLUBS, SEASONS, first_year=1900).matches)
        for table, spelled, since in (("leagues", "{}", 1900), ("openfootball", "reverse({})", 1990)):
            connection.execute(f"""
                INSERT INTO raw.{table} BY NAME
                SELECT '{pool}' AS pool, pool || season AS url, row_number() OVER (PARTITION BY season) AS row_number,
                    'finished' AS status, match_date, season, home_score, away_score,
                    {spelled.format("home_team")} AS home_team, {spelled.format("away_team")} AS away_team
                FROM simulated WHERE season >= {since}""")
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        STEPS[0].run(Home(folder), connection)
        taken = time.process_time() - start
    [(matches, reports)] = connection.sql(
        "SELECT count(DISTINCT match_id), count(*) FROM core.match_reports"
    ).fetchall()
    assert matches == pools * SEASONS * CLUBS * 15, matches
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{reports:,} reports, {matches:,} matches: {taken:.1f} s of CPU, peak {memory:,.0f} MB")
    return reports, taken


if __name__ == "__main__":
    (few, short), (many, long) = seconds(1), seconds(10)
    print(f"{many / few:.0f} times the rows take {long / short:.1f} times as long")
