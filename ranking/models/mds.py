"""The MDS Model: Matrix from who beat whom, Pyth from points adjusted by it, and their Composite."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from scipy.special import ndtr, ndtri

from footballrank.common.errors import FootballRankError
from footballrank.ranking.bookmark import Bookmark, bookmark
from footballrank.ranking.compiled import aligned_zeros, kernel
from footballrank.ranking.history import Floats, History, Ints, Pool
from footballrank.ranking.model import Forecasts, Model, Ratings, Sweep
from footballrank.ranking.outcome import favourite, outcome_probabilities
from footballrank.ranking.snapshots import ratings_before, sides
from footballrank.ranking.tuning_period import tuning_period
from footballrank.ranking.windows import span_days

MEAN_RATING = 0.15
GOLDEN_RATIO = (1 + 5**0.5) / 2
_SUREST = 0.999  # Log5 is undefined for two ratings of 0, or of 1.
_BLOCK_DAYS = 128  # Days rated side by side, so that the innermost loop runs on whole vectors.


class Component(StrEnum):
    MATRIX = "matrix"
    PYTH = "pyth"
    COMPOSITE = "composite"


def log5(rating: Floats, opponent: Floats) -> Floats:
    """The chance of beating the opponent on neutral ground."""
    a, b = np.clip(rating, 1 - _SUREST, _SUREST), np.clip(opponent, 1 - _SUREST, _SUREST)
    return a * (1 - b) / (a * (1 - b) + b * (1 - a))


@dataclass(frozen=True)
class Mds(Model):
    """The defaults are the source's, for US college football. The pick is the side that the spread favours."""

    source = "The MDS Model (2013)"
    decimals = 4

    rating: Component = Component.PYTH
    years: float | None = None
    """How far back from the latest result matches count. By default, the season so far."""
    power: int = 20
    exponent: float = 2.15
    scale: float = 13.5
    """Points of spread for one standard deviation of the win probability."""
    home_edge: float = 3.5
    calibrated: bool = True
    """If false, the probabilities are the source's own: Log5, moved by the home edge, with no draws."""

    def __post_init__(self) -> None:
        if not (1 <= self.power <= 100 and 0 < self.exponent <= 50 and self.scale > 0):
            raise FootballRankError("power must be from 1 to 100, exponent above 0 and at most 50, and scale above 0.")
        if self.years is not None:
            span_days(self.years)

    def series(self) -> Model:
        return Mds(self.rating, self.years, self.power, self.exponent)

    def tuned_on(self, history: History) -> tuple[int, int] | None:
        return tuning_period(history)

    def sweep(self, history: History) -> Sweep:
        with bookmark(history, self) as mark:
            return self._sweep(history, mark)

    def _sweep(self, history: History, mark: Bookmark) -> Sweep:
        played = history.is_played
        day, teams, score = history.day[played], sides(history)[played], history.score[played]
        days, first_row = np.unique(day, return_inverse=True)
        season = np.maximum.accumulate(history.season[played])
        day_season = season[np.searchsorted(day, days, "right") - 1]
        if self.years is None:
            end_row = np.searchsorted(day_season, season, "right")
        else:
            end_row = np.searchsorted(days, day + span_days(self.years))

        skipped = mark.first_row(days) // _BLOCK_DAYS * _BLOCK_DAYS
        values = np.full((len(days) - skipped, history.team_count), np.nan)
        for start in range(skipped, len(days), _BLOCK_DAYS):
            rows = values[start - skipped :][:_BLOCK_DAYS]
            counted = slice(np.searchsorted(end_row, start, "right"), np.searchsorted(first_row, start + _BLOCK_DAYS))
            members, nodes = np.unique(teams[counted].ravel(), return_inverse=True)
            columns = np.column_stack([first_row[counted], end_row[counted]]) - start
            block = _Block(
                nodes.reshape(-1, 2).astype(np.int32), score[counted], columns.clip(0, _BLOCK_DAYS), len(members)
            )
            rows[:, members] = self._rate(block).T[: len(rows)]

        ratings = Ratings(days[skipped:], values)
        before = ratings_before(history, ratings)
        if self.years is None and len(days):
            before[history.season > day_season[np.searchsorted(days, history.day) - 1]] = np.nan
        # Half the difference of the two sides' quantiles is either one, but changes sign exactly with the sides.
        home, away = before.round(12).T
        deviations = (ndtri(log5(home, away)) - ndtri(log5(away, home))) / 2
        return Sweep(ratings, mark.complete({"deviations": deviations}))

    def forecast(self, history: History, sweep: Sweep) -> Forecasts:
        deviations = sweep.signals["deviations"]
        spread = self.scale * deviations + np.where(history.is_neutral, 0.0, self.home_edge)
        if self.calibrated:
            probabilities = outcome_probabilities(history, deviations)
        else:
            probabilities = np.column_stack([ndtr(spread / self.scale), 0 * abs(spread), ndtr(-spread / self.scale)])
        return Forecasts(favourite(spread), probabilities, spread=spread)

    def _rate(self, block: "_Block") -> Floats:
        """Teams by days, NaN on days when a team has no match that counts."""
        ones = np.ones((block.team_count, _BLOCK_DAYS))
        games = block.total(np.ones_like(block.score), ones)
        is_rated = games > 0
        per_game, team_count = is_rated / np.maximum(games, 1), is_rated.sum(axis=0)

        def strength(credit: Floats) -> Floats:
            reach = ones
            for _ in range(self.power):
                reach = block.total(credit, reach)
                reach *= per_game
            # Until results form a cycle the power vanishes, and everyone is average.
            total = reach.sum(axis=0)
            relative = np.divide(reach * team_count, total, out=ones.copy(), where=total > 0)
            return np.minimum(MEAN_RATING * relative, 1)

        won = (1 + np.sign(block.score - block.score[:, ::-1])) / 2
        rating = matrix = (strength(won) + 2 * (1 - strength(1 - won))) / 3
        if self.rating != Component.MATRIX:
            scored = block.total(block.score, np.sqrt(matrix)) ** self.exponent
            conceded = block.total(block.score[:, ::-1] * 0.5**0.5, ones) ** self.exponent
            rating = np.divide(scored, scored + conceded, out=ones / 2, where=scored + conceded > 0)
        if self.rating == Component.COMPOSITE:
            rating = (matrix + GOLDEN_RATIO * rating) / (1 + GOLDEN_RATIO)
        return np.where(is_rated, rating, np.nan)


