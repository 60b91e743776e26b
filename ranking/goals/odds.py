"""From bookmakers' prices to probabilities and to the bivariate Poisson grids that match them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

import numpy as np

from footballrank.ranking.compiled import vector_kernel
from footballrank.ranking.goals.grids import LARGEST_MEAN, LARGEST_SHARE

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from footballrank.ranking.history import Floats

MarginMethod = Literal["power", "proportional"]

USUAL_RHO = 0.1
_USUAL_GOALS = 1.3
_PRIOR_WEIGHT = 1e-4
"""Beside a price's weight of 1, so that the usual values settle only what the prices leave open."""
_MOST_GOALS = 40
_SMALLEST_MEAN = 1e-3
_LARGEST_SHARED = 1.5
_SHARED_TO_OWN = LARGEST_SHARE / (1 - LARGEST_SHARE)


def remove_margin(odds: ArrayLike, method: MarginMethod = "power") -> Floats:
    """Probabilities from the decimal odds along the last axis. NaN unless every price is above 1.

    `proportional` scales the inverse odds to a sum of 1. `power` raises them to the one power that does so, which
    takes more from long shots, as bookmakers do.
    """
    odds = np.asarray(odds, np.float64)
    is_quoted = ((odds > 1) & np.isfinite(odds)).all(axis=-1)
    inverse = 1 / odds[is_quoted].T.copy()
    if method == "power":
        logs, power = np.log(inverse), np.ones(inverse.shape[1])
        for _ in range(30):
            total = inverse.sum(axis=0)
            # Each match stops by itself, so that not even its last digit depends on the others.
            is_open = np.abs(total - 1) >= 1e-12
            if not is_open.any():
                break
            power -= total * np.log(total) / (inverse * logs).sum(axis=0)
            inverse = np.where(is_open, np.exp(logs * power), inverse)
    probabilities = np.full(odds.shape, np.nan)
    probabilities[is_quoted] = (inverse / inverse.sum(axis=0)).T
    return probabilities


def fit_odds(
    odds: Floats | None = None,
    handicap: Floats | None = None,
    goal_line: Floats | None = None,
    rho: float = USUAL_RHO,
) -> Floats:
    """Each match's home mean, away mean and correlation, by least squares on the margin-free probabilities.

    The arguments are matches by three, as in `History`, with NaN for a market that is not quoted. A match without
    any gives NaN. Only a goal line together with 1X2 can settle the correlation: otherwise it stays at `rho`.
    """
    count = max(len(market) for market in (odds, handicap, goal_line, ()) if market is not None)
    # A bet is on the margin (home, away, handicap) or on the total passing a line.
    lines, chances = np.tile([0.5, -0.5, np.nan, np.nan], (count, 1)), np.full((count, 4), np.nan)
    if odds is not None:
        home, _, away = remove_margin(odds).T
        chances[:, 0], chances[:, 1] = home, 1 - away
    for bet, market, sign in ((2, handicap, -1), (3, goal_line, 1)):
        if market is not None:
            lines[:, bet], chances[:, bet] = sign * market[:, 0], remove_margin(market[:, 1:])[:, 0]
    chances[~(np.abs(lines) < _MOST_GOALS / 2)] = np.nan
    is_quoted = ~np.isnan(chances).all(axis=1)
    fitted = np.full((count, 3), np.nan)
    if is_quoted.any():
        parts = np.empty((is_quoted.sum(), 3))
        _fit(lines[is_quoted], chances[is_quoted], float(rho), parts, np.empty((4, _MOST_GOALS)), np.empty((7, 4)))
        own_home, own_away, shared = parts.T
        home, away = own_home + shared, own_away + shared
        fitted[is_quoted] = np.column_stack([home, away, shared / np.sqrt(home * away)])
    return fitted


