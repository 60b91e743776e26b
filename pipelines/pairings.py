"""Forecasting every pairing ahead, so that `predict` and the report need run no model."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from footballrank.home import Home
from footballrank.pipelines.bookmarks import resuming
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.selection import StoredModel, find_models, find_pool, instantiate
from footballrank.ranking.history import History, to_date, to_day
from footballrank.ranking.model import Forecasts, Model, Pick
from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.parameters import parameters
from footballrank.warehouse.load import append, drop_rows
from footballrank.warehouse.schema.predictions import PAIRINGS
from footballrank.warehouse.schema.rankings import family_tables

MOST_TEAMS = 256
"""Pairings grow with the square of the teams. Those ranked lower are forecast on demand."""
DECIMALS = 6

_Task = tuple[str, Model, History]


def store_pairings(home: Home, connection: DuckDBPyConnection) -> None:
    pools = dict(connection.execute("SELECT pool, input_fingerprint FROM core.ranked_pools ORDER BY 1").fetchall())
    defaults = {pool: find_models(connection, pool, None)[0] for pool in pools}
    versions = {pool: fingerprint(pools[pool], defaults[pool].forecast_id, code_version(__name__)) for pool in pools}
    drop_rows(connection, PAIRINGS, "input_fingerprint NOT IN ?", ["", *versions.values()])
    kept = {pool for (pool,) in connection.execute("SELECT DISTINCT pool FROM out.pairings").fetchall()}
    tasks = [task for pool in pools if pool not in kept and (task := _plan(home, connection, pool, defaults[pool]))]
    for rows in in_parallel(_forecast, tasks):
        append(connection, PAIRINGS, rows.assign(input_fingerprint=rows["pool"].map(versions)))


def _plan(home: Home, connection: DuckDBPyConnection, pool: str, stored: StoredModel) -> _Task | None:
    last_result = find_pool(connection, pool).last_result
    ranked = connection.execute(
        f"""SELECT team_number FROM {family_tables(stored.family).ratings.name}
            WHERE series_id = ? AND ? BETWEEN valid_from AND valid_to AND rank IS NOT NULL
            ORDER BY rank, team_number LIMIT {MOST_TEAMS}""",
        [stored.series_id, last_result],
    ).fetchall()
    if len(ranked) < 2:
        return None
    teams = sorted(team for (team,) in ranked)
    is_neutral, first, second = np.meshgrid([False, True], teams, teams, indexing="ij")
    differ = first != second
    history = resuming(home, load_history(connection, pool))
    fixtures = history.with_fixtures(to_day(last_result) + 1, first[differ], second[differ], is_neutral[differ])
    return stored.name, instantiate(home, history.pool, [stored])[stored.name], fixtures


def _forecast(task: _Task) -> pd.DataFrame:
    name, model, history = task
    rows = np.flatnonzero(~history.is_played)
    return (
        forecast_frame(model.forecast(history, model.sweep(history)), rows)
        .drop(columns=["p_draw", "spread"])
        .assign(
            pool=history.pool.name,
            model=name,
            match_date=pd.Timestamp(to_date(history.day[-1])),
            home_number=history.home[rows],
            away_number=history.away[rows],
            is_neutral=history.is_neutral[rows],
            **{name: parameters(model).get(name) for name in ("rho", "low_draws")},
        )
    )


def forecast_frame(forecasts: Forecasts, rows: np.ndarray) -> pd.DataFrame:
    """Those matches in the columns of the `forecasts` view."""
    frame = pd.DataFrame(forecasts.probabilities[rows], columns=["p_home", "p_draw", "p_away"])
    frame[["home_goals", "away_goals"]] = np.nan if forecasts.expected_goals is None else forecasts.expected_goals[rows]
    frame["spread"] = np.nan if forecasts.spread is None else forecasts.spread[rows]
    picks = dict(enumerate(Pick.labels()))
    return frame.round(DECIMALS).assign(pick=pd.Series(forecasts.pick[rows]).map(picks).astype("str"))
