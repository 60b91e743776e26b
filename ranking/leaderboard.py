"""Comparing models fairly: on the matches that all of them predicted."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError, unknown
from footballrank.ranking.metrics import paired_interval
from footballrank.ranking.scoring import METRICS, is_predicted, match_scores

if TYPE_CHECKING:
    from footballrank.ranking.history import Bools, Ints
    from footballrank.ranking.model import Forecasts


def coverage(forecasts: Forecasts, is_scored: Bools) -> float:
    return float(np.count_nonzero(is_predicted(forecasts) & is_scored) / np.count_nonzero(is_scored))


def leaderboard(
    forecasts: Mapping[str, Forecasts], outcome: Ints, is_scored: Bools, metric: str = "rps"
) -> pd.DataFrame:
    """One row a model, best first. `gap` is its `metric` less the leader's, with a paired 95% interval."""
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    rows = np.flatnonzero(np.logical_and.reduce([is_scored, *map(is_predicted, forecasts.values())]))
    shares = {name: coverage(one, is_scored) for name, one in forecasts.items()}
    if not len(rows):
        narrowest = ", ".join(f"{name} {shares[name]:.0%}" for name in sorted(shares, key=shares.__getitem__)[:3])
        raise NoCommonMatchesError(
            f"No match was predicted by all these models (coverage: {narrowest}). Choose fewer, or other days."
        )
    happened = outcome[rows]
    means, deciding = {}, {}
    for name, one in forecasts.items():
        scores = match_scores(one, rows, happened)
        means[name] = {key: float(values.mean()) for key, values in scores.items()}
        deciding[name] = scores[metric]
    sign = -1 if metric == "accuracy" else 1
    order = sorted(means, key=lambda name: (sign * means[name][metric], -means[name]["accuracy"], name))
    return pd.DataFrame(
        {
            "model": name,
            "matches": len(rows),
            "coverage": shares[name],
            **means[name],
            **dict(
                zip(("gap", "gap_low", "gap_high"), paired_interval(deciding[name], deciding[order[0]]), strict=True)
            ),
        }
        for name in order
    )


class NoCommonMatchesError(FootballRankError):
    pass
