"""Finds the scopes whose rows are the same as at the last run, and so need not be merged again.

A *scope* is where a spelling means one team: the internationals with FIFA's ranking, a country's divisions, or any
other pool. Only the order of the feeds and users' corrections reach from one scope into another. A *feed* is a source
or one imported file: whatever can be expected to spell its teams one way.
"""

from collections import defaultdict
from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from footballrank.common.leagues import LEAGUES
from footballrank.common.table import Table
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.parts import ROWS_HASH, Parts
from footballrank.warehouse.schema.parts import MERGED_PARTS

IMPORTS = "imports"

# Conditions on the rows of core tables that stay as they are.
KEPT_POOL = "pool IN (SELECT pool FROM kept)"
KEPT_TEAM = "regexp_replace(team_id, '[^/:]*$', '') IN (SELECT scope FROM kept)"
KEPT_MATCH = f"match_id IN (SELECT match_id FROM core.results WHERE {KEPT_POOL})"

PAGE_ORDER = "(SELECT page FROM pages WHERE source = rewritten.source AND url = rewritten.url), url, row_number"
"""The order of precedence, for a table of sources' rows."""


def scope_of(pool: str) -> str:
    """It also starts the id of each of the scope's teams."""
    if pool in LEAGUES:
        return f"{LEAGUES[pool].country.lower().replace(' ', '-')}/"
    return "" if pool == INTERNATIONAL else f"{pool}:"


def compare(
    connection: DuckDBPyConnection, reports: Mapping[str, Table], rankings: Table, version: str
) -> tuple[Parts, list[str]]:
    """Makes `pages`, which numbers all pages and feeds by precedence, and `kept`. Also returns the pools in that."""
    hashes = " UNION ALL ".join(
        f"""SELECT '{source}' AS source, {rank} AS source_rank, url, pool, {ROWS_HASH} AS rows_hash
        FROM {table.name} GROUP BY url, pool"""
        for rank, (source, table) in enumerate(reports.items())
    )
    connection.execute(f"""
        CREATE TEMP TABLE page_hashes AS {hashes};

        CREATE TEMP TABLE pages AS
        SELECT source, url, row_number() OVER (ORDER BY source_rank, file DESC, url) AS page,
            dense_rank() OVER (ORDER BY source_rank, file) AS feed
        FROM (SELECT DISTINCT source, source_rank, url, if(source = '{IMPORTS}', url, '') AS file FROM page_hashes)""")
    feeds = connection.execute(f"""
        SELECT pool, feed, source, sum(rows_hash) FROM page_hashes JOIN pages USING (source, url)
        WHERE pool IS NOT NULL GROUP BY ALL
        UNION ALL SELECT '{INTERNATIONAL}', NULL, NULL, {ROWS_HASH} FROM {rankings.name} ORDER BY ALL""").fetchall()
    inputs = defaultdict(list)
    for row in feeds:
        inputs[scope_of(row[0])].append(row)
    parts = Parts(connection, MERGED_PARTS, inputs, version)
    kept = {pool: scope_of(pool) for pool, *_ in feeds if scope_of(pool) in parts.kept}
    temporary(connection, "kept", "pool VARCHAR, scope VARCHAR", kept.items())
    return parts, list(kept)
