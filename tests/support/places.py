"""Running the host steps over a few made-up results."""

import duckdb
import pandas as pd

from footballrank.pipelines.steps.hosts import STEPS
from footballrank.warehouse.load import replace
from footballrank.warehouse.nations import find_nation
from footballrank.warehouse.schema.results import RESULTS
from footballrank.warehouse.schema.teams import POOLS, TEAMS


def result(home, away, city=None, country=None, day="2010-06-01", **columns):
    """A row of core.results. A team's id is its name, and every pool but `league` is national."""
    defaults = {"pool": "international", "competition_type": "friendly", "is_neutral": None}
    return {"home_id": home, "away_id": away, "city": city, "country": country, "match_date": day} | defaults | columns


def empty_core():
    connection = duckdb.connect()
    connection.execute("CREATE SCHEMA core")
    for table in STEPS[0].writes:
        connection.execute(table.ddl)
    return connection


def run_steps(home, connection):
    for step in STEPS:
        step.run(home, connection)
    return connection


def place_results(home, results):
    """A connection with the tables filled. Match ids count from 000."""
    rows = pd.DataFrame(results).assign(match_id=[f"{number:03}" for number in range(len(results))])
    teams = {row[side]: row["pool"] != "league" for row in results for side in ("home_id", "away_id")}
    nation_ids = [nation.id if is_national and (nation := find_nation(n)) else None for n, is_national in teams.items()]
    connection = empty_core()
    replace(connection, RESULTS, rows)
    replace(connection, POOLS, "SELECT DISTINCT pool, pool <> 'league' AS is_national FROM core.results")
    columns = {
        "team_id": list(teams),
        "team": list(teams),
        "is_national": list(teams.values()),
        "nation_id": nation_ids,
    }
    replace(connection, TEAMS, pd.DataFrame(columns))
    return run_steps(home, connection)


def records(connection, query):
    return connection.sql(query).to_arrow_table().to_pylist()


def hosts(connection):
    return records(connection, "FROM core.hosts LEFT JOIN core.venues USING (venue_id) ORDER BY match_id")
