"""FIFA's ranking, with each team once a release."""

from duckdb import DuckDBPyConnection

from footballrank.common.table import Table
from footballrank.warehouse.load import replace
from footballrank.warehouse.normalise.spellings import RANKING_SOURCE
from footballrank.warehouse.schema.teams import FIFA_RANKINGS


def gather_releases(connection: DuckDBPyConnection, table: Table, *, are_kept: bool) -> bool:
    """Makes `releases`, and tells whether there are any to place."""
    connection.execute(f"""
        CREATE TEMP VIEW release_rows AS
        SELECT *, coalesce(problem, if(team IS NULL OR release_date IS NULL, 'it lacks a team or a date', NULL))
            AS reason
        FROM {table.name} WHERE NOT {are_kept};
        CREATE TEMP VIEW releases AS FROM release_rows WHERE reason IS NULL""")
    return bool(connection.execute("SELECT 1 FROM releases LIMIT 1").fetchall())


def publish_releases(connection: DuckDBPyConnection, *, are_kept: bool) -> None:
    """Fills `core.fifa_rankings`, and makes `unused_releases`."""
    if are_kept:
        connection.execute(
            f"CREATE TEMP TABLE unused_releases AS FROM core.set_aside WHERE source = '{RANKING_SOURCE}'"
        )
        return
    connection.execute(f"""
        CREATE TEMP TABLE placed AS
        SELECT release_date, team_id, rank, points, release_id, url, row_number,
            row_number() OVER (PARTITION BY release_date, team_id ORDER BY rank, url, row_number) > 1 AS is_repeat
        FROM named_releases JOIN spelled USING (number);

        CREATE TEMP VIEW unused_releases AS
        SELECT '{RANKING_SOURCE}' AS source, * FROM (
            SELECT url, row_number, reason FROM release_rows WHERE reason IS NOT NULL
            UNION ALL SELECT url, row_number, 'its release lists the team twice' FROM placed WHERE is_repeat
        )""")
    replace(connection, FIFA_RANKINGS, "SELECT * EXCLUDE (is_repeat) FROM placed WHERE NOT is_repeat ORDER BY 1, 3, 2")
