"""Comparing a pool's stored models, for `accuracy` and for the report."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from footballrank.pipelines.stored import read_forecasts
from footballrank.ranking.history import to_date
from footballrank.ranking.leaderboard import coverage, leaderboard
from footballrank.ranking.metrics import outcomes

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.pipelines.selection import StoredModel
    from footballrank.ranking.history import Bools, Floats, Ints
    from footballrank.ranking.model import Forecasts

LEAST_DEFAULT_COVERAGE = 0.9
"""Unless it is named, a model that predicts less than this share of what the widest one does is left out."""


def stored_forecasts(
    connection: DuckDBPyConnection, models: Collection[StoredModel], rows: range
) -> dict[str, Forecasts]:
    """By model, the forecasts of a run of the pool's matches, given by their numbers."""
    read = read_forecasts(connection, [(model.family, model.forecast_id) for model in models], rows)
    return {model.name: read[model.forecast_id] for model in models}


@dataclass(frozen=True)
class Contest:
    """Forecasts of a run of matches, and those matches as in a `History`."""

    models: Collection[StoredModel]
    forecasts: dict[str, Forecasts]
    """By name. Those that are not among `models` are the user's own."""
    day: Ints
    score: Floats
    score_90: Floats
    shootout_winner: Ints | None = None

    def too_narrow(self, is_scored: Bools) -> list[str]:
        """The models that would shrink everyone's sample."""
        shares = {name: coverage(one, is_scored) for name, one in self.forecasts.items()}
        least = LEAST_DEFAULT_COVERAGE * max(shares.values())
        return [model.name for model in self.models if shares[model.name] < least]

    def without(self, names: Collection[str]) -> Self:
        models = [model for model in self.models if model.name not in names]
        return replace(self, models=models, forecasts={n: f for n, f in self.forecasts.items() if n not in names})

    def leaderboard(self, is_scored: Bools, metric: str = "rps") -> pd.DataFrame:
        score = self.score
        if any(model.reads_own_odds for model in self.models):
            # Odds are for 90 minutes.
            score = np.where(np.isnan(self.score_90), score, self.score_90)
        board = leaderboard(self.forecasts, outcomes(score, self.shootout_winner), is_scored, metric)
        first, last = map(to_date, self.day[is_scored][[0, -1]])
        tuned = {
            m.name for m in self.models if m.tuned_from and m.tuned_to and m.tuned_from <= last and first <= m.tuned_to
        }
        return board.assign(was_tuned=board["model"].isin(tuned))
