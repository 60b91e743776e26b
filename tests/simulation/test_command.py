"""`simulate` and the stored odds, on a small simulated world."""

import io
import shutil
from datetime import date

import duckdb
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from footballrank.cli.app import create_app
from footballrank.common.errors import FootballRankError
from footballrank.demo.pages import simulate_world
from footballrank.demo.server import serve
from footballrank.features.refresh import refresh
from footballrank.features.simulate import simulate
from footballrank.home import Home
from footballrank.pipelines import running_tournaments

TODAY = date(2021, 1, 10)
LEAGUE = "premier-league"


def fill(home, today):
    world = simulate_world(today=today, first_year=2019, nations=8, leagues=1, clubs=6)
    home.path.mkdir(exist_ok=True)
    (home.path / "footballrank.toml").write_text(world.config)
    with serve(world.pages()) as mirror:
        refresh(home, ["internationals", "fifa-ranking", "leagues", "openfootball"], mirror=mirror)


@pytest.fixture(scope="module")
def home(built_once):
    return built_once("simulation", lambda home: fill(home, TODAY))


@pytest.fixture
def copy(home, tmp_path):
    return Home(shutil.copytree(home.path, tmp_path / "home"))


def run(home, *arguments):
    command = ["simulate", *arguments, "--runs", "2000", "--home", str(home.path)]
    return CliRunner().invoke(create_app(), command, catch_exceptions=False).stdout


def test_the_command_prints_a_season(home):
    printed = run(home, LEAGUE)
    assert "Premier League 2020/21" in printed
    assert "Monte Carlo error up to 0.01" in printed
    assert "p_relegation" in printed
    assert "p_place_1" not in printed


def test_options_reach_the_simulation(home):
    before = simulate(home, LEAGUE, "2020-07-31", runs=10)
    one, two = before["team"][:2]
    what_ifs = [f"--what-if={one} 1-0 {other}" for other in before["team"][1:]]
    what_ifs += [f"--what-if={other} 0-0 {one}" for other in before["team"][1:]]
    options = ["--date=2020-07-31", f"--deduct={two.upper()}=40", "--model=elo", "--model=dynamic", "--set=k=20"]
    table = pd.read_csv(io.StringIO(run(home, LEAGUE, *what_ifs, *options, "--set=uncertainty=0", "--format=csv")))
    assert table.query("team == @one")[["model", "expected_points"]].to_numpy().tolist() == [
        ["elo", 20],
        ["dynamic", 20],
    ]
    assert table.query("team == @two")["p_place_6"].tolist() == [1, 1]


def test_later_results_change_nothing_in_the_simulation_of_an_earlier_day(home, copy):
    fill(copy, date(2021, 4, 1))
    assert simulate(copy, LEAGUE, runs=1)["played"].sum() > simulate(home, LEAGUE, runs=1)["played"].sum()
    then, later = (simulate(one, LEAGUE, "2020-12-01", runs=500, model=["dynamic", "elo"]) for one in (home, copy))
    pd.testing.assert_frame_equal(then, later)
    assert_stored_as_computed(copy, LEAGUE)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("world-cup-2062", {}, "Did you mean 'world-cup-20"),
        ("absent.toml", {}, "absent.toml: there is no such file"),
        ("euro-2024", {}, "euro-2024: .*(competition|expected 6 groups of 4)"),
        (LEAGUE, {"runs": 0}, "runs must be from 1"),
        (LEAGUE, {"runs": 10**9}, "runs must be from 1 to 100,000,000"),
        (LEAGUE, {"seed": -1}, "seed must be"),
        (LEAGUE, {"date": "1900-01-01"}, "Choose a later --date"),
        (LEAGUE, {"model": "trueskill"}, "trueskill forecasts no scores"),
        (LEAGUE, {"deductions": {"Nobody": 3}}, "deductions.Nobody: Unknown team"),
        (LEAGUE, {"deductions": {"Nobody": "many"}}, "deductions.Nobody: Input should be a valid integer"),
        (LEAGUE, {"parameters": {"uncertainty": "-1"}}, "uncertainty must be from 0"),
        (LEAGUE, {"parameters": {"uncertanty": "1"}}, "Did you mean 'uncertainty'"),
    ],
)
def test_a_mistake_gets_its_cause(home, name, options, message):
    with pytest.raises(FootballRankError, match=message):
        simulate(home, name, **options)


def assert_stored_as_computed(home, name):
    stored = home.sql("FROM out.simulations WHERE tournament = ? AND outcome = 'champion' ORDER BY team_order", [name])
    computed = simulate(home, name, runs=running_tournaments.RUNS)
    assert stored["team"].tolist() == computed["team"].tolist()
    assert np.array_equal(stored["probability"], computed["p_champion"])


def test_a_refresh_stores_the_running_season(home):
    assert home.sql("SELECT title FROM out.simulated_tournaments")["title"].tolist() == ["Premier League 2020/21"]
    assert_stored_as_computed(home, LEAGUE)


def test_listed_formats_are_stored_and_only_what_changed_is_rerun(copy, monkeypatch):
    one, two = copy.sql("SELECT team FROM core.ranked_teams WHERE pool = 'international'")["team"][:2]
    (copy.path / "cup.toml").write_text(f'[[rounds]]\nname = "final"\nmatches.1 = "{one} v {two}"')
    (copy.path / "broken.toml").write_text("[groups]\nsizes = 4")
    config = copy.path / "footballrank.toml"
    config.write_text('tournaments = ["cup.toml", "broken.toml"]\n' + config.read_text())
    played, play_out = [], running_tournaments.play_out

    def watched(state, *arguments, **options):
        played.append(state.teams)
        return play_out(state, *arguments, **options)

    monkeypatch.setattr(running_tournaments, "play_out", watched)
    refresh(copy, offline=True)
    assert played == [[one, two]]
    [(name, problem)] = copy.sql("SELECT tournament, problem FROM out.simulated_tournaments").dropna().to_numpy()
    assert (name, problem.endswith("groups.sizes: no such key.")) == ("broken", True)
    assert_stored_as_computed(copy, "cup")
    assert_stored_as_computed(copy, LEAGUE)


def test_a_finished_season_is_not_opened_again_until_its_pool_changes(copy, monkeypatch):
    opened, open_situation = [], running_tournaments.open_situation

    def as_if_finished(connection, tournament):
        opened.append(tournament.name)
        return open_situation(connection, tournament, date(TODAY.year - 1, 6, 1))

    monkeypatch.setattr(running_tournaments, "open_situation", as_if_finished)
    with duckdb.connect(copy.warehouse_path) as connection:
        for shift, times in ((1, 1), (0, 1), (1, 2)):
            connection.execute(
                f"UPDATE core.matches SET round = repeat('x', {shift}) || round WHERE pool = ?", [LEAGUE]
            )
            running_tournaments.store_simulations(copy, connection)
            assert opened.count(LEAGUE) == times
            assert not connection.execute("FROM out.simulations WHERE tournament = ?", [LEAGUE]).fetchall()
