"""From a model's ratings to rankings: who is listed, in which place, and for how long."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from footballrank.ranking.compiled import kernel
from footballrank.ranking.history import Bools, Floats, History, Ints, to_date
from footballrank.ranking.model import Model, Ratings
from footballrank.ranking.retirement import Absences, dissolutions, idle_spells

UNRANKED = 0


@dataclass(frozen=True)
class Spans:
    """One entry a stretch of days over which a team's rank and rating hold, by first day and then by team.

    None runs into another year, so that a day's spans can be looked up by its year.
    """

    team: Ints
    first_day: Ints
    last_day: Ints
    rank: Ints
    values: dict[str, Floats]
    """`rating`, and for goal models `goals_for` and `goals_against`."""


def ranking_spans(history: History, model: Model, ratings: Ratings, since: int | None = None) -> Spans:
    """`since` is a new year, before which nothing is listed."""
    absences = _absences(history, model)
    start = int(ratings.days.min(initial=history.last_day + 1))
    years = np.arange(to_date(start).year, to_date(history.last_day).year + 1) - 1970
    new_years = years.astype("datetime64[Y]").astype("datetime64[D]").astype(np.int32)
    days = np.unique(np.concatenate([ratings.days, new_years, *absences[1:]])).astype(np.int32)
    days = days[(days >= (start if since is None else max(start, since))) & (days <= history.last_day)]
    given = {"rating": ratings.values, "goals_for": ratings.goals_for, "goals_against": ratings.goals_against}
    matrices = {name: np.ascontiguousarray(matrix, float) for name, matrix in given.items() if matrix is not None}
    # Room for every team on every day. Memory that is never written costs nothing.
    most = len(days) * history.team_count
    team, first_day, last_day, rank = numbers = np.empty((4, most), np.int32)
    values = np.empty((len(matrices), most))
    count = _fill_spans(
        days,
        np.isin(days, new_years),
        np.searchsorted(ratings.days, days, "right").astype(np.int32) - 1,
        matrices["rating"],
        matrices.get("goals_for", matrices["rating"]),
        matrices.get("goals_against", matrices["rating"]),
        _is_absent(absences, days, history.team_count),
        # A dissolved team's share of a distribution is kept, without a rank, so that the day still sums to 1.
        model.is_distribution,
        10.0**model.decimals,
        history.last_day,
        numbers,
        values,
    )
    return Spans(
        team[:count],
        first_day[:count],
        last_day[:count],
        rank[:count],
        dict(zip(matrices, values[:, :count], strict=True)),
    )


def ranking_on(history: History, model: Model, day: int) -> pd.DataFrame:
    """Sweep the history, and give the ranking at the end of one day."""
    ratings = model.series().sweep(history).ratings
    if ratings is None:
        return pd.DataFrame(columns=["team", "rank", "rating"])
    row = int(np.searchsorted(ratings.days, day, "right"))
    latest = {name: array[max(row - 1, 0) : row] for name, array in vars(ratings).items() if array is not None}
    spans = ranking_spans(history, model, replace(ratings, **latest))
    holds = (spans.first_day <= day) & (day <= spans.last_day) & (spans.rank != UNRANKED)
    table = pd.DataFrame({"team": history.teams.names[spans.team], "rank": spans.rank, **spans.values})[holds]
    return table.sort_values(["rank", "team"], ignore_index=True)


def _absences(history: History, model: Model) -> Absences:
    teams, leaving, back = dissolutions(history)
    if not model.retires_teams:
        return teams[:0], leaving[:0], back[:0]
    if model.is_distribution:
        # Its window is its own rule for idle teams.
        return teams, leaving, back
    idle = idle_spells(history)
    return np.append(teams, idle[0]), np.append(leaving, idle[1]), np.append(back, idle[2])


def _is_absent(absences: Absences, days: Ints, team_count: int) -> Bools:
    teams, leaving, back = absences
    is_absent = np.zeros((len(days), team_count), bool)
    for team, first, end in zip(teams, np.searchsorted(days, leaving), np.searchsorted(days, back), strict=True):
        is_absent[first:end, team] = True
    return is_absent


@kernel
def _fill_spans(
    days: Ints,
    is_new_year: Bools,
    rows: Ints,
    ratings: Floats,
    goals_for: Floats,
    goals_against: Floats,
    is_absent: Bools,
    lists_absent: bool,
    scale: float,
    last_day: int,
    numbers: Ints,
    values: Floats,
) -> int:
    teams = ratings.shape[1]
    order, rank, open_span = np.empty(teams, np.int32), np.empty(teams, np.int32), np.empty(teams, np.int64)
    key, today = np.empty(teams), np.empty(3)
    for team in range(teams):
        order[team], open_span[team] = team, -1
    count = 0
    for step in range(len(days)):
        row = rows[step]
        for team in range(teams):
            is_ranked = not (is_absent[step, team] or np.isnan(ratings[row, team]))
            key[team] = np.rint(ratings[row, team] * scale) if is_ranked else -np.inf
        # Yesterday's order is nearly right, so an insertion sort takes about one pass.
        for place in range(1, teams):
            moving = order[place]
            while place > 0 and key[order[place - 1]] < key[moving]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = moving
        for place in range(teams):
            team = order[place]
            is_tied = place > 0 and key[team] == key[order[place - 1]]
            rank[team] = UNRANKED if key[team] == -np.inf else rank[order[place - 1]] if is_tied else place + 1
        for team in range(teams):
            span = open_span[team]
            is_listed = rank[team] != UNRANKED or (lists_absent and not np.isnan(ratings[row, team]))
            is_same = is_listed and span >= 0 and not is_new_year[step] and numbers[3, span] == rank[team]
            for kind in range(len(values) if is_listed else 0):
                matrix = ratings if kind == 0 else goals_for if kind == 1 else goals_against
                today[kind] = np.rint(matrix[row, team] * scale) / scale
                is_same = is_same and values[kind, span] == today[kind]
            if is_same:
                continue
            if span >= 0:
                numbers[2, span] = days[step] - 1
            open_span[team] = count if is_listed else -1
            if is_listed:
                numbers[0, count], numbers[1, count] = team, days[step]
                numbers[2, count], numbers[3, count] = last_day, rank[team]
                for kind in range(len(values)):
                    values[kind, count] = today[kind]
                count += 1
    return count