@vector_kernel
def _fit(lines: Floats, chances: Floats, rho: float, parts: Floats, tables: Floats, rows: Floats) -> None:
    """Gauss-Newton on the logs of each side's own mean and on the shared mean, which may reach 0."""
    for match in range(len(lines)):
        home, away, shared = _USUAL_GOALS, _USUAL_GOALS, rho
        for iteration in range(60):
            _price_rows(home, away, shared, lines[match], chances[match], tables, rows)
            spread = math.sqrt((home + shared) * (away + shared))
            for row in range(4, 7):
                for column in range(4):
                    rows[row, column] = 0.0
            rows[4, 0] = rows[5, 1] = _PRIOR_WEIGHT
            rows[4, 3] = _PRIOR_WEIGHT * math.log(_USUAL_GOALS / home)
            rows[5, 3] = _PRIOR_WEIGHT * math.log(_USUAL_GOALS / away)
            # The correlation gives way after the means have, so that a lone goal line moves only them.
            weight = _PRIOR_WEIGHT * 30
            rows[6, 2] = weight
            rows[6, 3] = weight * (rho * spread - shared)
            step_home, step_away, step_shared = _least_squares(rows, -shared)
            largest = max(abs(step_home), abs(step_away), abs(step_shared))
            # Later steps are shortened, as prices that contradict each other can make full ones cycle.
            length = min(1.0 if iteration < 12 else 0.4, 0.7 / largest)
            for mean, step in ((home, step_home), (away, step_away)):
                if step > 0:
                    length = min(length, math.log(LARGEST_MEAN / mean) / step)
            home = max(home * math.exp(length * step_home), _SMALLEST_MEAN)
            away = max(away * math.exp(length * step_away), _SMALLEST_MEAN)
            shared = min(shared + length * step_shared, _LARGEST_SHARED, _SHARED_TO_OWN * min(home, away))
            if length * largest < 1e-5:
                break
        parts[match, 0], parts[match, 1], parts[match, 2] = home, away, shared


@vector_kernel
def _price_rows(
    home: float, away: float, shared: float, lines: Floats, chances: Floats, tables: Floats, rows: Floats
) -> None:
    """For each bet, the three slopes of its fair probability and then that probability's error."""
    count = min(int(9 + 3 * (home + away + shared)), _MOST_GOALS)
    for table in range(4):
        mean = (home, away, home + away, shared)[table]
        tables[table, 0] = math.exp(-mean)
        for goals in range(1, count):
            tables[table, goals] = tables[table, goals - 1] * (mean / goals)
    for goals in range(1, count):
        tables[0, goals] += tables[0, goals - 1]
        tables[2, goals] += tables[2, goals - 1]
    for bet in range(4):
        if math.isnan(chances[bet]):
            for column in range(4):
                rows[bet, column] = 0.0
            continue
        # The margin is home less away goals. The total is their sum plus twice the shared goals.
        first, second, stride = (2, 3, -2) if bet == 3 else (0, 1, 1)
        nearest = math.floor(lines[bet] + 0.5)
        # The chances of ending at or below nearest - 3, ..., nearest + 1.
        below3 = below2 = below1 = below0 = above = 0.0
        for goals in range(count):
            at, chance = nearest + stride * goals, tables[second, goals]
            below3 += chance * tables[first, min(at - 3, count - 1)] if at >= 3 else 0.0
            below2 += chance * tables[first, min(at - 2, count - 1)] if at >= 2 else 0.0
            below1 += chance * tables[first, min(at - 1, count - 1)] if at >= 1 else 0.0
            below0 += chance * tables[first, min(at, count - 1)] if at >= 0 else 0.0
            above += chance * tables[first, min(at + 1, count - 1)] if at >= -1 else 0.0
        wins, loses = max(2 * (nearest - lines[bet]), 0.0), max(2 * (lines[bet] - nearest), 0.0)
        level = below0 - below1
        won, lost = 1 - below0 + wins * level, below1 + loses * level
        staked = max(won + lost, 1e-9)
        fair = won / staked
        # One more goal in a Poisson mean shifts the distribution, so a slope is a difference of neighbours.
        on_level = (1 - fair) * wins - fair * loses
        upper, lower = (1 - fair - on_level) / staked, (fair + on_level) / staked
        up = upper * level + lower * (below1 - below2)
        rows[bet, 0] = home * up
        rows[bet, 1] = away * (up if bet == 3 else -upper * (above - below0) - lower * level)
        rows[bet, 2] = upper * (below0 - below2) + lower * (below1 - below3) if bet == 3 else 0.0
        rows[bet, 3] = chances[bet] - fair


@vector_kernel
def _least_squares(rows: Floats, least_third: float) -> tuple[float, float, float]:
    """The three unknowns that best give the last column, the third being at least `least_third`."""
    aa = ab = ac = bb = bc = cc = ay = by = cy = 0.0
    for row in range(len(rows)):
        a, b, c, y = rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3]
        aa, ab, ac, bb, bc, cc = aa + a * a, ab + a * b, ac + a * c, bb + b * b, bc + b * c, cc + c * c
        ay, by, cy = ay + a * y, by + b * y, cy + c * y
        # Levenberg's damping, which fades as the prices are met.
        aa, bb = aa + 0.1 * y * y, bb + 0.1 * y * y
    bb, bc, by = bb - ab * ab / aa, bc - ab * ac / aa, by - ab * ay / aa
    third = max((cy - ac * ay / aa - bc * by / bb) / (cc - ac * ac / aa - bc * bc / bb), least_third)
    second = (by - bc * third) / bb
    return (ay - ab * second - ac * third) / aa, second, third
