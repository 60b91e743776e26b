"""The time-weighted likelihood of Dixon and Coles (1997), maximised again after each batch of results.

All meetings of two teams at one kind of venue share a cell of weighted sums. Each fit starts from the one before and
takes Newton steps, solved by conjugate gradients. The gradient is exact, and the curvature is the Poisson part's.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from footballrank.ranking.bookmark import Bookmark
from footballrank.ranking.compiled import inner_kernel, kernel
from footballrank.ranking.history import Bools, Floats, Ints

# The columns of a fit. Each team's log scoring and log conceding rate follow, in pairs.
RHO, LEVEL, HOME_EDGE, TEAMS = range(4)
# The columns of a cell.
_WEIGHT, _HOME_GOALS, _AWAY_GOALS, _NIL_NIL, _NIL_ONE, _ONE_NIL, _ONE_ONE = range(7)

_PRIOR_MEAN = (0.0, 0.2, 0.25)
_PRIOR_PRECISION = (100.0, 4.0, 25.0)
_FORGOTTEN = 0.01
"""A cell is dropped below this weight."""
_TOLERANCE = 2e-4
"""Of the squared gradient over the curvature, which is about the log likelihood still to be gained."""
_SMALLEST_FACTOR = 0.05
_MOST_GOALS = 15
_LARGEST_RHO = 0.3

Slots = NDArray[np.uint32]


def maximise(
    day: Ints,
    sides: Ints,
    hosted: Bools,
    score: Floats,
    ends: Ints,
    half_life_days: float,
    strength_sd: float,
    mark: Bookmark,
) -> Floats:
    """The prior, then a fit on the results before each of `ends`, with room for one team more than has played.

    Teams are numbered in order of appearance. The fits before a bookmark that is set stay at the prior.
    """
    size = TEAMS + 2 * (int(sides.max(initial=-1)) + 2)
    slots = TEAMS + 2 * sides.astype(np.int64)
    cell, _ = pd.factorize((slots[:, 0] * size + slots[:, 1]) * 2 + hosted)
    home, away = np.minimum(score, _MOST_GOALS).T
    low = [(home == h) & (away == a) for h in (0, 1) for a in (0, 1)]
    sums = np.column_stack([np.ones(len(day)), home, away, *low])
    prior = np.zeros((2, size))
    prior[1] = strength_sd**-2
    prior[:, :TEAMS] = _PRIOR_MEAN, _PRIOR_PRECISION
    fits, cells = np.tile(prior[0], (len(ends) + 1, 1)), int(cell.max(initial=-1)) + 1
    problem = day * math.log(2) / half_life_days, np.column_stack([slots, hosted, cell]).astype(np.uint32), sums
    state = {
        "counts": np.array([0, TEAMS, 0]),
        "row_of": np.full(cells, -1),
        "cells": np.zeros((cells, 4), np.uint32),
        "totals": np.zeros((cells, 7)),
        "work": np.vstack([prior[0], np.zeros((6, size))]),
    }

    def refit(rows: slice) -> None:
        _refit(*problem, ends[rows].astype(np.int64), prior, fits[1:][rows], np.empty((cells, 2)), *state.values())

    marked = np.searchsorted(day[ends - 1], mark.day)
    if not mark.is_set:
        refit(slice(marked))
    mark.exchange(**state)
    refit(slice(marked, None))
    return fits


@kernel
def _refit(
    age: Floats,
    matches: Slots,
    sums: Floats,
    ends: NDArray[np.int64],
    prior: Floats,
    fits: Floats,
    means: Floats,
    counts: NDArray[np.int64],
    row_of: NDArray[np.int64],
    cells: Slots,
    totals: Floats,
    work: Floats,
) -> None:
    """The first `count` rows of `cells`, `totals` and `means` are the cells in use, and `work[0]` is the fit."""
    count, size, start = counts[0], counts[1], counts[2]
    for fit in range(len(ends)):
        now = age[ends[fit] - 1]
        fade = math.exp(age[start - 1] - now) if start else 1.0
        for row in range(count - 1, -1, -1):
            for column in range(7):
                totals[row, column] *= fade
            if totals[row, _WEIGHT] < _FORGOTTEN:
                count -= 1
                row_of[cells[count, 3]] = row
                row_of[cells[row, 3]] = -1
                for column in range(7):
                    totals[row, column] = totals[count, column]
                for column in range(4):
                    cells[row, column] = cells[count, column]
        for match in range(start, ends[fit]):
            if row_of[matches[match, 3]] < 0:
                row_of[matches[match, 3]] = count
                for column in range(4):
                    cells[count, column] = matches[match, column]
                for column in range(7):
                    totals[count, column] = 0.0
                count += 1
            for column in range(7):
                totals[row_of[matches[match, 3]], column] += math.exp(age[match] - now) * sums[match, column]
            size = max(size, np.int64(matches[match, 0]) + 2, np.int64(matches[match, 1]) + 2)
        start = ends[fit]
        for _ in range(100):
            remaining = _gradient(cells, totals, means, count, size, prior, work)
            if remaining > _TOLERANCE:
                _step(cells, means, count, size, prior, work, remaining)
            else:
                break
        for slot in range(size):
            fits[fit, slot] = work[0, slot]
    counts[0], counts[1], counts[2] = count, size, start


@inner_kernel
def _gradient(cells: Slots, totals: Floats, means: Floats, count: Any, size: Any, prior: Floats, work: Floats) -> float:
    """Fill in the gradient, the curvature's diagonal and each cell's expected goals. Returns what remains to gain."""
    fit, gradient, curvature, rate = work[0], work[1], work[2], work[3]
    for slot in range(size):
        gradient[slot], curvature[slot] = prior[1, slot] * (prior[0, slot] - fit[slot]), prior[1, slot]
        rate[slot] = math.exp(fit[slot])
    rho, level, edge = fit[RHO], rate[LEVEL], rate[HOME_EDGE] - 1
    on_rho = rho_curvature = on_level = level_curvature = on_edge = edge_curvature = 0.0
    for row in range(count):
        h, a, hosted = cells[row, 0], cells[row, 1], cells[row, 2]
        home, away = level * (1 + edge * hosted) * rate[h] * rate[a + 1], level * rate[a] * rate[h + 1]
        # The slope in rho of the log of each low score's factor.
        nil_nil = -home * away / max(1 - home * away * rho, _SMALLEST_FACTOR)
        nil_one, one_nil = home / max(1 + home * rho, _SMALLEST_FACTOR), away / max(1 + away * rho, _SMALLEST_FACTOR)
        both, first = totals[row, _NIL_NIL] * nil_nil, totals[row, _NIL_ONE] * nil_one
        second, level_draw = totals[row, _ONE_NIL] * one_nil, totals[row, _ONE_ONE] / (rho - 1)
        on_rho += both + first + second + level_draw
        rho_curvature += both * nil_nil + first * nil_one + second * one_nil + level_draw / (rho - 1)
        home, away = home * totals[row, _WEIGHT], away * totals[row, _WEIGHT]
        means[row, 0], means[row, 1] = home, away
        on_home = totals[row, _HOME_GOALS] - home + rho * (both + first)
        on_away = totals[row, _AWAY_GOALS] - away + rho * (both + second)
        _spread(gradient, h, a, on_home, on_away)
        _spread(curvature, h, a, home, away)
        on_level, level_curvature = on_level + on_home + on_away, level_curvature + home + away
        on_edge, edge_curvature = on_edge + on_home * hosted, edge_curvature + home * hosted
    gradient[RHO], curvature[RHO] = gradient[RHO] + on_rho, curvature[RHO] + rho_curvature
    gradient[LEVEL], curvature[LEVEL] = gradient[LEVEL] + on_level, curvature[LEVEL] + level_curvature
    gradient[HOME_EDGE], curvature[HOME_EDGE] = gradient[HOME_EDGE] + on_edge, curvature[HOME_EDGE] + edge_curvature
    if abs(rho) >= _LARGEST_RHO and rho * gradient[RHO] > 0:
        gradient[RHO] = 0.0
    remaining = 0.0
    for slot in range(size):
        remaining += gradient[slot] ** 2 / curvature[slot]
    return remaining


@inner_kernel
def _step(cells: Slots, means: Floats, count: Any, size: Any, prior: Floats, work: Floats, remaining: float) -> None:
    """One Newton step, by conjugate gradients with the diagonal as preconditioner."""
    fit, residual, curvature, step, direction, product = work[0], work[1], work[2], work[4], work[5], work[6]
    enough = max(_TOLERANCE / 2, remaining * min(remaining, 1.0) / 300)
    for slot in range(size):
        step[slot], direction[slot] = 0.0, residual[slot] / curvature[slot]
    for _ in range(200):
        for slot in range(size):
            product[slot] = prior[1, slot] * direction[slot]
        level, edge, on_level, on_edge = direction[LEVEL], direction[HOME_EDGE], 0.0, 0.0
        for row in range(count):
            h, a, hosted = cells[row, 0], cells[row, 1], cells[row, 2]
            home = means[row, 0] * (level + edge * hosted + direction[h] + direction[a + 1])
            away = means[row, 1] * (level + direction[a] + direction[h + 1])
            _spread(product, h, a, home, away)
            on_level, on_edge = on_level + (home + away), on_edge + home * hosted
        product[RHO] = curvature[RHO] * direction[RHO]
        product[LEVEL], product[HOME_EDGE] = product[LEVEL] + on_level, product[HOME_EDGE] + on_edge
        along = left = 0.0
        for slot in range(size):
            along += direction[slot] * product[slot]
        for slot in range(size):
            step[slot] += remaining / along * direction[slot]
            residual[slot] -= remaining / along * product[slot]
            left += residual[slot] ** 2 / curvature[slot]
        if left < enough:
            break
        for slot in range(size):
            direction[slot] = residual[slot] / curvature[slot] + left / remaining * direction[slot]
        remaining = left
    longest = 1.0
    for slot in range(size):
        longest = max(longest, abs(step[slot]))
    for slot in range(size):
        fit[slot] += step[slot] / longest
    fit[RHO] = min(max(fit[RHO], -_LARGEST_RHO), _LARGEST_RHO)


@inner_kernel
def _spread(vector: Floats, h: int, a: int, home: float, away: float) -> None:
    """Add what belongs to each side's goals to its scoring slot and to its opponent's conceding slot."""
    vector[h] += home
    vector[h + 1] += away
    vector[a] += away
    vector[a + 1] += home
