"""World Football Elo, and the same update with one K for clubs and other sports."""

from dataclasses import dataclass

import numpy as np

from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import CompetitionType
from footballrank.ranking.compiled import kernel
from footballrank.ranking.history import Floats, History, Ints, Pool
from footballrank.ranking.model import Forecasts, Model, Sweep
from footballrank.ranking.outcome import favourite, outcome_probabilities
from footballrank.ranking.snapshots import ratings_after
from footballrank.ranking.tuning_period import tuning_period

START = 1500.0
HOME_EDGE = 100.0
K_FACTORS = {
    CompetitionType.WORLD_CUP: 60.0,
    CompetitionType.CONTINENTAL: 50.0,
    CompetitionType.CONFEDERATIONS_CUP: 50.0,
    CompetitionType.WORLD_CUP_QUALIFIER: 40.0,
    CompetitionType.CONTINENTAL_QUALIFIER: 40.0,
    CompetitionType.NATIONS_LEAGUE: 40.0,
    CompetitionType.FRIENDLY: 20.0,
    CompetitionType.LEAGUE: 30.0,
    CompetitionType.OTHER: 30.0,
}


@kernel
def expectation(lead: float) -> float:
    """The expected result, from 0 to 1, of a side rated `lead` higher, any home edge included."""
    return 1 / (1 + 10.0 ** (-lead / 400))


@kernel
def margin_factor(goals: float) -> float:
    """How much more a win or defeat by `goals` counts."""
    size = abs(goals)
    return 1.0 if size <= 1 else 1.5 if size <= 2 else (11 + size) / 8


@kernel
def rating_change(lead: float, goals: float, k: float) -> float:
    """What a side rated `lead` higher gains by a margin of `goals`. Its opponent loses as much."""
    result = 1.0 if goals > 0 else 0.0 if goals < 0 else 0.5
    return k * margin_factor(goals) * (result - expectation(lead))


@dataclass(frozen=True)
class Elo(Model):
    """Ratings move by K times the surprise. The pick is the higher rating, home edge included."""

    source = "World Football Elo Ratings (eloratings.net)"
    decimals = 2

    k: float | None = None
    """One K for all matches. By default it depends on the competition, from 20 to 60."""
    home_edge: float = HOME_EDGE
    points_per_goal: float = 1.0
    """The points of another sport that count as one goal of the margin."""

    def __post_init__(self) -> None:
        if (self.k is not None and not 0 < self.k <= 1e6) or self.points_per_goal <= 0:
            raise FootballRankError("k must be above 0 and at most a million, and points_per_goal above 0.")

    def tuned_on(self, history: History) -> tuple[int, int] | None:
        return None if history.pool.is_national else tuning_period(history)

    def sweep(self, history: History) -> Sweep:
        by_type = np.array([self.k or K_FACTORS[kind] for kind in CompetitionType], np.float64)
        goals = (history.score[:, 0] - history.score[:, 1]) / self.points_per_goal
        ratings = np.full(history.team_count, START)
        margin, after = np.empty(len(history)), np.full((len(history), 2), np.nan)
        k = by_type[history.competition_type]
        _walk(history.day, history.home, history.away, goals, k, self._edge(history), ratings, margin, after)
        return Sweep(ratings_after(history, after), {"margin": margin})

    def forecast(self, history: History, sweep: Sweep) -> Forecasts:
        margin = sweep.signals["margin"]
        return Forecasts(favourite(margin + self._edge(history)), outcome_probabilities(history, margin))

    def _edge(self, history: History) -> Floats:
        return np.where(history.is_neutral, 0.0, self.home_edge)


@kernel
def _walk(
    day: Ints,
    home: Ints,
    away: Ints,
    goals: Floats,
    k: Floats,
    edge: Floats,
    ratings: Floats,
    margin: Floats,
    after: Floats,
) -> None:
    known = 0
    for i in range(len(day)):
        while known < len(day) and day[known] == day[i]:
            margin[known] = ratings[home[known]] - ratings[away[known]]
            known += 1
        if not np.isnan(goals[i]):
            change = rating_change(margin[i] + edge[i], goals[i], k[i])
            ratings[home[i]] += change
            ratings[away[i]] -= change
            after[i, 0], after[i, 1] = ratings[home[i]], ratings[away[i]]


def models(pool: Pool) -> dict[str, Model]:
    if pool.is_national:
        return {"elo": Elo()}
    return {"elo": Elo(k=15, home_edge=70) if pool.is_football else Elo(k=40, home_edge=60, points_per_goal=7)}
