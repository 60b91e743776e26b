"""Our pre-tournament World Cup forecasts beside FiveThirtyEight's (CC BY 4.0), made on the same days.

Also checks the spread of simulated league seasons.
Needs a refreshed home, and a folder with FiveThirtyEight's three files under the names below.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from footballrank.features.simulate import simulate
from footballrank.home import Home
from footballrank.pipelines.selection import find_team
from footballrank.ranking.metrics import SMALLEST_PROBABILITY, paired_interval

RUNS = 500_000
MODELS = ("dynamic", "elo")
LEAGUES = ("premier-league", "bundesliga", "la-liga", "serie-a", "ligue-1")
ROUNDS = ["p_round_of_16", "p_quarter_final", "p_semi_final", "p_final", "p_champion"]
LATER_COLUMNS = ["team", "make_round_of_16", "make_quarters", "make_semis", "make_final", "win_league"]
PUBLISHED = {
    2014: ("2014-06-11", "538_wc2014_pre_tournament.csv", ["country", "sixteen", "quarter", "semi", "cup", "win"]),
    2018: ("2018-06-13", "538_wc2018_forecasts.csv", LATER_COLUMNS),
    2022: ("2022-11-16", "538_wc2022_forecasts.csv", LATER_COLUMNS),
}


def published(home: Home, path: Path, columns: list[str]) -> pd.DataFrame:
    rows = pd.read_csv(path)
    if "forecast_timestamp" in rows:
        rows = rows[rows["forecast_timestamp"] == rows["forecast_timestamp"].min()]
    with home.connect() as connection:
        teams = [find_team(connection, "international", name)[1] for name in rows[columns[0]]]
    return pd.DataFrame(rows[columns[1:]].to_numpy(), teams, ROUNDS)


def scores(forecast: pd.DataFrame, reached: pd.DataFrame) -> pd.DataFrame:
    """For each team, of the forecast of how far it goes: six outcomes from the groups to the title."""
    chances = forecast.loc[reached.index, ROUNDS].to_numpy()
    ends_there = -np.diff(chances, prepend=1, append=0)
    given = ends_there[np.arange(len(reached)), reached.sum(axis=1).astype(int)]
    rps = ((chances - reached) ** 2).mean(axis=1)
    return pd.DataFrame({"rps": rps, "log_loss": -np.log(np.maximum(given, SMALLEST_PROBABILITY))})


def share_inside_interval(home: Home, uncertainty: float) -> float:
    """Of final points totals, inside the normal 90% interval simulated on 1 October. 2019/20 was interrupted."""
    inside, runs = [], 4000
    for league, year in product(LEAGUES, {*range(2014, 2026)} - {2019}):
        final = simulate(home, league, f"{year + 1}-06-10", runs=1, model="elo").set_index("team")["points"]
        early = simulate(home, league, f"{year}-10-01", runs=runs, parameters={"uncertainty": uncertainty})
        errors = early["team"].map(final) - early["expected_points"]
        inside += list(errors.abs() < 1.645 * early["se_expected_points"] * runs**0.5)
    return float(np.mean(inside))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forecasts", type=Path)
    parser.add_argument("--home")
    arguments = parser.parse_args()
    home, scored = Home(arguments.home), {}
    for year, (day, file, columns) in PUBLISHED.items():
        name = f"world-cup-{year}"
        reached = simulate(home, name, runs=1, model="elo").set_index("team")[ROUNDS]
        forecasts = {model: simulate(home, name, day, runs=RUNS, model=model).set_index("team") for model in MODELS}
        forecasts["FiveThirtyEight"] = published(home, arguments.forecasts / file, columns)
        forecasts["equal chances"] = 0 * reached + reached.mean()
        champion = reached["p_champion"].idxmax()
        print(year, champion, {who: round(float(one.loc[champion, "p_champion"]), 3) for who, one in forecasts.items()})
        scored |= {(who, year): scores(one, reached) for who, one in forecasts.items()}
    table = pd.concat(scored, names=["forecaster", "year", "team"])
    for score in table:
        print(f"\n{score}\n{table.reset_index().pivot_table(score, 'forecaster', 'year', margins=True).round(4)}")
        for model in MODELS:
            mean, low, high = paired_interval(*(table[score][who].to_numpy() for who in (model, "FiveThirtyEight")))
            print(f"{model} less FiveThirtyEight: {mean:+.4f} ({low:+.4f} to {high:+.4f})")
    for uncertainty in (1, 0):
        print(f"uncertainty={uncertainty}: {share_inside_interval(home, uncertainty):.1%} inside the 90% interval")


if __name__ == "__main__":
    main()
