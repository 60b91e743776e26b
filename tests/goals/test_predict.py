import json
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from footballrank.cli.app import create_app
from footballrank.common.errors import FootballRankError
from footballrank.features.predict import predict, score_grid
from footballrank.features.rank import rank
from footballrank.features.track_record import track_record
from footballrank.home import Home
from footballrank.pipelines.track_record import keep_forecasts, score_record

CHANCES = ["p_home", "p_draw", "p_away"]


@pytest.fixture(scope="module")
def teams(demo_home):
    return list(rank(demo_home)["team"].iloc[[0, 9]])


@pytest.mark.parametrize("neutral", [False, True])
def test_the_stored_answer_is_the_computed_one(demo_home, teams, neutral):
    stored = predict(demo_home, *teams, neutral=neutral)
    computed = predict(demo_home, *teams, neutral=neutral, date=stored["match_date"][0])
    pd.testing.assert_frame_equal(stored, computed, atol=1e-4)
    scores = score_grid(demo_home, *teams, neutral=neutral)
    wins = scores.query("home_score > away_score")["probability"].sum()
    assert wins == pytest.approx(stored["p_home"][0], abs=1e-5)
    assert stored["score_1"][0] == "{}-{}".format(*scores.loc[0, ["home_score", "away_score"]])


def test_the_stored_answer_runs_no_model(demo_home, teams):
    code = (
        "import sys; from footballrank.cli.app import create_app;"
        "create_app()(['predict', '--home', *sys.argv[1:]], standalone_mode=False);"
        "print(sorted({'numba', 'scipy'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-c", code, demo_home.path, *teams], capture_output=True, text=True)
    assert done.stdout.endswith("\n[]\n"), done.stderr


def test_a_past_match_gets_its_backtest_forecast_either_way_round(demo_home):
    match = demo_home.sql(
        """FROM matches JOIN forecasts USING (match_id, pool) WHERE model = 'dynamic' AND is_neutral
           AND home_score NOT NULL ORDER BY match_date DESC, match_id LIMIT 1"""
    ).iloc[0]
    sides, day = [match["home_team"], match["away_team"]], match["match_date"]
    given, swapped = (predict(demo_home, *sides[::step], neutral=True, date=day).iloc[0] for step in (1, -1))
    listed = predict(demo_home, sides[1], date=day).iloc[0]
    for found in (given[CHANCES], swapped[CHANCES[::-1]], listed[CHANCES]):
        np.testing.assert_allclose(found.astype(float), match[CHANCES].astype(float), atol=1.1e-5)
    assert (swapped["home_goals"], swapped["spread"]) == (given["away_goals"], -given["spread"])
    assert swapped["score_1"].split("-") == given["score_1"].split("-")[::-1]


def test_other_models_parameters_and_lines(demo_home, teams):
    frame = predict(demo_home, *teams, model=["elo", "dixon-coles"], handicap=-0.5, goal_line=2.75).set_index("model")
    assert pd.isna(frame.loc["elo", "score_1"]) and frame.loc["elo", "pick"] == "home"
    assert frame.loc["dixon-coles", "home_handicap_odds"] == pytest.approx(frame.loc["dixon-coles", "home_odds"], 1e-4)
    for sides in (teams, []):
        usual, changed = (predict(demo_home, *sides, parameters=given) for given in (None, {"low_draws": 0.4}))
        assert len(usual) and changed["p_draw"].mean() > usual["p_draw"].mean() + 0.005


def test_fixtures_are_those_from_today(demo_home):
    fixtures = predict(demo_home)
    assert fixtures["match_date"].min().date() >= date.today() and fixtures["p_home"].notna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date": "1800-01-01"}, "has forecasts after"),
        ({"handicap": 0.3}, "multiple of 0.25"),
        ({"goal_line": float("nan")}, "multiple of 0.25"),
        ({"parameters": {"rho": 2}}, "rho must be"),
    ],
)
def test_mistakes_are_explained(demo_home, teams, options, message):
    with pytest.raises(FootballRankError, match=message):
        predict(demo_home, *teams, **options)
    with pytest.raises(FootballRankError, match="cannot play itself"):
        predict(demo_home, teams[0], teams[0].upper())


def test_the_command(demo_home, teams):
    def run(*arguments):
        result = CliRunner().invoke(create_app(), ["predict", *arguments, "--home", str(demo_home.path)])
        assert result.exit_code == 0, result.exception
        return result.stdout

    [row] = json.loads(run(*teams, "--neutral", "--format", "json"))
    printed = run(*teams, "--neutral")
    assert all(text in printed for text in (f"{row['p_home']:.4f}", f"{row['over_odds']:.2f}", row["score_5"]))
    assert "probability" in run(*teams, "--scores") and "pending" in run("--track-record") and "p_draw" in run()


