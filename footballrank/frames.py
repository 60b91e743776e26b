"""Running models on a plain data frame of matches, with no home or warehouse.

The frame needs `match_date`, `home_team`, `away_team`, `home_score` and `away_score`. Any other column of the
`matches` view, such as `is_neutral` or `competition_type`, is used if present. Rows without a score are fixtures.
"""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError, unknown
from footballrank.pipelines.selection import as_date, matching_names
from footballrank.ranking.engine import forecast_all
from footballrank.ranking.history import History, Pool, to_day
from footballrank.ranking.leaderboard import leaderboard
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.model import Model, Pick
from footballrank.ranking.parameters import with_parameters
from footballrank.ranking.registry import built_in_models
from footballrank.ranking.standings import ranking_on


def rank(
    matches: pd.DataFrame,
    model: str | Model = "elo",
    date: datetime.date | str | None = None,
    *,
    is_national: bool = False,
    **parameters: Any,
) -> pd.DataFrame:
    """The ranking at the end of a day, by default that of the last result."""
    history = _history(matches, is_national)
    day = int(history.day[history.is_played][-1]) if date is None else to_day(as_date(date))
    return ranking_on(history, _model(history, model, parameters), day)


def forecast(
    matches: pd.DataFrame, model: str | Model = "elo", *, is_national: bool = False, **parameters: Any
) -> pd.DataFrame:
    """The matches with `pick`, `p_home`, `p_draw` and `p_away`, each from the results of earlier days."""
    history = _history(matches, is_national)
    [forecasts] = forecast_all(history, {"": _model(history, model, parameters)}).values()
    place = np.argsort(history.match_id.astype(int))
    picks = pd.Series(forecasts.pick[place]).map(dict(enumerate(Pick.labels())))
    home, draw, away = forecasts.probabilities[place].T
    return matches.assign(pick=picks.to_numpy(), p_home=home, p_draw=draw, p_away=away)


def backtest(
    matches: pd.DataFrame,
    models: Sequence[str | Model] | str | Model,
    start: datetime.date | str | None = None,
    *,
    is_national: bool = False,
    metric: str = "rps",
) -> pd.DataFrame:
    """The leaderboard of built-in models (ids, with `*`) and your own (named after their repr), from `start` on."""
    history = _history(matches, is_national)
    models = [models] if isinstance(models, str | Model) else models
    if not models:
        raise FootballRankError("Name a model to test, such as elo.")
    built_in = built_in_models(history.pool)
    names = matching_names([model for model in models if isinstance(model, str)], built_in, "model")
    chosen = {name: built_in[name] for name in names} | {repr(one): one for one in models if isinstance(one, Model)}
    is_scored = history.is_played & (history.day >= (to_day(as_date(start)) if start else history.day[0]))
    if not is_scored.any():
        raise FootballRankError(f"There is no result from {start} on.")
    return leaderboard(forecast_all(history, chosen), outcomes(history.score), is_scored, metric)


def _history(matches: pd.DataFrame, is_national: bool) -> History:
    numbered = matches.assign(match_id=range(len(matches)))
    history = History.from_frame(numbered, Pool("frame", is_national, has_odds="home_odds" in matches))
    # The order of a day's matches moves some models slightly, so it must not be the frame's.
    history = history.take(np.lexsort((*history.score.T, history.away, history.home, history.day)))
    if not history.is_played.any():
        raise FootballRankError("The matches hold no result.")
    return history


def _model(history: History, model: str | Model, parameters: Mapping[str, Any]) -> Model:
    if isinstance(model, str):
        built_in = built_in_models(history.pool)
        if model not in built_in:
            raise unknown("model", model, built_in)
        model = built_in[model]
    return with_parameters(model, parameters)
