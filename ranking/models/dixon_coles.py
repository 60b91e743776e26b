"""The standard yardstick for football forecasts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError
from footballrank.ranking.bookmark import Bookmark, bookmark
from footballrank.ranking.goals.evidence import regular_score
from footballrank.ranking.goals.grids import LARGEST_MEAN, bivariate_outcomes, bivariate_poisson
from footballrank.ranking.goals.likelihood import HOME_EDGE, LEVEL, RHO, TEAMS, maximise
from footballrank.ranking.goals.periods import tuning_period
from footballrank.ranking.history import Floats, History, Ints, Pool
from footballrank.ranking.model import Forecasts, GoalModel, Ratings, Sweep
from footballrank.ranking.outcome import likeliest

_SIGNALS = ("home", "away", "rho")


@dataclass(frozen=True)
class DixonColes(GoalModel):
    """Poisson scores with a correction to the four lowest, refitted on time-weighted results after each match day.

    Unlike the paper, a normal prior holds strengths near 0, so that a team with few results has a finite one, and
    neutral ground has no home advantage. The rating is the log of goals for over goals against an average team.
    """

    source = "Dixon and Coles (1997)"
    decimals = 3

    half_life_days: float = 1300.0
    strength_sd: float = 1.5
    """The prior spread of log scoring and conceding rates."""
    active_days: int = 1461
    """How lately a team must have played to count towards the average team."""

    def __post_init__(self) -> None:
        if self.half_life_days < 1 or self.active_days < 0 or not 0.01 <= self.strength_sd <= 5:
            raise FootballRankError("half_life_days must be 1 or more, active_days 0 or more, strength_sd 0.01 to 5.")

    def tuned_on(self, history: History) -> tuple[int, int] | None:
        return tuning_period(history.pool)

    def fit(self, history: History, days: Ints) -> tuple[Floats, Ints]:
        """The fits at the end of those match days, and each team's first column in them."""
        return self._fit(history, days, Bookmark.at_start(history))

    def _fit(self, history: History, days: Ints, mark: Bookmark) -> tuple[Floats, Ints]:
        played = history.results
        sides, teams = pd.factorize(np.column_stack([played.home, played.away]).ravel())
        ends = np.searchsorted(played.day, days, "right").astype(np.int32)
        score, hosted = regular_score(played), ~played.is_neutral
        fits = maximise(
            played.day, sides.reshape(-1, 2), hosted, score, ends, self.half_life_days, self.strength_sd, mark
        )
        # The last two columns, which stay 0, serve every team without a result.
        columns = np.full(history.team_count, TEAMS + 2 * len(teams), np.int32)
        columns[teams] = TEAMS + 2 * np.arange(len(teams))
        return fits, columns

    def sweep(self, history: History) -> Sweep:
        days = np.unique(history.day[history.is_played])
        with bookmark(history, self) as mark:
            fits, columns = self._fit(history, days, mark)
        signals = match_signals(history, fits, columns, np.searchsorted(days, history.day).astype(np.int32))
        first = mark.first_row(days)
        return Sweep(self._ratings(history, days[first:], fits[1 + first :], columns), signals)

    def forecast(self, history: History, sweep: Sweep) -> Forecasts:
        home, away, rho = (sweep.signals[name] for name in _SIGNALS)
        probabilities = bivariate_outcomes(home, away, low_draws=-rho)
        goals = np.column_stack([home, away])
        return Forecasts(likeliest(probabilities), probabilities, goals, goals[:, 0] - goals[:, 1])

    def grids(self, history: History, sweep: Sweep, rows: Ints) -> Floats:
        home, away, rho = (sweep.signals[name][rows] for name in _SIGNALS)
        return bivariate_poisson(home, away, low_draws=-rho)

    def _ratings(self, history: History, days: Ints, fits: Floats, columns: Ints) -> Ratings:
        played = history.results
        last_played = np.full((len(days), history.team_count), -np.inf, np.float32)
        for side in (played.home, played.away):
            np.maximum.at(last_played, (np.searchsorted(days, played.day), side), played.day.astype(np.float32))
        np.maximum.accumulate(last_played, out=last_played)
        is_active = days[:, None] - last_played <= self.active_days
        scored, conceded = fits[:, columns], fits[:, columns + 1]
        usual_scored, usual_conceded = (rates.mean(axis=1, where=is_active) for rates in (scored, conceded))
        scored += (fits[:, LEVEL] + usual_conceded)[:, None]
        conceded += (fits[:, LEVEL] + usual_scored)[:, None]
        scored[np.isinf(last_played)] = conceded[np.isinf(last_played)] = np.nan
        return Ratings(days, scored - conceded, np.exp(scored, out=scored), np.exp(conceded, out=conceded))


def match_signals(history: History, fits: Floats, columns: Ints, rows: Ints) -> dict[str, Floats]:
    """Each match's two means and the paper's rho, under its row of `fits`."""
    h, a = columns[history.home], columns[history.away]
    edge = np.where(history.is_neutral, 0.0, fits[rows, HOME_EDGE])
    home = np.exp(fits[rows, LEVEL] + (fits[rows, h] + fits[rows, a + 1]) + edge).clip(max=LARGEST_MEAN)
    away = np.exp(fits[rows, LEVEL] + (fits[rows, a] + fits[rows, h + 1])).clip(max=LARGEST_MEAN)
    return dict(zip(_SIGNALS, (home, away, fits[rows, RHO]), strict=True))


def models(pool: Pool) -> dict[str, DixonColes]:
    if not pool.is_football:
        return {}
    return {"dixon-coles": DixonColes() if pool.is_national else DixonColes(400.0, 0.35, 365)}
