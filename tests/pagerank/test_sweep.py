"""The compiled sweep against a plain solver."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.plain_footballrank import PlainFootballRank
from support.resuming import assert_resumes

from footballrank.common.vocabulary import CompetitionType
from footballrank.demo.world import simulate_matches
from footballrank.ranking.history import History, Pool
from footballrank.ranking.models.footballrank import FootballRank, models
from footballrank.ranking.pagerank import changes, dense, sweep
from footballrank.ranking.pagerank.lanes import LANES

GRAPHS = ["normal", "equality", "knowing"]
SIGNALS = ["home_rating", "away_rating", "home_rise", "away_rise"]
COLUMNS = ["day", "home_team", "away_team", "home_score", "away_score", "is_neutral", "competition_type"]

goals = st.sampled_from([0, 0, 1, 1, 2, None])
matches = st.lists(
    st.tuples(
        st.integers(0, 90),
        st.sampled_from("ABCDEFGHIJ"),
        st.sampled_from("ABCDEFGHIJ"),
        goals,
        goals,
        st.booleans(),
        st.sampled_from([kind.value for kind in CompetitionType]),
    ).filter(lambda match: match[1] != match[2]),
    min_size=4,
    max_size=40,
)
variants = st.builds(
    FootballRank,
    graph=st.sampled_from(GRAPHS),
    treatment=st.sampled_from(["neutral", "pluspoint", "twoteams", "twoteams-pluspoint"]),
    win=st.sampled_from([0.01, 1.04, 3, 100]),
    years=st.sampled_from([0.01, 0.03, 0.1, 1]),
    beta=st.sampled_from([1, 0.5, 1.5, 100]),
    gamma=st.sampled_from([(1, 1, 1, 1), (4, 3, 2.5, 1), (100, 0.01, 1, 5)]),
    damping=st.sampled_from([0.01, 0.9, 0.99]),
    min_matches=st.sampled_from([1, 1, 2, 4]),
)


def history_of(rows):
    frame = pd.DataFrame(rows, columns=COLUMNS[: len(rows[0])])
    return History.from_frame(frame.assign(match_date=pd.to_datetime(frame["day"], unit="D")))


def swept(model, history, most_slots=dense.MOST_SLOTS):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense, "MOST_SLOTS", most_slots)
        return model.sweep(history)


def assert_agrees(model, history, result, days, rows, tolerance=1e-9):
    plain = PlainFootballRank(model, history)
    for day in days:
        row = np.searchsorted(result.ratings.days, day, side="right") - 1
        ours = result.ratings.values[row] if row >= 0 else np.full(history.team_count, np.nan)
        np.testing.assert_allclose(ours, plain.ratings(day), rtol=0, atol=tolerance)
    for row in rows:
        ours = [result.signals[name][row] for name in SIGNALS]
        np.testing.assert_allclose(ours, plain.signals([row])[0], rtol=0, atol=tolerance)


def assert_agrees_on_a_sample(model, history, count, tolerance):
    result = model.sweep(history)
    days = result.ratings.days[np.linspace(0, len(result.ratings.days) - 1, count).astype(int)]
    assert_agrees(model, history, result, days, np.linspace(0, len(history) - 1, count).astype(int), tolerance)


# Eight slots hold six teams, so the sparse method takes over midway.
@pytest.mark.parametrize("most_slots", [dense.MOST_SLOTS, 8], ids=["dense", "sparse"])
@settings(max_examples=80)
@given(matches, variants)
def test_any_small_history_agrees_on_every_day_and_match(most_slots, rows, model):
    history = history_of(rows)
    days = range(-1, min(130, history.last_day))
    assert_agrees(model, history, swept(model, history, most_slots), days, range(len(history)))


@pytest.mark.parametrize("most_slots", [dense.MOST_SLOTS, 8], ids=["dense", "sparse"])
@settings(max_examples=60)
@given(matches, matches, matches, variants)
def test_any_small_history_resumes_whatever_followed_its_settled_day(most_slots, settled, recent, replaced, model):
    everyone = [(-60, home, away, 1, 0, False, "other") for home, away in ("AB", "BA", "CD", "DC")]
    everyone += [(300, *pair, 1, 0, False, "other") for one in "EFGHIJ" for pair in (("A", one), (one, "B"))]
    earlier, history = (
        history_of([*everyone, *((day - 91, *match) for day, *match in settled), *rows]) for rows in (replaced, recent)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense, "MOST_SLOTS", most_slots)
        assert assert_resumes(earlier, history, model, [replace(model, predictor="wpd")])


@pytest.mark.parametrize("most_slots", [dense.MOST_SLOTS, 8], ids=["dense", "sparse"])
@pytest.mark.parametrize("graph", GRAPHS)
def test_unbeaten_teams_islands_and_a_window_that_empties(graph, most_slots):
    unbeaten = [(day, "A", other, 1, 0) for day, other in enumerate("BCDB")]
    islands = [(2, "E", "F", 1, 1), (3, "G", "H", 0, 2), (9, "H", "G", 0, 1), (12, "E", "A", 0, 0)]
    after_a_gap = [(200, "A", "G", 0, 1), (201, "I", "J", 2, 0), (202, "A", "G", 1, 1)]
    history, model = history_of(unbeaten + islands + after_a_gap), FootballRank(graph, years=0.1, beta=2)
    result = swept(model, history, most_slots)
    assert np.isnan(result.ratings.values).all(axis=1).sum() == 2
    assert_agrees(model, history, result, range(260), range(len(history)))


@pytest.mark.parametrize("graph", GRAPHS)
def test_teams_that_keep_entering_and_leaving_cost_no_precision(graph):
    history = History.from_frame(simulate_matches(teams=8, seasons=3).matches)
    model = FootballRank(graph, "twoteams", years=0.03, damping=0.99)
    assert_agrees_on_a_sample(model, history, 40, tolerance=1e-10)


@pytest.mark.parametrize("graph", GRAPHS)
def test_nothing_drifts_in_150_years(graph):
    history = History.from_frame(simulate_matches(teams=30, seasons=150, is_national=True, first_year=1870).matches)
    model = models(Pool("world", is_national=True))[f"footballrank.{graph}.pluspoint.wpd"]
    assert_agrees_on_a_sample(model, history, 10, tolerance=1e-13)


@pytest.mark.parametrize("graph", GRAPHS)
def test_a_pool_too_large_for_an_inverse(graph):
    history = History.from_frame(simulate_matches(teams=800, seasons=1, is_national=True).matches)
    assert_agrees_on_a_sample(FootballRank(graph, years=0.5, beta=1.5), history, 4, tolerance=1e-12)


@pytest.mark.parametrize("graph", GRAPHS)
def test_more_islands_than_lanes_and_a_cup_that_joins_them(graph):
    random, teams = np.random.default_rng(0), np.arange(4 * (2 * LANES + 3))
    rows = []
    for day in range(8):
        order = random.permutation(teams) if day == 6 else random.permuted(teams.reshape(-1, 4), axis=1)
        rows += [(day, f"T{home}", f"T{away}", *random.integers(0, 3, 2)) for home, away in order.reshape(-1, 2)]
    history, model = history_of(rows), FootballRank(graph)
    assert_agrees(model, history, swept(model, history, 8), range(8), range(0, len(history), 3), tolerance=1e-12)


@pytest.mark.parametrize("most_slots", [dense.MOST_SLOTS, 8], ids=["dense", "sparse"])
@given(matches, variants, st.integers(0, 90))
def test_later_matches_other_fixtures_and_team_numbers_change_no_bit(most_slots, rows, model, day):
    whole = history_of([*rows, (day, "A", "B", None, None, False, "other")])
    known = [row for row in rows if row[0] < day and None not in row]
    # Lower case in reverse order gives the teams other numbers.
    renamed = [(row[0], *(chr(187 - ord(team)) for team in row[1:3]), *row[3:]) for row in known]
    cut = history_of([*renamed, (day, "z", "y", None, None, False, "other")])
    in_whole, in_cut = swept(model, whole, most_slots), swept(model, cut, most_slots)

    fixture = np.searchsorted(whole.day, day, side="right") - 1
    for name in SIGNALS:
        np.testing.assert_array_equal(in_whole.signals[name][fixture], in_cut.signals[name][-1])
    earlier = np.searchsorted(in_cut.ratings.days, day)
    teams = [list(whole.teams.names).index(chr(187 - ord(name))) for name in cut.teams.names]
    np.testing.assert_array_equal(in_whole.ratings.values[:earlier, teams], in_cut.ratings.values[:earlier])


@pytest.mark.parametrize("graph", GRAPHS)
def test_every_pairing_long_after_the_last_result(graph):
    played = History.from_frame(simulate_matches(teams=70, seasons=3).matches)
    home, away = np.nonzero(~np.eye(70, dtype=bool))
    history = played.with_fixtures(played.last_day + 200, home, away, False)
    model = FootballRank(graph, "pluspoint")
    result = model.sweep(history)

    assert result.ratings.days[-1] <= history.last_day
    assert not np.isnan(result.signals["home_rise"][len(played) :]).any()
    assert_agrees(model, history, result, [history.last_day], range(len(played), len(history), 211))
    timeline, _ = sweep.lay_out(model, history)
    assert len(list(changes.ChangeStream(model, timeline, False).batches(0, len(timeline.task_edge)))) > 1


def test_ratings_have_a_row_only_when_the_graph_changes():
    history, model = history_of([(0, "A", "B", 1, 0)]), FootballRank(years=0.1)
    assert list(model.sweep(history).ratings.days) == [0, 37]
    assert list(replace(model, beta=2).sweep(history).ratings.days) == [0, 10, 19, 28, 37]
    assert list(replace(model, years=5).sweep(history).ratings.days) == [0]


@pytest.mark.parametrize("count", [0, 1])
def test_a_history_without_results(count):
    history, model = history_of([(0, "A", "B", None, None)]).take(slice(count)), FootballRank(predictor="rwp")
    result = model.sweep(history)
    assert result.ratings.values.shape == (0, 2)
    assert list(model.forecast(history, result).pick) == [-1] * count


@pytest.mark.parametrize(
    ("pool", "variant"),
    [
        ("international", "normal.homebonus"),
        ("international", "equality.pluspoint"),
        ("international", "knowing.pluspoint"),
        ("bundesliga", "equality.twoteams"),
        ("premier-league", "knowing.neutral"),
    ],
)
def test_real_histories_agree_to_their_last_day(real_history, pool, variant):
    history = real_history(pool)
    assert_agrees_on_a_sample(models(history.pool)[f"footballrank.{variant}.wpd"], history, 40, tolerance=1e-12)
