"""The forecast of a match, with its fair odds and scores."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.features.fixtures import FORECAST_COLUMNS, MATCH_COLUMNS, fixtures
from footballrank.features.pairing import Pairing, forecast_pairing, score_columns
from footballrank.pipelines.selection import (
    Patterns,
    as_date,
    find_models,
    find_pool,
    find_team,
)

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home
    from footballrank.ranking.history import Floats

_LONGEST_LINE = 14
_TRY_GOAL_MODELS = "In football, try dynamic or dixon-coles."


def predict(
    home: Home,
    home_team: str | None = None,
    away_team: str | None = None,
    *,
    neutral: bool = False,
    date: datetime.date | str | None = None,
    pool: str = INTERNATIONAL,
    model: Patterns = None,
    parameters: Mapping[str, Any] | None = None,
    handicap: float | None = None,
    goal_line: float | None = None,
) -> pd.DataFrame:
    """A match's forecast, one row a model, from what was known the day before `date`.

    The first team is the host unless `neutral`. The default day follows the pool's newest result. Goal models add the
    likeliest scores and fair prices, at the most even `handicap` and `goal_line` unless those are given.
    With one team or none, this lists the fixtures from today on, or the matches of `date`.
    """
    import numpy as np
    import pandas as pd

    if home_team is None or away_team is None:
        if neutral or handicap is not None or goal_line is not None:
            raise FootballRankError("Neutral ground, a handicap or a goal line needs two teams.")
        return fixtures(home, away_team if home_team is None else home_team, date, pool, model, parameters)
    for name, line, least in (("handicap", handicap, -_LONGEST_LINE), ("goal line", goal_line, 0.5)):
        if line is not None and not (least <= line <= _LONGEST_LINE and line * 4 == round(line * 4)):
            raise FootballRankError(f"The {name} must be a multiple of 0.25 from {least} to {_LONGEST_LINE}.")
    rows = []
    for row, grid in _pairing(home, home_team, away_team, neutral, date, pool, model, parameters):
        with np.errstate(divide="ignore"):
            odds = {f"{side}_odds": 1 / np.float64(row[f"p_{side}"]) for side in ("home", "draw", "away")}
        rows.append(row | odds | ({} if grid is None else score_columns(grid, handicap, goal_line)))
    frame = pd.DataFrame(rows).replace(np.inf, np.nan)
    if (handicap is not None or goal_line is not None) and "handicap" not in frame:
        raise FootballRankError(f"Only goal models price a handicap or a goal line. {_TRY_GOAL_MODELS}")
    return frame[list(dict.fromkeys([*MATCH_COLUMNS, *FORECAST_COLUMNS, *frame]))]


def score_grid(
    home: Home,
    home_team: str,
    away_team: str,
    *,
    neutral: bool = False,
    date: datetime.date | str | None = None,
    pool: str = INTERNATIONAL,
    model: Patterns = None,
    parameters: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The chance of every score after 90 minutes, likeliest first, in the match that `predict` would forecast.

    A score of 15 stands for 15 or more.
    """
    import pandas as pd

    frames = [
        pd.DataFrame(grid)
        .rename_axis(index="home_score", columns="away_score")
        .stack()
        .sort_values(ascending=False, kind="stable")
        .reset_index(name="probability")
        .assign(**{name: row[name] for name in MATCH_COLUMNS})
        for row, grid in _pairing(home, home_team, away_team, neutral, date, pool, model, parameters)
        if grid is not None
    ]
    if not frames:
        raise FootballRankError(f"Only goal models forecast the score. {_TRY_GOAL_MODELS}")
    return pd.concat(frames, ignore_index=True)[[*MATCH_COLUMNS, "home_score", "away_score", "probability"]]


def _pairing(
    home: Home,
    home_team: str,
    away_team: str,
    neutral: bool,
    date: datetime.date | str | None,
    pool: str,
    model: Patterns,
    parameters: Mapping[str, Any] | None,
) -> list[tuple[dict[str, Any], Floats | None]]:
    import pandas as pd

    with home.reading() as connection:
        stored = find_pool(connection, pool)
        day = stored.last_result + datetime.timedelta(1) if date is None else as_date(date)
        if not stored.first_result < day <= stored.last_ranking:
            raise FootballRankError(
                f"{stored.name} has forecasts after {stored.first_result}, up to {stored.last_ranking}, not for {day}."
            )
        (first, first_name), (second, second_name) = (
            find_team(connection, stored.name, team) for team in (home_team, away_team)
        )
        if first == second:
            raise FootballRankError(f"{first_name} cannot play itself. Name two teams.")
        _refuse_dissolved(connection, stored.name, [first, second], day)
        models = find_models(connection, stored.name, model)
        pairing = Pairing(stored.name, first, second, neutral, day, is_dated=date is not None)
        answers = forecast_pairing(home, connection, pairing, models, parameters)
    if all(pd.isna(row["p_home"]) and pd.isna(row["pick"]) for row, _ in answers):
        need = "the date of a match with odds" if models[0].reads_own_odds else "another model"
        raise FootballRankError(f"{models[0].name} has no forecast of this match on {day}. Give {need}.")
    match = {"pool": stored.name, "match_date": pd.Timestamp(day), "is_neutral": neutral}
    return [(row | match | {"home_team": first_name, "away_team": second_name}, grid) for row, grid in answers]


def _refuse_dissolved(connection: DuckDBPyConnection, pool: str, teams: list[int], day: datetime.date) -> None:
    """Their ratings stand still, so a forecast would pass an old side off as a present one."""
    for team, dissolved_on, successor in connection.execute(
        """SELECT t.team, t.dissolved_on, successor.team FROM core.ranked_teams r JOIN core.teams t USING (team_id)
           LEFT JOIN core.teams successor ON successor.team_id = t.successor_id
           WHERE r.pool = ? AND team_number IN (?, ?) AND t.dissolved_on < ?""",
        [pool, *teams, day],
    ).fetchall():
        other = f", or name its successor, {successor}" if successor else ""
        raise FootballRankError(f"{team} was dissolved on {dissolved_on}. Give a --date up to then{other}.")
