"""Scoring every stored set of forecasts that has not been scored yet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.pipelines.step import Step
from footballrank.pipelines.steps.inputs import HISTORY_TABLES
from footballrank.pipelines.steps.rankings import FAMILY_TABLES
from footballrank.warehouse.schema.rankings import ACCURACY

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home


def _run(home: Home, connection: DuckDBPyConnection) -> None:
    from footballrank.pipelines.scores import store_scores

    store_scores(home, connection)


_FORECASTS = tuple(table for tables in FAMILY_TABLES.values() for table in (tables.models, tables.forecasts))

STEPS = (Step("score_forecasts", "accuracy", (ACCURACY,), (*HISTORY_TABLES, *_FORECASTS), _run),)
