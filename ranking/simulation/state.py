"""Where a competition stands on a day. Teams are numbered group by group."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from footballrank.ranking.simulation.play import IS_RATED, OPEN, SCORED, WINS_SHOOTOUT

if TYPE_CHECKING:
    from footballrank.ranking.history import Bools, Floats, Ints
    from footballrank.ranking.simulation.bracket import Bracket
    from footballrank.ranking.simulation.formats import Format
    from footballrank.ranking.simulation.standings import Bytes, Shorts


@dataclass(frozen=True)
class Result:
    home: int
    away: int
    score: tuple[int, int]
    """With extra time."""
    shootout_winner: int = 0
    """1 for the home side, -1 for the away side, 0 if there was none or it is left to chance."""
    is_real: bool = False


@dataclass(frozen=True)
class Fixtures:
    pairs: Ints
    is_hosted: Bytes
    scores: Bytes
    """`OPEN` where neither played nor fixed by a what-if."""


@dataclass(frozen=True)
class Quotes:
    """The matches whose odds may be used."""

    pairs: Ints
    is_hosted: Bools
    fixture: Ints
    """The number of the remaining fixture, or -1 for a knock-out match."""
    is_leg: Bools
    """Whether it is one of the two legs of a tie."""
    prices: Floats
    """Matches by markets (1X2, handicap, goal line) by three numbers, as in `History`."""


@dataclass(frozen=True)
class State:
    rules: Format
    bracket: Bracket
    allocation: Ints
    day: int
    teams: list[str]
    deductions: Shorts
    fifa_rank: Shorts
    is_host: Bytes
    """Ties by teams."""
    played: Fixtures
    remaining: Fixtures
    tie_results: list[Result]
    """Each holds whenever its two teams meet in a knock-out round."""
    decider_results: list[Result]
    quotes: Quotes
    settled: Bytes | None = None
    """Slots by the ways in which a complete group stage can have ended."""

    @property
    def matches_left(self) -> int:
        legs = sum(tie.round.legs for tie in self.bracket.ties)
        return len(self.remaining.pairs) + legs - sum(result.is_real for result in self.tie_results)

    def goals(self, runs: int) -> Bytes:
        """Matches by sides by runs: those played, then those remaining."""
        scores = np.concatenate([self.played.scores, self.remaining.scores])
        goals = np.empty((*scores.shape, runs), np.int8)
        goals[:] = scores[..., None]
        return goals

    @property
    def tie_rules(self) -> Bytes:
        rounds = (tie.round for tie in self.bracket.ties)
        return np.array([(r.legs, r.first_at_home, r.away_goals, r.extra_time) for r in rounds], np.int8).reshape(-1, 4)

    @cached_property
    def fixed_ties(self) -> Bytes:
        """As `Ties.fixed`."""
        fixed = np.zeros((3, len(self.teams), len(self.teams), 4), np.int8)
        fixed[..., :2] = OPEN
        for result in (*self.tie_results, *self.decider_results):
            # Two legs on one ground would otherwise claim the same entry.
            venue = 1 if fixed[1, result.home, result.away, SCORED] == OPEN else -1
            for side in (1, -1):
                one, two = (result.home, result.away)[::side]
                fixed[[0, venue * side], one, two, :2] = result.score[::side]
                fixed[[0, venue * side], one, two, IS_RATED] = result.is_real
                fixed[0, one, two, WINS_SHOOTOUT] = fixed[0, one, two, WINS_SHOOTOUT] or result.shootout_winner * side
        return fixed

    def possible_meetings(self) -> Ints:
        """Rows of first side, second side and whether the first is at home, which cover every tie there could be."""
        first, second = np.indices((len(self.teams),) * 2).reshape(2, -1)
        rounds = [tie.round for tie in self.bracket.ties]
        can_host = (self.is_host.sum(axis=0) > 0) | any(r.legs == 2 or r.first_at_home for r in rounds)
        neutral = (first < second) & any(r.legs == 1 and not r.first_at_home for r in rounds)
        rows = [(neutral, 0), ((first != second) & can_host[first], 1)]
        return np.concatenate(
            [np.column_stack([first[kept], second[kept], np.full(kept.sum(), venue)]) for kept, venue in rows]
        ).astype(np.int32)
