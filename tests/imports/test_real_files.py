import pandas as pd
import pytest

from footballrank.spiders.tables.results import ReadOptions, read_reports, to_frame

CAPTURES = {
    "9394_E0": 462, "0102_D1": 306, "0203_E0": 380, "0304_I2": 552, "0405_E0": 380, "0405_D2": 306, "0809_D2": 306,
    "1314_T1": 306, "1819_SC0": 228, "2425_D2": 306, "2526_E0": 349, "2627_E1": 12, "0304_G1": 240, "new_BRA": 5457,
    "new_DNK": 2940, "fixtures_2026-05": 47,
}  # fmt: skip


def read(path, **options):
    frame = to_frame(read_reports(path.read_bytes(), path.name, ReadOptions(**options)))
    return frame[frame["problem"].isna()]


@pytest.mark.parametrize(("name", "matches"), CAPTURES.items())
def test_football_data_files_need_no_options(shared, name, matches):
    assert len(read(shared / f"sources/captures/football_data_co_uk/{name}.csv")) == matches


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("league-history/spain.csv.gz", "home visitor hgoal vgoal"),
        ("ncaaf/cfb2013lines.csv", "Home_Team Visitor Home_Score Visitor_Score"),
        ("ncaaf/fbs_games_2010_2025.csv.gz", "home_team away_team home_score away_score"),
        ("ncaaf/regular_season_with_fcs_2004_2023.csv.gz", "home_team away_team home_points away_points"),
    ],
)
def test_results_agree_with_pandas(shared, name, columns):
    plain = pd.read_csv(shared / "data" / name).rename(columns=lambda heading: heading.replace(" ", "_"))
    frame = read(shared / "data" / name)
    ours = frame[["home_team", "away_team", "home_score", "away_score"]]
    assert ours.dropna().to_numpy().tolist() == plain[columns.split()].dropna().to_numpy().tolist()
    days = pd.to_datetime(plain.filter(regex="^[Dd]ate$").iloc[:, 0]).dt.date
    assert frame["match_date"].dt.date.tolist() == days.tolist()


def test_the_top_tier_alone(shared):
    assert len(read(shared / "data/league-history/germany.csv.gz", where={"tier": ["1"]})) == 18_874


def test_a_favoured_home_side_has_a_negative_handicap_in_both_layouts(shared):
    assert read(shared / "data/ncaaf/cfb2013lines.csv")["handicap"].iloc[0] == -13
    lines = read(shared / "data/ncaaf/lines_2014_2025.csv.gz")
    assert lines[["source_match_id", "handicap", "bookmaker"]].iloc[0].tolist() == ["400548092", -11.5, "consensus"]
    assert lines["status"].isna().all()


@pytest.mark.parametrize(("year", "home", "away", "expected"), [
    (2014, "Brazil", "Chile", [1, 1, 1, 1, "home"]),
    (2018, "Russia", "Croatia", [2, 2, 1, 1, "away"]),
    (2022, "Argentina", "France", [3, 3, 2, 2, "home"]),
])  # fmt: skip
def test_world_cup_shootouts(shared, year, home, away, expected):
    frame = read(shared / f"data/international-odds/WorldCup{year}.csv").set_index(["home_team", "away_team"])
    scores = frame[["home_score", "away_score", "home_score_90", "away_score_90", "shootout_winner"]]
    assert scores.T[home, away].to_numpy().ravel().tolist() == expected