class Record:
    """A writable copy of the demo's warehouse, with an empty track record, and its first fixture."""

    def __init__(self, source, folder):
        self.home, self.path = Home(folder), folder / "track_record.parquet"
        shutil.copy(source.warehouse_path, folder)
        self.connection = duckdb.connect(self.home.warehouse_path)
        [(self.match_id, day)] = self.connection.sql(
            "SELECT match_id, match_date FROM out.open_forecasts WHERE pool = 'international' ORDER BY 2, 1 LIMIT 1"
        ).fetchall()
        self.midnight = datetime.combine(day, datetime.min.time())

    def keep(self, hours_before):
        keep_forecasts(self.connection, self.path, self.midnight - timedelta(hours=hours_before))

    def change(self, assignments):
        self.connection.execute(f"UPDATE core.matches SET {assignments} WHERE match_id = ?", [self.match_id])

    def forecast(self, p_home, p_away):
        self.connection.execute("UPDATE out.dynamic_forecasts SET p_home = ?, p_away = ?", [p_home, p_away])

    def rows(self):
        score_record(self.connection, self.path)
        query = "FROM out.track_record WHERE match_id = ? AND model = 'dynamic' ORDER BY made_at"
        return self.connection.execute(query, [self.match_id]).df()


@pytest.fixture
def record(demo_home, tmp_path):
    record = Record(demo_home, tmp_path)
    with record.connection:
        yield record


def test_nothing_is_kept_once_the_match_day_has_begun_anywhere(record):
    record.keep(hours_before=14)
    assert record.rows().empty
    record.keep(hours_before=14.1)
    assert len(record.rows()) == 1


def test_forecasts_are_kept_unchanged_and_the_last_is_scored(record):
    record.forecast(0.2, 0.5)
    record.keep(hours_before=100)
    content = record.path.read_bytes()
    record.keep(hours_before=90)
    assert record.path.read_bytes() == content
    record.forecast(0.6, 0.1)
    record.keep(hours_before=30)
    record.forecast(0.9, 0.0)
    record.keep(hours_before=-1)
    record.change("home_score = 2, away_score = 0, status = 'finished'")
    rows = record.rows()
    assert list(rows["p_home"]) == [0.2, 0.6] and list(rows["is_scored"]) == [False, True]
    record.connection.close()
    [summary] = track_record(record.home, model="dynamic").to_dict("records")
    assert summary["matches"] == 1 and summary["rps"] == pytest.approx((0.4**2 + 0.1**2) / 2)


def test_scoring_follows_swapped_sides_and_an_earlier_day(record):
    record.keep(hours_before=100)
    record.change("home_id = away_id, away_id = home_id, home_score = 2, away_score = 0, status = 'finished'")
    assert record.rows().loc[0, ["outcome", "is_scored"]].tolist() == ["away", True]
    record.change("match_date = match_date - 4")
    assert not record.rows()["is_scored"].any()


def test_a_newer_or_damaged_record_is_refused_and_left_alone(record):
    record.keep(hours_before=100)
    pq.write_table(pq.read_table(record.path).replace_schema_metadata({"footballrank_format": "2"}), record.path)
    for content, message in ((record.path.read_bytes(), "Upgrade"), (b"PAR1 cut", "damaged")):
        record.path.write_bytes(content)
        with pytest.raises(FootballRankError, match=message):
            record.keep(hours_before=50)
        assert record.path.read_bytes() == content


def test_a_dissolved_team_is_forecast_only_in_its_day(real_home):
    with pytest.raises(FootballRankError, match=r"Czechoslovakia was dissolved on 199.*successor, Czech"):
        predict(real_home, "Czechoslovakia", "Brazil")
    assert predict(real_home, "Czechoslovakia", "Brazil", date="1962-06-17", model="elo")["pick"].item() == "away"


def test_resumed_forecasts_and_odds_are_those_of_a_whole_sweep(own_home):
    teams = own_home.rank(top=2)["team"]

    def answers():
        odds = own_home.simulate("premier-league", date.today() - timedelta(60), runs=200)
        return own_home.predict(*teams, model=["dynamic", "dixon-coles", "footballrank.normal.homebonus.wpd"]), odds

    resumed = answers()
    shutil.rmtree(own_home.path / "bookmarks")
    assert all(ours.equals(whole) for ours, whole in zip(resumed, answers(), strict=True))
