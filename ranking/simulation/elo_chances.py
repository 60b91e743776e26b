"""Score grids from Elo ratings and odds, after InPlay Football Tips' account of its World Cup simulation."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from footballrank.common.vocabulary import CompetitionType
from footballrank.ranking.goals.grids import bivariate_poisson
from footballrank.ranking.goals.odds import fit_odds
from footballrank.ranking.models.elo import K_FACTORS, START, Elo, rating_change
from footballrank.ranking.simulation.chances import Chances, MovingRatings
from footballrank.ranking.simulation.play import BY_RATING, LEVEL_STEP, LEVELS, MAX_GOALS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from footballrank.ranking.history import Floats, History, Ints
    from footballrank.ranking.simulation.method import Method
    from footballrank.ranking.simulation.state import Quotes, State

_TOTAL_GOALS = np.polynomial.Polynomial([2.5492, -0.0005, 0.1593])
_WIDEST_SUPREMACY = (1 - _TOTAL_GOALS.coef[1]) / (2 * _TOTAL_GOALS.coef[2])
"""Past 3.14 goals the curve would give the weaker side more as it gets weaker."""
_FITTING_DAYS = 3653
_USUAL_COEFFICIENT = 0.005
_USUAL_WEIGHT = 20 * 200.0**2
"""As much as twenty matches with a lead of 200 points, so that a short history gives a sane coefficient."""


def goal_means(supremacy: ArrayLike) -> tuple[Floats, Floats]:
    """Each side's mean goals when the first is expected to win by `supremacy`."""
    size = np.minimum(np.abs(supremacy), _WIDEST_SUPREMACY)
    weaker = (_TOTAL_GOALS(size) - size) / 2
    return weaker + np.maximum(supremacy, 0), weaker - np.minimum(supremacy, 0)


def fit_coefficient(history: History, leads: Floats) -> float:
    """The least-squares slope of the 90-minute margin on the rating lead, over the last ten years of results."""
    score = np.where(np.isnan(history.score_90), history.score, history.score_90)
    rows = history.is_played & (history.day > history.day.max(initial=0, where=history.is_played) - _FITTING_DAYS)
    leads, margins = leads[rows], score[rows, 0] - score[rows, 1]
    return max(float((leads @ margins + _USUAL_WEIGHT * _USUAL_COEFFICIENT) / (leads @ leads + _USUAL_WEIGHT)), 0.0)


def market_adjusted(
    ratings: Floats,
    pairs: Ints,
    edges: Floats,
    market: Floats,
    correlations: Floats,
    coefficient: float,
    method: Method,
) -> Floats:
    """The ratings that best agree with the grids and goals of the odds (`market`, from `fit_odds`), and with Elo."""
    # Slow to import, and only odds need it.
    from scipy.optimize import least_squares

    market_grids = bivariate_poisson(*market.T)
    quoted = np.unique(pairs)

    def moved(shifts: Floats) -> Floats:
        return ratings + np.bincount(quoted, shifts, len(ratings))

    def errors(shifts: Floats) -> Floats:
        home, away = moved(shifts)[pairs.T]
        means = goal_means(coefficient * (home - away + edges))
        return np.concatenate(
            [
                method.grid_weight**0.5 * (bivariate_poisson(*means, correlations) - market_grids).ravel(),
                method.goals_weight**0.5 * (np.column_stack(means) - market[:, :2]).ravel(),
                method.elo_weight**0.5 * coefficient * shifts,
            ]
        )

    return moved(least_squares(errors, np.zeros(len(quoted)), method="lm", x_scale=100.0).x)


def elo_chances(model: Elo, history: History, teams: Ints, state: State, method: Method) -> Chances:
    # The coefficient is fitted on ten years of leads, so this sweep must not resume.
    past = replace(history.take(history.is_played & (history.day <= state.day)), shelf=None)
    sweep = model.sweep(past)
    assert sweep.ratings is not None
    ratings = np.nan_to_num(sweep.ratings.values[-1, teams], nan=START)
    coefficient = method.coefficient
    if coefficient is None:
        coefficient = fit_coefficient(past, sweep.signals["margin"] + model.home_edge * ~past.is_neutral)
    k = method.simulated_k
    if k is None:
        k = model.k or K_FACTORS[CompetitionType.WORLD_CUP]
    return rated_chances(ratings, coefficient, model.home_edge, k, state, method)


def rated_chances(
    ratings: Floats, coefficient: float, home_edge: float, k: float, state: State, method: Method
) -> Chances:
    """A grid for each level of the rating lead in each phase, and then one for each match that has odds."""
    leads = (np.arange(LEVELS) - LEVELS // 2) * LEVEL_STEP
    phases = np.array([method.group_correlation, method.knockout_correlation])
    grids = np.concatenate([bivariate_poisson(*goal_means(coefficient * leads), rho) for rho in phases])
    fixture_grids = np.full(len(state.remaining.pairs), BY_RATING, np.int32)
    tie_grids = np.full((3, len(ratings), len(ratings)), BY_RATING, np.int32)
    quotes = state.quotes
    if method.use_odds and len(quotes.pairs):
        correlations = np.where(quotes.fixture < 0, phases[1], phases[0])
        market = _market(quotes, correlations)
        for quote in np.flatnonzero(is_fitted := ~np.isnan(market[:, 0])):
            grid, (home, away) = bivariate_poisson(*market[quote]), quotes.pairs[quote]
            if quotes.fixture[quote] >= 0:
                fixture_grids[quotes.fixture[quote]] = len(grids)
            else:
                venues = np.array([1] if quotes.is_leg[quote] else [-1, 0, 1])
                tie_grids[venues, home, away], tie_grids[-venues, away, home] = len(grids), len(grids) + 1
            grids = np.concatenate([grids, [grid, grid.T]])
        if is_fitted.any():
            pairs, edges = quotes.pairs[is_fitted], np.where(quotes.is_hosted[is_fitted], home_edge, 0.0)
            ratings = market_adjusted(
                ratings, pairs, edges, market[is_fitted], correlations[is_fitted], coefficient, method
            )
    margins = np.arange(-MAX_GOALS, MAX_GOALS + 1.0)
    changes = np.vectorize(rating_change)(leads[:, None], margins, float(k))
    return Chances(grids, fixture_grids, tie_grids, MovingRatings(ratings, changes, home_edge, LEVELS))


def _market(quotes: Quotes, correlations: Floats) -> Floats:
    return np.concatenate(
        [
            fit_odds(odds, handicap, line, rho)
            for (odds, handicap, line), rho in zip(quotes.prices[:, :, None], correlations, strict=True)
        ]
    )
