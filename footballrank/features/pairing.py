"""One match between any two teams: looked up if it is stored, and otherwise computed."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError
from footballrank.pipelines.selection import StoredModel, instantiate

if TYPE_CHECKING:
    import datetime

    from duckdb import DuckDBPyConnection

    from footballrank.home import Home
    from footballrank.ranking.history import Floats, History
    from footballrank.ranking.model import Model, Sweep

    Answer = tuple[dict[str, Any], Floats | None]
    """A row of the `forecasts` view, and its score grid."""

LIKELIEST_SCORES = 5
_OTHER_SIDE = {"home": "away", "away": "home"}


@dataclass(frozen=True)
class Pairing:
    pool: str
    home: int
    away: int
    is_neutral: bool
    day: datetime.date
    is_dated: bool
    """Whether the day was asked for. A real match of that day then lends its venue, competition and odds."""


def forecast_pairing(
    home: Home,
    connection: DuckDBPyConnection,
    pairing: Pairing,
    models: list[StoredModel],
    parameters: Mapping[str, Any] | None,
) -> list[Answer]:
    if len(models) == 1 and not (parameters or pairing.is_dated) and (found := _stored(connection, pairing, models[0])):
        return [found]
    return _computed(home, connection, pairing, models, parameters)


def _stored(connection: DuckDBPyConnection, pairing: Pairing, model: StoredModel) -> Answer | None:
    from footballrank.ranking.goals.grids import bivariate_poisson

    rows = connection.execute(
        """SELECT model, pick, p_home, round(1 - p_home - p_away, 6) AS p_draw, p_away, home_goals, away_goals,
                  round(home_goals - away_goals, 6) AS spread, rho, low_draws
           FROM out.pairings WHERE pool = ? AND model = ? AND home_number = ? AND away_number = ? AND is_neutral = ?""",
        [pairing.pool, model.name, pairing.home, pairing.away, pairing.is_neutral],
    ).df()
    for row in rows.to_dict("records"):
        shape = {name: row.pop(name) for name in ("rho", "low_draws")}
        has_goals = not math.isnan(row["home_goals"])
        return row, bivariate_poisson(row["home_goals"], row["away_goals"], **shape) if has_goals else None
    return None


def _computed(
    home: Home,
    connection: DuckDBPyConnection,
    pairing: Pairing,
    models: list[StoredModel],
    parameters: Mapping[str, Any] | None,
) -> list[Answer]:
    import numpy as np

    from footballrank.pipelines.bookmarks import resuming
    from footballrank.pipelines.histories import load_history
    from footballrank.pipelines.pairings import forecast_frame
    from footballrank.ranking.engine import ask_all
    from footballrank.ranking.model import GoalModel

    history, is_mirrored = _ending_in(resuming(home, load_history(connection, pairing.pool)), pairing)
    last = np.array([len(history) - 1], np.int32)

    def answer(model: Model, sweep: Sweep) -> Answer:
        [row] = forecast_frame(model.forecast(history, sweep), last).to_dict("records")
        grid = None
        if isinstance(model, GoalModel) and not np.isnan(row["p_home"]):
            [grid] = model.grids(history, sweep, last)
        return _mirrored(row, grid) if is_mirrored else (row, grid)

    answers = ask_all(history, instantiate(home, history.pool, models, parameters), answer)
    return [(row | {"model": name}, grid) for name, (row, grid) in answers.items()]


def _ending_in(history: History, pairing: Pairing) -> tuple[History, bool]:
    """The results before the pairing's day, then its match, and whether that lists the sides the other way round."""
    import numpy as np

    from footballrank.ranking.history import to_day

    day = to_day(pairing.day)
    is_earlier = history.is_played & (history.day < day)
    is_alike = (history.day == day) & (history.is_neutral == pairing.is_neutral) & pairing.is_dated
    is_same = is_alike & (history.home == pairing.home) & (history.away == pairing.away)
    is_reversed = is_alike & history.is_neutral & (history.home == pairing.away) & (history.away == pairing.home)
    for row in np.flatnonzero(is_same | is_reversed):
        return history.take(np.append(np.flatnonzero(is_earlier), row)), bool(is_reversed[row])
    for team in (pairing.home, pairing.away):
        plays = (history.home == team) | (history.away == team)
        if pairing.is_dated and history.day[plays][0] > day:
            raise FootballRankError(f"{history.teams.names[team]} had not played in {pairing.pool} by {pairing.day}.")
    return history.with_fixtures(day, pairing.home, pairing.away, pairing.is_neutral), False


def _mirrored(row: dict[str, Any], grid: Floats | None) -> Answer:
    other = {"_".join(_OTHER_SIDE.get(word, word) for word in name.split("_")): value for name, value in row.items()}
    other |= {"pick": _OTHER_SIDE.get(row["pick"], row["pick"]), "spread": -row["spread"]}
    return other, None if grid is None else grid.T


def score_columns(grid: Floats, handicap: float | None, goal_line: float | None) -> dict[str, Any]:
    """Fair prices at those lines, by default the most even ones, and the likeliest scores."""
    import numpy as np

    from footballrank.ranking.goals.grids import goal_line_odds, handicap_odds

    columns: dict[str, Any] = {}
    quarters = np.arange(-4 * len(grid), 4 * len(grid)) / 4
    for names, price, asked in (
        (("handicap", "home_handicap_odds", "away_handicap_odds"), handicap_odds, handicap),
        (("goal_line", "over_odds", "under_odds"), goal_line_odds, goal_line),
    ):
        lines = quarters if asked is None else np.array([asked])
        prices = price(grid, lines)
        evenest = prices.max(axis=1).argmin()
        columns |= dict(zip(names, (lines[evenest], *prices[evenest]), strict=True))
    for place, cell in enumerate(np.argsort(-grid, axis=None, kind="stable")[:LIKELIEST_SCORES], 1):
        columns |= {f"score_{place}": "{}-{}".format(*divmod(cell, len(grid))), f"p_score_{place}": grid.flat[cell]}
    return columns
