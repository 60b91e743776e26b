"""Replaying real results, against tables and brackets from other sources."""

import json

import numpy as np
import pandas as pd
import pytest
from support.simulation import documented_example

from footballrank.common.errors import FootballRankError
from footballrank.features.simulate import simulate
from footballrank.pipelines.running_tournaments import RUNS
from footballrank.pipelines.selection import find_team
from footballrank.pipelines.steps import inputs, simulations

[NUMBERING], [STEP] = inputs.STEPS, simulations.STEPS

# The day of the last group match, and the champion.
TOURNAMENTS = {
    "world-cup-2014": ("2014-06-26", "Germany"),
    "world-cup-2018": ("2018-06-28", "France"),
    "world-cup-2022": ("2022-12-02", "Argentina"),
    "world-cup-2026": ("2026-06-27", None),
    "euro-2020": ("2021-06-23", "Italy"),
    "euro-2024": ("2024-06-26", "Spain"),
}
EURO_TABLES = {
    "euro-2020": "ITA WAL SUI TUR BEL DEN FIN RUS NED AUT UKR MKD ENG CRO CZE SCO SWE ESP SVK POL FRA GER POR HUN",
    "euro-2024": "GER SUI HUN SCO ESP ITA CRO ALB ENG DEN SVN SRB AUT FRA NED POL ROU BEL SVK UKR POR TUR GEO CZE",
}


def replay(home, name, date=None, **options):
    return simulate(home, name, date, **{"runs": 200, "model": "elo"} | options).set_index("team")


def names(home, spellings):
    with home.connect() as connection:
        return [find_team(connection, "international", spelling)[1] for spelling in spellings]


def knock_out_rounds(shared, name):
    """openfootball's pairings, by round."""
    folder = shared / "data/tournaments" / name.replace("world-cup", "worldcup")
    document = json.loads((folder / f"{folder.name[:-5]}.json").read_text("utf-8"))
    listed = document.get("matches") or [m | {"round": r["name"]} for r in document["rounds"] for m in r["matches"]]
    rounds = {}
    for match in listed:
        if not match.get("group"):
            sides = [side["name"] if isinstance(side, dict) else side for side in (match["team1"], match["team2"])]
            rounds.setdefault(match["round"], []).append(sides)
    return rounds


@pytest.mark.parametrize("year", [2014, 2018, 2022])
def test_world_cup_tables_equal_fjelstuls(real_home, shared, year):
    real = pd.read_csv(shared / "data/tournaments/fjelstul/group_standings.csv").query(f"tournament_id == 'WC-{year}'")
    name = f"world-cup-{year}"
    table = replay(real_home, name, TOURNAMENTS[name][0]).loc[names(real_home, real["team_name"])]
    assert table["points"].tolist() == real["points"].tolist()
    assert table["group"].tolist() == real["group_name"].str[-1].tolist()
    assert (table.filter(like="p_group").to_numpy() == np.eye(4)[real["position"] - 1]).all()
    assert table["p_round_of_16"].tolist() == real["advanced"].tolist()


@pytest.mark.parametrize("name", EURO_TABLES)
def test_euro_tables(real_home, name):
    table = replay(real_home, name, TOURNAMENTS[name][0]).loc[names(real_home, EURO_TABLES[name].split())]
    assert (table.filter(like="p_group").to_numpy() == np.tile(np.eye(4), (6, 1))).all()


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_the_real_bracket_follows(real_home, shared, name):
    """The simulator also refuses a real tie that its bracket does not produce in every run."""
    table, rounds = replay(real_home, name), knock_out_rounds(shared, name)
    assert table.attrs["matches_left"] == 0
    assert table.filter(regex="^p_").isin([0, 1]).all(axis=None)
    columns = table.filter(regex="^p_(?!group|champion)").columns[::-1]
    for column, pairings in zip(columns, rounds.values(), strict=True):
        assert set(table.index[table[column] == 1]) == set(names(real_home, np.ravel(pairings).tolist()))
    assert table.index[0] == (TOURNAMENTS[name][1] or table["p_champion"].idxmax())


def test_a_day_before_the_groups_end_conduct_is_a_lot(real_home):
    last_day = ["Japan 0-1 Poland", "Senegal 0-1 Colombia"]
    table = replay(real_home, "world-cup-2018", "2018-06-27", what_if=last_day, runs=4000)
    assert table.loc[["Japan", "Senegal"], "p_group_2"].tolist() == pytest.approx([0.5, 0.5], abs=0.04)


