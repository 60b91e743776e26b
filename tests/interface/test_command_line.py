import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import site
from typer.testing import CliRunner

import footballrank
from footballrank.cli.app import COMMANDS, create_app
from footballrank.cli.output import export
from footballrank.common.errors import FootballRankError
from footballrank.demo.pages import simulate_world

MODEL = "footballrank.normal.homebonus.wpd"


def test_csv_json_and_parquet_carry_every_stored_digit(small_home, cli, tmp_path):
    ranking = small_home.rank(model=MODEL)
    rows = list(csv.DictReader(io.StringIO(cli(small_home, "rank", "--model", MODEL, "--format", "csv"))))
    records = json.loads(cli(small_home, "rank", "--model", MODEL, "--format", "json"))
    cli(small_home, "rank", "--model", MODEL, "--output", tmp_path / "ranking.parquet")
    assert [float(row["rating"]) for row in rows] == [record["rating"] for record in records] == list(ranking["rating"])
    assert list(pd.read_parquet(tmp_path / "ranking.parquet")["rating"]) == list(ranking["rating"])
    assert rows[0]["ranking_date"] == records[0]["ranking_date"] == site.WORLD.today.isoformat()
    assert list(rows[0]) == list(records[0]) == [*ranking.columns, "is_simulated"]


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "+x", "-x", "@x", 'O\'Higgins, "A"']
    export(pd.DataFrame({"team": names, "rating": -1.5}), tmp_path / "teams.csv")
    rows = list(csv.reader((tmp_path / "teams.csv").read_text().splitlines()))
    assert rows[1:] == [[text, "-1.5"] for text in ("'=1+1", "'+x", "'-x", "'@x", names[-1])]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rank --pool bundeslga", "Did you mean 'bundesliga'"),
        ("rank --model eloo", "Did you mean 'elo'"),
        ("rank --date 1800-01-01", "has rankings from"),
        ("rank --model elo --set kay=1", "Unknown parameter 'kay'"),
        ("rank --model elo --set k=many", "k=many"),
        ("rank --model elo --set k", "NAME=VALUE"),
        ("rank --output ranking.pdf", r"\.csv, \.json or \.parquet"),
        ("rank --output /nowhere/at/all/ranking.csv", "folder does not exist"),
        ("rank --model elo --set k=10 --set k=20", "Give k once"),
        ("rank --pool caf\udce9", "not valid UTF-8"),
        ("simulate ~$cup.toml", "no such file"),
        ("simulate premier-league --deduct A=6 --deduct A=2", "Give A once"),
        ("lineage --by match", "Give --team too"),
        ("lineage --team=", "Unknown team"),
        ("accuracy --competition=", "Unknown competition .* Known"),
        ("models --pool=", "Unknown pool"),
        ("accuracy --from 2100-01-01", "no such results"),
        ("accuracy --by week", "Unknown grouping"),
        ("accuracy --metric luck --by year", "Unknown metric"),
        ("accuracy --competition nothing", "Unknown competition"),
        ("lineage nothing", "Unknown asset"),
        ("lineage --team nobody", "Unknown team"),
        ("changes 7 8", "No refresh 8"),
        ("changes --model eloo", "Did you mean 'elo'"),
        ("sql nothing", "nothing"),
        ("refresh --source nothing", "Unknown source"),
        ("refresh", "simulated demo"),
    ],
)
def test_a_mistake_is_named(own_home, cli, arguments, message):
    with pytest.raises(FootballRankError, match=message):
        cli(own_home, *arguments.split())


def test_an_error_is_one_line_on_standard_error(tmp_path):
    answer = site.run(footballrank.open(tmp_path / "new"), "rank")
    assert (answer.returncode, answer.stdout, answer.stderr.count("\n")) == (1, "", 1)
    assert "footballrank demo" in answer.stderr
    assert not (tmp_path / "new").exists()


