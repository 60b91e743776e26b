"""Choosing and numbering what the models see."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.pipelines.fingerprint import code_version
from footballrank.pipelines.step import Step
from footballrank.warehouse.load import replace
from footballrank.warehouse.parts import ROWS_HASH, Parts
from footballrank.warehouse.schema.inputs import CALENDAR, RANKED_MATCHES, RANKED_POOLS, RANKED_TEAMS
from footballrank.warehouse.schema.matches import MATCHES
from footballrank.warehouse.schema.parts import NUMBERED_PARTS
from footballrank.warehouse.schema.teams import FIFA_RANKINGS, POOLS, TEAMS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_MATCHES = """
    WITH usable AS (
        SELECT pool, match_date, match_id, home_score FROM core.matches m
        JOIN core.teams home ON home.team_id = home_id JOIN core.teams away ON away.team_id = away_id
        WHERE home.is_ranked AND away.is_ranked
          AND if(home_score IS NULL, status = 'scheduled', status IN ('finished', 'awarded'))
    )
    SELECT pool, row_number() OVER (PARTITION BY pool ORDER BY match_date, match_id) - 1 AS match_number, match_id
    FROM usable WHERE pool IN (SELECT pool FROM usable WHERE home_score IS NOT NULL)
    ORDER BY ALL
"""
_TEAMS = """
    SELECT pool, row_number() OVER (PARTITION BY pool ORDER BY team_id) - 1 AS team_number, team_id, team
    FROM (SELECT DISTINCT * FROM (
        SELECT pool, unnest([home_id, away_id]) AS team_id
        FROM core.matches SEMI JOIN core.ranked_matches USING (match_id)
    )) JOIN core.teams USING (team_id)
    ORDER BY ALL
"""
_CALENDAR = """
    SELECT unnest(generate_series(min(first_result), max(last_ranking), INTERVAL 1 DAY))::DATE AS day
    FROM core.ranked_pools
"""

# A pool's history is made from its own rows and from those of the division below.
_INPUTS = f"""
    WITH hashes AS (
        SELECT pool, 'matches' AS kind, {ROWS_HASH} AS rows_hash FROM core.matches GROUP BY pool
        UNION ALL SELECT pool, 'pool', {ROWS_HASH} FROM core.pools GROUP BY pool
        UNION ALL SELECT pool, 'teams', {ROWS_HASH}
            FROM (SELECT pool, teams.* FROM core.ranked_teams JOIN core.teams USING (team_id)) GROUP BY pool
        UNION ALL SELECT '{INTERNATIONAL}', 'releases', {ROWS_HASH} FROM core.fifa_rankings
    )
    SELECT part, list(rows_hash ORDER BY pool, kind)
    FROM (SELECT unnest([pool, parent_pool]) AS part, pool FROM core.pools) JOIN hashes USING (pool)
    WHERE part IN (SELECT pool FROM core.ranked_teams) GROUP BY part
"""


def _run(home: Home, connection: DuckDBPyConnection) -> None:
    import pyarrow as pa

    replace(connection, RANKED_MATCHES, _MATCHES)
    replace(connection, RANKED_TEAMS, _TEAMS)
    inputs = dict(connection.execute(_INPUTS).fetchall())
    parts = Parts(connection, NUMBERED_PARTS, inputs, code_version(__name__))
    stored = {row["pool"]: row for row in connection.sql("FROM core.ranked_pools").to_arrow_table().to_pylist()}
    pools = [stored[pool] if pool in parts.kept else _describe(connection, pool) for pool in sorted(inputs)]
    replace(connection, RANKED_POOLS, pa.Table.from_pylist(pools))
    replace(connection, CALENDAR, _CALENDAR)
    parts.record()


def _describe(connection: DuckDBPyConnection, pool: str) -> dict[str, object]:
    from footballrank.pipelines.histories import renew_history
    from footballrank.ranking.history import to_date

    history = renew_history(connection, pool)
    result_days = history.day[history.is_played]
    return {
        "pool": pool,
        "is_national": history.pool.is_national,
        "is_football": history.pool.is_football,
        "has_odds": history.pool.has_odds,
        "first_result": to_date(result_days[0]),
        "last_result": to_date(result_days[-1]),
        "last_ranking": to_date(history.last_day),
        "input_fingerprint": history.fingerprint,
    }


HISTORY_TABLES = (RANKED_POOLS, RANKED_MATCHES, RANKED_TEAMS, MATCHES)
"""What a step reads if it calls `load_history`."""

STEPS = (
    Step(
        "number_inputs",
        "core",
        writes=(RANKED_POOLS, RANKED_MATCHES, RANKED_TEAMS, CALENDAR, NUMBERED_PARTS),
        reads=(MATCHES, TEAMS, POOLS, FIFA_RANKINGS),
        run=_run,
    ),
)
