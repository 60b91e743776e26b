"""From the warehouse's tables to the arrays that models take."""

from threading import Lock

import numpy as np
from duckdb import DuckDBPyConnection

from footballrank.common.errors import unknown
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.ranking.history import FifaReleases, History, Pool, Teams, to_days

# Many steps ask for the same pools, some at once. The fingerprint beside a history says whether it is still current.
_latest: dict[str, tuple[str, History]] = {}
_reading: dict[str, Lock] = {}

_MATCHES = """
    SELECT m.* EXCLUDE (pool, kickoff_utc, round, group_name, home_id, away_id, status, stadium, city, country,
        bookmaker, host_method), home.team AS home_team, away.team AS away_team
    FROM core.ranked_matches r JOIN core.matches m USING (pool, match_id)
    JOIN core.teams home ON home.team_id = home_id JOIN core.teams away ON away.team_id = away_id
    WHERE pool = ? ORDER BY match_number
"""
_TEAMS = "SELECT t.* FROM core.ranked_teams JOIN core.teams t USING (team_id) WHERE pool = ? ORDER BY team_number"
_KIND = "SELECT is_national, is_football FROM core.pools WHERE pool = ?"
_FEEDER = "SELECT min(pool) FROM core.pools SEMI JOIN core.ranked_teams USING (pool) WHERE parent_pool = ?"


def load_history(connection: DuckDBPyConnection, pool: str) -> History:
    """Reads the pool unless this process already has it. Callers share the arrays, and must not write to them."""
    fingerprints = dict(connection.execute("SELECT pool, input_fingerprint FROM core.ranked_pools").fetchall())
    if pool not in fingerprints:
        raise unknown("pool", pool, fingerprints)
    with _reading.setdefault(pool, Lock()):
        if pool not in _latest or _latest[pool][0] != fingerprints[pool]:
            _latest[pool] = fingerprints[pool], _read_with_feeder(connection, pool)
        return _latest[pool][1]


def renew_history(connection: DuckDBPyConnection, pool: str) -> History:
    """Reads a pool whose fingerprint is not in `core.ranked_pools` yet, and keeps it for `load_history`."""
    with _reading.setdefault(pool, Lock()):
        history = _read_with_feeder(connection, pool)
        _latest[pool] = history.fingerprint, history
        return history


def _read_with_feeder(connection: DuckDBPyConnection, pool: str) -> History:
    [(below,)] = connection.execute(_FEEDER, [pool]).fetchall()
    return _read(connection, pool, _read(connection, below, None) if below else None)


def _read(connection: DuckDBPyConnection, pool: str, feeder: History | None) -> History:
    matches, teams = (
        connection.sql(query, params=[pool]).to_arrow_table().to_pandas(date_as_object=False)
        for query in (_MATCHES, _TEAMS)
    )
    [(is_national, is_football)] = connection.execute(_KIND, [pool]).fetchall()

    def texts(name: str) -> np.ndarray:
        return teams[name].fillna("").to_numpy(object)

    return History.from_frame(
        matches,
        Pool(pool, is_national, is_football, has_odds=bool(matches["home_odds"].notna().any())),
        Teams(
            texts("team_id"),
            texts("team"),
            texts("confederation"),
            to_days(teams["dissolved_on"]),
            texts("successor_id"),
        ),
        _fifa_releases(connection, len(teams)) if pool == INTERNATIONAL else None,
        feeder,
    )


def _fifa_releases(connection: DuckDBPyConnection, team_count: int) -> FifaReleases | None:
    rows = connection.execute(
        """SELECT (release_date - DATE '1970-01-01')::INTEGER AS day, team_number,
            coalesce(rank::DOUBLE, 'NaN') AS rank, coalesce(points, 'NaN') AS points
        FROM core.fifa_rankings LEFT JOIN (FROM core.ranked_teams WHERE pool = ?) USING (team_id)""",
        [INTERNATIONAL],
    ).fetchnumpy()
    days, release = np.unique(rows["day"], return_inverse=True)
    if not len(days):
        return None
    has_played = ~np.ma.getmaskarray(rows["team_number"])
    tables = np.full((2, len(days), team_count), np.nan)
    for table, name in zip(tables, ("rank", "points"), strict=True):
        table[release[has_played], rows["team_number"][has_played]] = rows[name][has_played]
    return FifaReleases(days, *tables)
