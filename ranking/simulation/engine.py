"""Running a simulation in blocks, each with a seed of its own, so that neither threads nor memory change the answer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from footballrank.common.errors import FootballRankError
from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.simulation.group_stage import finish_groups
from footballrank.ranking.simulation.play import Play, Singles, Ties, count_teams, play_fixtures, play_ties

if TYPE_CHECKING:
    from footballrank.ranking.simulation.chances import Chances
    from footballrank.ranking.simulation.method import Method
    from footballrank.ranking.simulation.state import State

# Not a power of two, at which all rows of an array would compete for the same cache lines.
_BLOCK_RUNS = 4032

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Tally:
    runs: int
    slots: Counts
    """Slots by teams: the runs in which the slot held the team."""
    points: Counts
    """Over all runs: the sum of each team's points, and of their squares."""
    meetings: Counts
    """For each knock-out result that is fixed, the runs in which its two teams met."""

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


def simulate(state: State, chances: Chances, method: Method, runs: int, seed: int = 0) -> Tally:
    play = chances.prepare(method, has_ties=bool(state.bracket.ties))
    first_level = chances.ratings.first_knockout_level if chances.ratings else 0
    ties = Ties(state.bracket.sides, state.tie_rules, state.is_host, chances.tie_grids, state.fixed_ties, first_level)
    tallies = in_parallel(partial(_run_block, state, chances, play, ties, runs, seed), range(0, runs, _BLOCK_RUNS))
    total = sum(tallies, next(tallies))
    for result, meetings in zip(state.tie_results, total.meetings, strict=True):
        teams = f"{state.teams[result.home]} and {state.teams[result.away]}"
        if result.is_real and meetings < runs:
            raise FootballRankError(f"{teams} have met, but the format's bracket does not pair them. Check its rounds.")
        if not meetings:
            raise FootballRankError(f"{teams} have no match left, and met in none of the runs. Drop that what-if.")
    return total


def _run_block(state: State, chances: Chances, play: Play, ties: Ties, runs: int, seed: int, start: int) -> Tally:
    runs = min(_BLOCK_RUNS, runs - start)
    random = np.random.Generator(np.random.SFC64([seed, start]))
    group_counter, tie_counter = random.bit_generator.random_raw(2)
    form = _form(chances, runs, random)
    goals, remaining = state.goals(runs), state.remaining
    if len(remaining.pairs):
        unplayed = goals[len(state.played.pairs) :]
        play_fixtures(play, remaining.pairs, chances.fixture_grids, remaining.is_hosted, form, group_counter, unplayed)
    slots, points = finish_groups(state, goals, random)
    if state.bracket.ties:
        play_ties(play, ties, form, tie_counter, slots)
    counts = np.zeros((len(slots), len(state.teams)), np.int64)
    count_teams(slots, counts)
    meetings = np.zeros(len(state.tie_results), np.int64)
    if state.tie_results:
        first, second = slots[ties.sides.T]
        lower, higher = np.minimum(first, second), np.maximum(first, second)
        for number, result in enumerate(state.tie_results):
            low, high = sorted((result.home, result.away))
            meetings[number] = np.count_nonzero((lower == low) & (higher == high))
    squares = np.square(points, dtype=np.int32)
    return Tally(runs, counts, np.stack([points.sum(axis=1, dtype=np.int32), squares.sum(axis=1)]), meetings)


def _form(chances: Chances, runs: int, random: np.random.Generator) -> Singles:
    if chances.ratings:
        return np.repeat(chances.ratings.start.astype(np.float32)[:, None], runs, axis=1)
    root = chances.strength_root.astype(np.float32)
    return np.exp(root @ random.standard_normal((len(root), runs), np.float32))
