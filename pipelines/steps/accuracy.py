"""Scoring every stored set of forecasts that has not been scored yet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.vocabulary import CompetitionType
from footballrank.pipelines.step import Step
from footballrank.pipelines.steps.inputs import HISTORY_TABLES
from footballrank.pipelines.steps.rankings import FAMILY_TABLES
from footballrank.warehouse.load import append
from footballrank.warehouse.schema.rankings import ACCURACY, NOT_CURRENT

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_FORECASTS_IN_MEMORY = 500_000
_ROLL_UP = """
    SELECT forecast_id, coalesce(season::VARCHAR, 'all') AS period, coalesce(kind, 'all') AS competition_type,
           sum(predicted) AS matches, sum(predicted) / sum(results) AS coverage,
           round(sum(accuracy) / nullif(matches, 0), 9) AS accuracy, round(sum(rps) / nullif(matches, 0), 9) AS rps,
           round(sum(log_loss) / nullif(matches, 0), 9) AS log_loss, round(sum(brier) / nullif(matches, 0), 9) AS brier,
           any_value(history_fingerprint) AS history_fingerprint
    FROM totals WHERE results > 0
    GROUP BY forecast_id, CUBE (season, kind) ORDER BY 1, 2, 3
"""


def _run(home: Home, connection: DuckDBPyConnection) -> None:
    connection.execute(f"DELETE FROM out.accuracy WHERE {NOT_CURRENT}")
    unscored = connection.execute(
        """SELECT pool, list(DISTINCT (family, forecast_id)) FROM models ANTI JOIN out.accuracy USING (forecast_id)
           GROUP BY pool ORDER BY pool"""
    ).fetchall()
    for pool, forecasts in unscored:
        _score(connection, pool, forecasts)


def _score(connection: DuckDBPyConnection, pool: str, forecasts: list[tuple[str, int]]) -> None:
    import numpy as np
    import pandas as pd

    from footballrank.pipelines.histories import load_history
    from footballrank.pipelines.stored import read_forecasts
    from footballrank.ranking.metrics import outcomes
    from footballrank.ranking.scoring import METRICS, group_totals

    history = load_history(connection, pool)
    outcome = outcomes(history.score)
    keys, group = np.unique(history.season * len(CompetitionType) + history.competition_type, return_inverse=True)
    seasons, kinds = np.divmod(np.tile(keys, len(forecasts)), len(CompetitionType))
    totals = []
    at_once = max(1, _FORECASTS_IN_MEMORY // len(history))
    for start in range(0, len(forecasts), at_once):
        batch = forecasts[start : start + at_once]
        read = read_forecasts(connection, batch, range(len(history)))
        totals += [group_totals(read[forecast_id], outcome, group, len(keys)) for _, forecast_id in batch]
    frame = pd.DataFrame(np.concatenate(totals), columns=["results", "predicted", *METRICS]).assign(
        forecast_id=np.repeat([forecast_id for _, forecast_id in forecasts], len(keys)),
        history_fingerprint=history.fingerprint,
        season=seasons,
        kind=np.array([kind.value for kind in CompetitionType])[kinds],
    )
    connection.register("totals", frame)
    append(connection, ACCURACY, _ROLL_UP)
    connection.unregister("totals")


_FORECASTS = tuple(table for tables in FAMILY_TABLES.values() for table in (tables.models, tables.forecasts))

STEPS = (Step("score_forecasts", "accuracy", (ACCURACY,), (*HISTORY_TABLES, *_FORECASTS), _run),)