def test_a_closed_pipe_is_no_error(small_home, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    for rows in (1, 50_000):
        command = site.command(small_home, "sql", f"FROM daily_rankings LIMIT {rows}", "--format", "csv")
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
def test_output_to_a_full_disk_is_one_line(small_home, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        answer = subprocess.run(site.command(small_home, "rank"), stdout=full, stderr=subprocess.PIPE, check=False)
    assert (answer.returncode, answer.stderr) == (1, b"Error: [Errno 28] No space left on device\n")


def test_a_pipe_gets_utf_8_whatever_the_locale(small_home, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "Ústí 東京" in site.run(small_home, "sql", "SELECT 'Ústí 東京'", "--format", "csv", encoding="utf-8").stdout


def test_lists_stay_whole_and_json_stays_valid(small_home, cli):
    query = "SELECT range(2000) AS numbers, 'inf'::DOUBLE AS endless"
    [record] = json.loads(cli(small_home, "sql", query, "--format", "json"))
    [row] = csv.DictReader(io.StringIO(cli(small_home, "sql", query, "--format", "csv")))
    assert record["numbers"] == json.loads(row["numbers"]) == list(range(2000))
    assert record["endless"] is None


def test_an_empty_home_is_not_the_working_folder():
    answer = CliRunner().invoke(create_app("rank"), ["rank", "--home", ""])
    assert answer.exit_code == 2
    assert "empty" in answer.output


@pytest.mark.parametrize("day", [2024, pd.NaT, "yesterday"])
def test_what_is_no_day_is_refused_in_python(small_home, day):
    with pytest.raises(FootballRankError, match="is not a day"):
        small_home.accuracy(start=day)


def test_a_handicap_that_no_model_prices_is_refused(small_home):
    with pytest.raises(FootballRankError, match="Only goal models"):
        small_home.predict(*small_home.rank(top=2)["team"], model="elo", handicap=1)


@pytest.mark.parametrize(("name", "meant"), [("Korea", "'South Korea' or 'North Korea'"), ("German", "Germany")])
def test_a_nation_is_not_guessed_by_dropping_its_initials(real_home, name, meant):
    with pytest.raises(FootballRankError, match=f"Did you mean .*{meant}"):
        real_home.predict(name, "Spain")


@pytest.mark.parametrize("module", [module for modules in COMMANDS.values() for module in modules])
def test_every_command_has_help(small_home, cli, module):
    assert "--home" in cli(small_home, module.rstrip("_"), "--help")


def test_the_leaderboard_marks_tuned_periods_and_splits_by_type(real_home):
    def was_tuned(start, end):
        return real_home.accuracy(model=MODEL, start=start, end=end)["was_tuned"][0]

    assert was_tuned("1998-01-01", "2020-01-01")
    assert not was_tuned("1999-01-01", "2020-01-01")
    split = real_home.accuracy(
        model=MODEL, start="1999-01-01", end="2014-06-11", competitive=True, shootouts=True, by="type"
    )
    world_cups = split.set_index("competition_type").loc["world_cup"]
    assert (world_cups["matches"], world_cups["accuracy"]) == (192, pytest.approx(0.5990, abs=2 / 192))
    assert "friendly" not in set(split["competition_type"])


def test_the_demo_says_that_it_is_simulated_and_finds_the_strong_teams(demo_home, cli, tmp_path):
    demo_home = site.copy_of(demo_home, tmp_path / "demo")
    shown = cli(demo_home, "demo")
    assert shown.count("SIMULATED DATA") >= 2
    assert "accuracy" in shown
    assert shown.rstrip().endswith(str(demo_home.path / "report" / "index.html"))
    ratings = demo_home.rank().set_index("team")["rating"]
    assert ratings.corr(simulate_world().pools["international"].strengths) > 0.9


def test_the_demo_keeps_out_of_a_real_home(tmp_path, cli):
    (tmp_path / "footballrank.toml").write_text("keep_days = 5")
    with pytest.raises(FootballRankError, match="your own data"):
        cli(footballrank.open(tmp_path), "demo")


def test_a_side_outside_fifa_is_not_called_unknown(real_home):
    with pytest.raises(FootballRankError, match="Catalonia has never been a FIFA member"):
        real_home.explain("catalonia")
