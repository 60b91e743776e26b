"""Numbers every report of a match, sets aside the unusable ones, and describes the pools.

A report's number is its place in the order of precedence.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from footballrank.common.leagues import LEAGUES
from footballrank.common.table import Table
from footballrank.common.vocabulary import INTERNATIONAL, Status
from footballrank.warehouse.nations import find_side
from footballrank.warehouse.normalise.scopes import KEPT_POOL, PAGE_ORDER, scope_of
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.parts import is_among, rewrite
from footballrank.warehouse.schema.results import SET_ASIDE
from footballrank.warehouse.schema.teams import POOLS


@dataclass(frozen=True)
class Pool:
    name: str
    is_national: bool
    is_football: bool
    ranks_members_only: bool

    @property
    def scope(self) -> str:
        return scope_of(self.name)


_REASON = f"""CASE
    WHEN problem IS NOT NULL THEN problem
    WHEN pool IS NULL THEN 'it names no pool'
    WHEN status IS NULL THEN NULL
    WHEN status NOT IN {tuple(map(str, Status))} THEN 'its status is unknown'
    WHEN match_date IS NULL THEN 'it has no date'
    WHEN coalesce(trim(home_team) = '' OR trim(away_team) = '', true) THEN 'it lacks a team'
    WHEN status IN ('finished', 'awarded') AND (home_score IS NULL OR away_score IS NULL) THEN 'it lacks its score'
    WHEN home_score < 0 OR away_score < 0 THEN 'its score is negative'
END"""


def gather(connection: DuckDBPyConnection, tables: Mapping[str, Table], kept_pools: Collection[str]) -> None:
    """Makes `reported` (the rows to merge), `usable` (the columns that identify a match), `unused` and `kept_rows`."""
    rows = " UNION ALL ".join(f"SELECT '{source}' AS source, * FROM {table.name}" for source, table in tables.items())
    is_kept = is_among("pool", kept_pools)
    connection.execute(f"""
        CREATE TEMP VIEW kept_rows AS SELECT source, url, row_number FROM ({rows}) WHERE {is_kept};

        CREATE TEMP VIEW reported AS
        SELECT (page << 32) + row_number AS report, * FROM ({rows}) JOIN pages USING (source, url)
        WHERE pool IS NULL OR NOT {is_kept};

        CREATE TEMP TABLE unused AS SELECT report, {_REASON} AS reason FROM reported WHERE reason IS NOT NULL;

        -- Days on which a team meets several opponents: a one-day tournament, or a season filed under one date.
        CREATE TEMP TABLE crowded AS
        SELECT DISTINCT page, pool, match_date, true AS is_crowded FROM reported
        GROUP BY page, pool, match_date, home_team HAVING min(away_team) <> max(away_team);

        CREATE TEMP TABLE usable AS
        SELECT report, page, feed, pool, is_national, source_match_id, match_date, kickoff_utc, season, competition,
            round, group_name, home_team, away_team, home_code, away_code, status, city,
            coalesce(is_crowded, false) AS is_crowded,
            coalesce(status IN ('finished', 'awarded'), false) AS is_result,
            if(is_result OR status IS NULL, home_score, NULL) AS home_score,
            if(is_result OR status IS NULL, away_score, NULL) AS away_score
        FROM reported ANTI JOIN unused USING (report) LEFT JOIN crowded USING (page, pool, match_date)""")


def fill_seasons(connection: DuckDBPyConnection) -> None:
    """A season that no row states is the calendar year, or for clubs starts in the pool's quietest month."""
    connection.execute("""
        ALTER TABLE usable ADD COLUMN has_season BOOLEAN DEFAULT true;
        UPDATE usable SET has_season = false, season = year(match_date) - (month(match_date) < first_month)::INTEGER
        FROM (
            SELECT pool, if(is_national, 1, arg_min(candidate, (coalesce(matches, 0), preference))) AS first_month
            FROM pool_kinds
            CROSS JOIN unnest([7, 6, 1, 8, 5, 2, 3, 4]) WITH ORDINALITY AS months(candidate, preference)
            LEFT JOIN (SELECT pool, month(match_date) AS candidate, count(*) AS matches FROM usable GROUP BY ALL)
                USING (pool, candidate)
            GROUP BY pool, is_national
        ) AS starts
        WHERE season IS NULL AND usable.pool = starts.pool""")


def describe_pools(connection: DuckDBPyConnection) -> dict[str, Pool]:
    """Fills `core.pools`, and `pool_kinds` for the later stages."""
    known: Counter[str] = Counter()
    for pool, name, count in connection.execute(
        "SELECT pool, home_team, count(*) FROM usable WHERE status IS NOT NULL AND pool NOT IN ? GROUP BY ALL",
        [[INTERNATIONAL, *LEAGUES]],
    ).fetchall():
        known[pool] += count if find_side(name) else 0
    pools = {}
    # Ice hockey and baseball score little too, but have no draws.
    for name, is_national, count, is_football in connection.execute("""
        SELECT pool, bool_or(is_national), count(*),
            median(home_score + away_score) <= 5
                AND (count(home_score) < 50 OR favg((home_score = away_score)::INT) > 0.02)
        FROM usable WHERE status IS NOT NULL GROUP BY pool ORDER BY pool""").fetchall():
        if name == INTERNATIONAL or name in LEAGUES:
            pools[name] = Pool(name, name == INTERNATIONAL, True, name == INTERNATIONAL)
        else:
            has_nations, is_football = known[name] > count / 2, is_football is not False
            is_national = has_nations if is_national is None else is_national
            pools[name] = Pool(name, is_national, is_football, is_national and is_football and has_nations)
    temporary(
        connection,
        "pool_kinds",
        "pool VARCHAR, is_national BOOLEAN, is_football BOOLEAN, parent_pool VARCHAR, is_league BOOLEAN",
        [
            (name, pool.is_national, pool.is_football, league and league.parent_pool, bool(league))
            for name, pool in pools.items()
            for league in [LEAGUES.get(name)]
        ],
    )
    rewrite(connection, POOLS, "SELECT * EXCLUDE (is_league) FROM pool_kinds", keep=KEPT_POOL)
    return pools


def set_aside(connection: DuckDBPyConnection, table: str, reasons: str) -> None:
    """Moves the reports that the query `reasons` gives, as `report` and `reason`, out of a table of reports."""
    connection.execute(f"""
        INSERT INTO unused SELECT report, min(reason) FROM ({reasons}) GROUP BY report;
        DELETE FROM {table} WHERE report IN (SELECT report FROM unused)""")


def publish_set_aside(connection: DuckDBPyConnection) -> None:
    rewrite(
        connection,
        SET_ASIDE,
        """SELECT source, url, row_number, reason FROM unused JOIN reported USING (report)
        UNION ALL FROM unused_releases""",
        keep="(source, url, row_number) IN (FROM kept_rows)",
        order=PAGE_ORDER,
    )