def test_fifas_table_alone_gives_the_real_round_of_32(real_home, shared):
    """With the last day's results as what-ifs, no real pairing is consulted. One that failed to occur would raise."""
    results = """SELECT concat_ws(' ', home_team, home_score || '-' || away_score, away_team) AS result FROM matches
                 WHERE competition = 'FIFA World Cup' AND match_date BETWEEN '2026-06-27' AND '2026-07-03'
                 ORDER BY match_date"""
    options = {"date": "2026-06-26", "what_if": real_home.sql(results)["result"].tolist()}
    table = shared / "data/tournaments/worldcup-2026/third_place_allocation.csv"
    assert replay(real_home, "world-cup-2026", allocation=table, **options).attrs["matches_left"] == 6 + 32
    with pytest.raises(FootballRankError, match="met in none of the runs"):
        replay(real_home, "world-cup-2026", **options)


@pytest.mark.parametrize("model", ["dynamic", "elo"])
def test_before_the_2026_world_cup_each_round_sums_to_its_places(real_home, model):
    table = replay(real_home, "world-cup-2026", "2026-06-10", model=model, runs=10_000)
    rounds = ["p_champion", "p_final", "p_semi_final", "p_quarter_final", "p_round_of_16", "p_round_of_32"]
    assert np.allclose(table[rounds].sum(), [1, 2, 4, 8, 16, 32])
    assert table.attrs["matches_left"] == 104
    assert {"Spain", "Argentina"} <= set(table.index[:4])


def test_the_documented_asian_cup_replays(real_home, tmp_path):
    (path := tmp_path / "asian-cup.toml").write_text(documented_example())
    table = replay(real_home, path)
    assert table.index[:2].tolist() == ["Qatar", "Jordan"]
    assert table["p_champion"].iloc[0] == 1


@pytest.mark.parametrize(
    ("league", "date", "team", "outcome"),
    [
        ("premier-league", "2012-05-13", "Manchester City", "p_champion"),  # On goal difference.
        ("la-liga", "2007-06-17", "Real Madrid", "p_champion"),  # On head-to-head, with a worse goal difference.
        ("serie-a", "2019-05-26", "Empoli", "p_relegation"),  # On head-to-head with Genoa.
        ("ligue-1", "2024-05-19", "Metz", "p_relegation_play_off"),  # On head-to-head away goals with Lorient.
        ("bundesliga", "2000-05-20", "Bayern Munich", "p_champion"),  # On goal difference.
    ],
)
def test_seasons_that_a_tie_break_decided(real_home, league, date, team, outcome):
    with real_home.connect() as connection:
        _, team = find_team(connection, league, team)
    assert replay(real_home, league, date).loc[team, outcome] == 1


def test_the_premier_league_of_2023_with_its_deductions(real_home):
    table = replay(real_home, "premier-league", "2024-05-19", deductions={"Everton": 8, "Nottingham Forest FC": 4})
    assert table["points"].tolist() == [91, 89, 82, 68, 66, 63, 60, 60, 52, 49, 48, 48, 47, 46, 40, 39, 32, 26, 24, 16]


def test_a_running_world_cup_is_stored_as_the_finished_one_simulates_that_day(real_home):
    with real_home.connect() as connection:
        connection.execute("USE memory; CREATE SCHEMA core; CREATE SCHEMA out")
        for table in (*NUMBERING.reads, *NUMBERING.writes, *STEP.reads, *STEP.writes):
            connection.execute(f"CREATE OR REPLACE TABLE {table.name} AS FROM warehouse.{table.name}")
        connection.execute(
            """DELETE FROM core.matches WHERE pool != 'international' OR match_date > '2026-06-27';
               UPDATE core.matches SET home_score = NULL, away_score = NULL, status = 'scheduled'
               WHERE match_date > '2026-06-20'"""
        )
        for step in (NUMBERING, STEP):
            step.run(real_home, connection)
        stored = connection.execute("FROM out.simulations WHERE outcome = 'champion' ORDER BY team_order").df()
    computed = simulate(real_home, "world-cup-2026", "2026-06-20", runs=RUNS)
    assert set(stored["tournament"]) == {"world-cup-2026"}
    columns = {"team": "team", "group_name": "group", "points": "points", "probability": "p_champion"}
    assert stored[list(columns)].to_numpy().tolist() == computed[list(columns.values())].to_numpy().tolist()
