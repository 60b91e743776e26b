"""One pass over a history: every day's ratings, and what each side of each match stood to gain."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from footballrank.ranking.bookmark import Bookmark, bookmark
from footballrank.ranking.model import Ratings, Sweep
from footballrank.ranking.pagerank.changes import BATCH_CHANGES, ChangeStream
from footballrank.ranking.pagerank.dense import Solution, empty_inverse, solve_dense
from footballrank.ranking.pagerank.timeline import Timeline, Trials, lay_out

if TYPE_CHECKING:
    from footballrank.ranking.history import Floats, History
    from footballrank.ranking.models.footballrank import FootballRank


def sweep_history(model: FootballRank, history: History) -> Sweep:
    """Its signals are `home_rating`, `away_rating`, `home_rise` and `away_rise`."""
    timeline, trials = lay_out(model, history)
    tasks = len(timeline.task_edge)
    solution = Solution(
        ratings=np.empty((len(timeline.days), history.team_count)),
        before=np.full(tasks, np.nan),
        after=np.full(tasks, np.nan),
    )
    with bookmark(history, model, len(timeline.node_team)) as mark:
        rows = slice(mark.first_row(timeline.days), np.searchsorted(timeline.days, history.last_day, side="right"))
        # Memory that is never written costs nothing.
        solution.ratings[rows.start :] = np.nan
        _solve(model, timeline, solution, mark)
        signals = mark.complete(_signals(solution, trials, len(history)))
    return Sweep(Ratings(timeline.days[rows], solution.ratings[rows]), signals)


def _signals(solution: Solution, trials: Trials, matches: int) -> dict[str, Floats]:
    def by_match(values: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.bincount(trials.match, values, matches) / np.bincount(trials.match, minlength=matches)

    signals = {}
    for side, task in (("home", trials.task), ("away", trials.task + 1)):
        signals[f"{side}_rating"] = by_match(solution.before[task])
        signals[f"{side}_rise"] = by_match(solution.after[task] - solution.before[task])
    return signals


def _solve(model: FootballRank, timeline: Timeline, solution: Solution, mark: Bookmark) -> None:
    """Dense until the first day with too many teams, then sparse: later matches never decide an earlier method."""
    damping, tasks = float(model.damping), len(timeline.task_edge)
    marked = int(np.searchsorted(timeline.task_row, np.searchsorted(timeline.days, mark.day)))
    inverse = empty_inverse(timeline, damping, BATCH_CHANGES + len(timeline.edge_source))
    stream = ChangeStream(model, timeline, with_masses=True)

    def solve_densely(first: int, end: int) -> int:
        for changes in stream.batches(first, end):
            done = solve_dense(timeline, changes, inverse, damping, solution)
            if done < len(changes.start) - 1:
                return changes.first + done
        return end

    reached = marked if mark.is_set else solve_densely(0, marked)
    was_sparse = np.array([reached < marked])
    mark.exchange(was_sparse=was_sparse)
    if not was_sparse.item():
        stream.exchange(mark)
        mark.exchange(**inverse.lasting)
        reached = solve_densely(marked, tasks)
    if reached == tasks:
        return

    # Imported here, as few pools need it and SciPy's sparse arrays are slow to load.
    from footballrank.ranking.pagerank.sparse import SparseSolver

    sparse = SparseSolver(timeline, damping, solution, reached)
    stream = ChangeStream(model, timeline, with_masses=False)
    if not (mark.is_set and was_sparse.item()):
        for steps in stream.batches(0, marked):
            sparse.solve(steps)
    if was_sparse.item():
        stream.exchange(mark)
        mark.exchange(step=sparse.step, rating=sparse.rating)
    for steps in stream.batches(marked, tasks):
        sparse.solve(steps)
