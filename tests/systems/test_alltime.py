import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.resuming import assert_resumes
from support.small_histories import final_ratings, random_history, ratings_on

from footballrank.common.vocabulary import CompetitionType
from footballrank.ranking import growing_graph
from footballrank.ranking.history import to_day
from footballrank.ranking.models.alltime import AllTime
from footballrank.ranking.papers import lazova
from footballrank.ranking.parameters import with_parameters


def plain_pagerank(history, function, restart):
    teams = np.union1d(history.home, history.away)
    lost, drawn, conceded = np.zeros((3, len(teams), len(teams)))
    for home, away, score in zip(*np.searchsorted(teams, [history.home, history.away]), history.score, strict=True):
        for team, other, (own, against) in ((home, away, score), (away, home, score[::-1])):
            lost[team, other] += own < against
            drawn[team, other] += own == against
            conceded[team, other] += against
    games = lost + lost.T + drawn
    with np.errstate(invalid="ignore"):
        share = np.nan_to_num(conceded / (conceded + conceded.T))
        weights = [
            lost / games / (games.max() - games + 1),
            lost / games,
            lost / games + share,
            lost,
            conceded / np.maximum(conceded.T, 1),
            lost / np.maximum(lost.T, 1),
            lost / games + 0.5 * drawn / games,
            share,
            conceded / games,
            conceded,
        ]
        weight = np.nan_to_num(weights[function - 1])
        steps = np.nan_to_num(weight / weight.sum(axis=1, keepdims=True), nan=1 / len(teams))
    limit = np.linalg.matrix_power((1 - restart) * steps + restart / len(teams), 4096)
    return dict(zip(history.teams.names[teams], limit[0], strict=True))


@pytest.mark.parametrize("function", range(1, 11))
@given(seed=st.integers(0, 1000), restart=st.sampled_from([0.01, 0.05, 1]))
def test_every_function_matches_the_power_method(function, seed, restart):
    history = random_history(seed)
    kinds = list(CompetitionType)[:6]
    ratings = AllTime(function, restart, tuple(kinds)).sweep(history).ratings
    counted = history.take(history.is_played & (history.competition_type < len(kinds)))
    for day in counted.day[[0, 3, 40, -1]]:
        expected = plain_pagerank(counted.take(counted.day <= day), function, restart)
        assert ratings_on(history, ratings, day) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("function", [1, 6])
@pytest.mark.parametrize("restart", [0.001, 0.05])
@pytest.mark.parametrize("most_dense", [1, 25])
def test_a_large_graph_gets_the_same_ratings_by_iteration(monkeypatch, function, restart, most_dense):
    history, model = random_history(3, matches=600, teams=70, days=90), AllTime(function, restart, (*CompetitionType,))
    dense = model.sweep(history).ratings.values
    monkeypatch.setattr(growing_graph, "MOST_DENSE_NODES", most_dense)
    np.testing.assert_allclose(model.sweep(history).ratings.values, dense, atol=1e-8)


@pytest.mark.parametrize("most_dense", [1, 25, 68, 500])
def test_a_graph_of_any_size_resumes(monkeypatch, most_dense):
    monkeypatch.setattr(growing_graph, "MOST_DENSE_NODES", most_dense)
    history, model = random_history(3, matches=200, teams=70, days=900), AllTime(1, 0.05, (*CompetitionType,))
    assert assert_resumes(history.take(slice(-5)), history, model, [model])


def test_competitions_can_be_typed():
    model = with_parameters(AllTime(), {"competitions": "world_cup, friendly"})
    assert model.competitions == (CompetitionType.WORLD_CUP, CompetitionType.FRIENDLY)


def test_the_papers_example_comes_out_at_a_restart_of_a_tenth():
    example = [figure for figure in lazova.figures({}.get) if figure.table.startswith("Table III")]
    assert {figure.item: round(figure.ours, 3) for figure in example} == {
        "A": 0.333,
        "C": 0.281,
        "D": 0.211,
        "B": 0.175,
    }


def test_inversions():
    assert [lazova.inversions(places) for places in ([1, 2, 9], [2, 1, 3], [4, 3, 2, 1])] == [0, 1, 6]


@pytest.fixture(scope="module")
def to_2015(real_history):
    history = real_history("international")
    return history.take(history.day <= to_day("2015-01-25"))


def test_brazil_leads_as_in_the_paper(to_2015):
    ratings = pd.Series(final_ratings(AllTime(), to_2015))
    assert ratings.idxmax() == "Brazil"
    assert ratings.max() == pytest.approx(0.0412, abs=2e-4)


def test_the_all_time_table_is_the_published_one(to_2015, shared):
    published = pd.read_csv(shared / "data/tournaments/worldcup_all_time_table_2014.csv", index_col="team")
    published = published.drop(columns=["source_row", "name_in_source"]).head(31)
    pd.testing.assert_frame_equal(
        lazova.all_time_table(to_2015).head(31)[published.columns], published, check_names=False
    )
