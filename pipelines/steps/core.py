"""The sources' rows into teams and merged matches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.leagues import LEAGUES
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.step import Check, Step
from footballrank.pipelines.steps.raw import RAW_TABLES, REPORT_TABLES
from footballrank.warehouse.schema.parts import MERGED_PARTS
from footballrank.warehouse.schema.results import COMPETITIONS, CONFLICTS, MATCH_REPORTS, OVERRIDES, RESULTS, SET_ASIDE
from footballrank.warehouse.schema.teams import ALIAS_PROPOSALS, FIFA_RANKINGS, POOLS, TEAM_NAMES, TEAMS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_OVERRIDES_FILE = "overrides.toml"
_RAW_ROWS = " UNION ALL ".join(
    f"SELECT '{name}' AS source, url, row_number FROM {t.name}" for name, t in RAW_TABLES.items()
)

EVERY_ROW_IS_ACCOUNTED_FOR = Check(
    "every_row_is_accounted_for",
    SET_ASIDE,
    "Every row of a source reports a match, is in a ranking or is set aside, and only one of these.",
    f"""SELECT source, url, row_number, sum(uses) + 1 AS uses FROM (
        SELECT *, -1 AS uses FROM ({_RAW_ROWS})
        UNION ALL SELECT source, url, row_number, 1 FROM core.match_reports SEMI JOIN core.results USING (match_id)
        UNION ALL SELECT 'fifa-ranking', url, row_number, 1 FROM core.fifa_rankings
        UNION ALL SELECT source, url, row_number, 1 FROM core.set_aside WHERE reason <> ''
    ) GROUP BY ALL HAVING sum(uses) <> 0""",
)

SCORES_ARE_CONSISTENT = Check(
    "scores_are_consistent",
    RESULTS,
    "Results have a score and fixtures none, and the 90-minute and shoot-out scores fit it.",
    """SELECT match_id FROM core.results
    WHERE (status IN ('finished', 'awarded')) <> (home_score + away_score IS NOT NULL)
        OR home_score_90 > home_score OR away_score_90 > away_score
        OR home_score_90 + away_score_90 < home_score + away_score AND has_extra_time IS NOT TRUE
        OR home_shootout IS NOT NULL
            AND shootout_winner IS DISTINCT FROM if(home_shootout > away_shootout, 'home', 'away')""",
)

# The French divisions were stopped in March 2020.
LEAGUE_SEASONS_ARE_COMPLETE = Check(
    "league_seasons_are_complete",
    RESULTS,
    "In a league where each side hosts each other once, every season but the latest has that many results.",
    f"""WITH seasons AS (
        SELECT pool, season, count(*) AS results, count(DISTINCT home_id) AS teams, teams * (teams - 1) AS expected
        FROM core.results WHERE pool IN {tuple(LEAGUES)} AND stage = 'league' AND home_score IS NOT NULL GROUP BY ALL
    )
    SELECT * FROM seasons
    QUALIFY results <> expected AND season < max(season) OVER (PARTITION BY pool)
        AND avg((results = expected)::INT) OVER (PARTITION BY pool) >= 0.5
        AND NOT (pool IN ('ligue-1', 'ligue-2') AND season = 2019)
    ORDER BY pool, season""",
    is_blocking=False,
)


def _run(home: Home, connection: DuckDBPyConnection) -> None:
    from footballrank.warehouse.normalise.overrides import read_overrides
    from footballrank.warehouse.normalise.run import normalise

    overrides = read_overrides(home.path / _OVERRIDES_FILE)
    version = fingerprint(code_version(__name__), list(home.config.aliases.items()), overrides.model_dump_json())
    normalise(connection, REPORT_TABLES, RAW_TABLES["fifa-ranking"], home.config.aliases, overrides, version)


def _settings(home: Home) -> object:
    path = home.path / _OVERRIDES_FILE
    return list(home.config.aliases.items()), path.read_bytes().hex() if path.exists() else None


STEPS = (
    Step(
        "normalise",
        "core",
        (
            *(POOLS, TEAMS, TEAM_NAMES, ALIAS_PROPOSALS, FIFA_RANKINGS),
            *(RESULTS, COMPETITIONS, MATCH_REPORTS, CONFLICTS, SET_ASIDE, OVERRIDES, MERGED_PARTS),
        ),
        tuple(RAW_TABLES.values()),
        _run,
        _settings,
        (EVERY_ROW_IS_ACCOUNTED_FOR, SCORES_ARE_CONSISTENT, LEAGUE_SEASONS_ARE_COMPLETE),
    ),
)