@dataclass(frozen=True)
class _Block:
    """The matches that count on some of a run of days."""

    nodes: Ints
    score: Floats
    columns: Ints
    """The first of those days on which a match counts, and the first on which it no longer does."""
    team_count: int

    def total(self, credit: Floats, worth: Floats) -> Floats:
        """By team and day, the sum over its matches of its credit times its opponent's worth."""
        totals = aligned_zeros(*worth.shape)
        _accumulate(self.nodes, self.columns, credit, worth, totals)
        return totals


@kernel
def _accumulate(nodes: Ints, columns: Ints, credit: Floats, worth: Floats, totals: Floats) -> None:
    for match in range(len(nodes)):
        # Unsigned indices need no wrap-around, which would keep the loop over days from vectorising.
        first, end = np.uint64(columns[match, 0]), np.uint64(columns[match, 1])
        for side in range(2):
            factor = credit[match, side]
            if factor != 0:
                team, opponent = np.uint64(nodes[match, side]), np.uint64(nodes[match, 1 - side])
                for day in range(first, end):
                    totals[team, day] += factor * worth[opponent, day]


# Fitted for association football in the tuning period: the shared constants, then each rating's scale.
_NATIONAL = Mds(years=8, exponent=1.24, home_edge=0.59), (5.85, 2.0, 3.0)
_CLUB = Mds(years=2.5, exponent=1.06, home_edge=0.43), (4.39, 1.33, 2.11)


def models(pool: Pool) -> dict[str, Model]:
    if not pool.is_football:
        return {f"mds.{rating}": Mds(rating) for rating in Component}
    shared, scales = _NATIONAL if pool.is_national else _CLUB
    return {
        f"mds.{rating}": replace(shared, rating=rating, scale=scale)
        for rating, scale in zip(Component, scales, strict=True)
    }
