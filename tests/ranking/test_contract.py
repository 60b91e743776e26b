"""What every registered model promises."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.resuming import Shelf, assert_resumes

from footballrank.demo.world import simulate_matches
from footballrank.ranking.engine import by_series
from footballrank.ranking.history import FifaReleases, History, Pool, to_day
from footballrank.ranking.model import Pick
from footballrank.ranking.registry import FAMILIES, family_models
from footballrank.ranking.standings import ranking_spans

POOLS = {
    "international": Pool("international", is_national=True, has_odds=True),
    "league": Pool("league", has_odds=True),
    "other sport": Pool("other sport", is_football=False),
}
CASES = [(kind, family) for kind, pool in POOLS.items() for family in FAMILIES if family_models(family, pool)]


def random_details(history, random):
    """Everything of a match but who plays whom, when and where."""
    size = len(history)
    return {
        "shots": random.integers(5, 20, (size, 2)).astype(float),
        "shots_on_target": random.integers(0, 6, (size, 2)).astype(float),
        "corners": random.integers(0, 9, (size, 2)).astype(float),
        "shootout_winner": random.integers(-1, 2, size).astype(np.int32),
        "odds": 0.95 / random.dirichlet([9, 6, 7], size),
        "handicap": np.column_stack([random.integers(-4, 4, size) / 4, random.uniform(1.8, 2.1, (size, 2))]),
        "goal_line": np.column_stack([np.full(size, 2.5), random.uniform(1.7, 2.2, (size, 2))]),
    }


def random_releases(days, teams, random):
    rank = np.array([random.permutation(teams) + 1.0 for _ in days])
    return FifaReleases(days, rank, 2000 - 10 * rank)


@cache
def world(kind):
    pool, random = POOLS[kind], np.random.default_rng(1)
    # Spans the changes of FIFA's formula.
    matches = simulate_matches(
        5, 14, 16 if pool.is_national else 5, pool.is_national, 2004 if pool.is_national else 2015
    ).matches
    history = History.from_frame(matches, pool)
    history = replace(history, **random_details(history, random))
    if pool.is_national:
        days = np.union1d(np.arange(history.day[0], history.day[-1], 90), [to_day("2018-06-07"), to_day("2018-08-16")])
        return replace(history, fifa=random_releases(days.astype(np.int32), history.team_count, random))
    below = History.from_frame(simulate_matches(6, 20, 5, first_year=2015).matches, pool)
    return replace(history, feeder=below.take((below.home > 10) & (below.away > 10)))


def scrambled(history, day, keep_own_odds):
    """Other results from `day` on, and after it other pairings and fewer matches."""
    random = np.random.default_rng(2)
    others = random_details(history, random) | {"score": random.poisson(2, (len(history), 2)).astype(float)}
    others["score_90"] = others["score"]
    changes = {}
    for name, other in others.items():
        is_kept = history.day < day + (keep_own_odds and name in ("odds", "handicap", "goal_line"))
        changes[name] = np.where(is_kept.reshape(-1, *[1] * (other.ndim - 1)), getattr(history, name), other)
    shuffle = random.permutation(history.team_count).astype(np.int32)
    for side in ("home", "away"):
        changes[side] = np.where(history.day > day, shuffle[getattr(history, side)], getattr(history, side))
    if fifa := history.fifa:
        other, is_kept = random_releases(fifa.days, history.team_count, random), fifa.days[:, None] < day
        changes["fifa"] = FifaReleases(
            fifa.days, np.where(is_kept, fifa.rank, other.rank), np.where(is_kept, fifa.points, other.points)
        )
    if history.feeder:
        changes["feeder"] = scrambled(history.feeder, day, False)
    return replace(history, **changes).take((history.day <= day) | (random.random(len(history)) < 0.7))


def rankings_before(history, model, ratings, day):
    spans = ranking_spans(history, model, ratings)
    columns = [spans.team, spans.first_day, np.minimum(spans.last_day, day - 1), spans.rank, *spans.values.values()]
    return np.column_stack(columns)[spans.first_day < day]


@pytest.mark.parametrize("share", [0.3, 0.93])
@pytest.mark.parametrize(("kind", "family"), CASES)
def test_scrambling_the_future_changes_no_forecast_and_no_earlier_ranking(kind, family, share):
    history = world(kind)
    day = int(history.day[int(share * len(history))])
    known = np.count_nonzero(history.day <= day)
    for series, models in by_series(family_models(family, history.pool)).items():
        other = scrambled(history, day, series.reads_own_odds)
        sweep, other_sweep = series.sweep(history), series.sweep(other)
        if sweep.ratings is not None:
            np.testing.assert_array_equal(
                rankings_before(history, series, sweep.ratings, day),
                rankings_before(other, series, other_sweep.ratings, day),
            )
        for name, model in models.items():
            one, two = model.forecast(history, sweep), model.forecast(other, other_sweep)
            np.testing.assert_array_equal(one.pick[:known], two.pick[:known], name)
            np.testing.assert_array_equal(one.probabilities[:known], two.probabilities[:known], name)


@pytest.mark.parametrize(("kind", "family"), CASES)
def test_forecasts_are_probabilities_and_mirror_on_neutral_ground(kind, family):
    history = world(kind)
    asked = history.with_fixtures(int(history.day[-40]), [0, 5, 3], [5, 0, 7], True)
    alone = history.with_fixtures(int(history.day[-40]), 0, 5, True)
    for series, models in by_series(family_models(family, history.pool)).items():
        sweep, sweep_alone = series.sweep(asked), series.sweep(alone)
        for name, model in models.items():
            forecasts = model.forecast(asked, sweep)
            chances = forecasts.probabilities[forecasts.pick != Pick.NONE]
            assert len(chances), name
            assert (chances >= 0).all(), name
            np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-9, err_msg=name)
            np.testing.assert_allclose(
                forecasts.probabilities[-3], forecasts.probabilities[-2, ::-1], atol=1e-9, err_msg=name
            )
            np.testing.assert_allclose(
                forecasts.probabilities[-3],
                model.forecast(alone, sweep_alone).probabilities[-1],
                atol=1e-9,
                err_msg=name,
            )


def with_postponements(history):
    score = history.score.copy()
    score[::37] = np.nan
    return replace(history, score=score)


@pytest.mark.parametrize(("kind", "family"), CASES)
def test_a_resumed_sweep_gives_the_numbers_of_a_whole_one(kind, family):
    history = with_postponements(world(kind))
    earlier = scrambled(history, history.settled_day, False).take(slice(-3))
    every_pairing = history.with_fixtures(history.last_day - 365, *np.nonzero(~np.eye(9, dtype=bool)), True)
    for series, models in by_series(family_models(family, history.pool)).items():
        for later in (history, every_pairing):
            has_resumed = assert_resumes(earlier, later, series, models.values())
            assert has_resumed == (family in ("footballrank", "alltime", "mds", "dynamic", "dixon_coles"))


@pytest.mark.parametrize("part", ["score", "feeder", "fifa"])
def test_a_change_to_the_settled_past_spoils_a_bookmark(part):
    history = world("league" if part == "feeder" else "international")
    other = scrambled(history, history.settled_day - 100, False)
    earlier = replace(history, **{part: history.score[:, ::-1].copy() if part == "score" else getattr(other, part)})
    model = family_models("dynamic", history.pool)["dynamic"]
    assert not assert_resumes(earlier, history, model, [model])


@pytest.mark.parametrize("days_back", [-1, 0, 200, 1000])
def test_the_uncertainty_of_strengths_is_the_same_with_a_bookmark(days_back):
    history, teams = world("league"), np.arange(9, dtype=np.int32)
    model, shelved = family_models("dynamic", history.pool)["dynamic"], history.with_shelf(Shelf())
    model.sweep(shelved)
    day = int(history.day[-1]) - days_back
    np.testing.assert_array_equal(*(model.strength_covariance(one, day, teams) for one in (shelved, history)))
    assert shelved.shelf.takings or days_back > 0


def test_footballrank_has_90_league_and_60_international_variants():
    assert [len(family_models("footballrank", POOLS[kind])) for kind in ("league", "international")] == [90, 60]
