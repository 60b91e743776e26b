"""The tables of the European Soccer Database (Mathien), and the finished features that Yeung et al. made from it."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from footballrank.common.lineups import GROUPS, RATINGS, ROLES, SIDES, STATISTICS
from footballrank.spiders.lineups.ratings import RATING_KEYS, Ratings
from footballrank.spiders.tables import cells
from footballrank.spiders.tables.dates import read_dates
from footballrank.spiders.tables.text_table import TextTable, header_key

LEAGUE_POOLS = {
    1: "belgian-pro-league",
    1729: "premier-league",
    4769: "ligue-1",
    7809: "bundesliga",
    10257: "serie-a",
    13274: "eredivisie",
    15722: "poland",
    17642: "primeira-liga",
    19694: "scottish-premiership",
    21518: "la-liga",
    24558: "switzerland",
}
_SLOTS = range(1, 12)
_ROLE_BY_Y = dict(enumerate([ROLES[0], *[ROLES[1]] * 3, *[ROLES[2]] * 5, *[ROLES[3]] * 2], 1))
_AUTHORS_ROLES = dict(zip(ROLES, ("GK", "CB", "CM", "ST"), strict=True))
_AUTHORS_GROUPS = dict(zip(GROUPS, ("ATT", "SKI", "MOV", "POW", "MEN", "DEF", "GOK"), strict=True))
FINISHED_HEADINGS = {
    side: [f"{_AUTHORS_ROLES[role]}_{_AUTHORS_GROUPS[group]}_{side[0].upper()}" for role, group in RATINGS]
    for side in SIDES
}
# A statistic's list of events in the database, and its count in the authors' file.
_STATISTICS = dict(zip(STATISTICS, (("shoton", "shoton"), ("shotoff", "shotoff"), ("cross", "cross_sum")), strict=True))
_COUNTS = {
    "source_match_id": "id",
    "league_id": "league_id",
    "round": "stage",
    **{f"{side}_source_id": f"{side}_team_api_id" for side in SIDES},
    **{f"{side}_score": f"{side}_team_goal" for side in SIDES},
}
_ODDS = {"home_odds": "B365H", "draw_odds": "B365D", "away_odds": "B365A"}
_HOME_WIN_CHANCE = "B365_home_win_Prob"

DATABASE_KEYS = RATING_KEYS | {
    header_key(heading)
    for heading in (
        *("date", "season", "player_api_id", "player_name", "team_api_id", "team_long_name", _HOME_WIN_CHANCE),
        *_COUNTS.values(),
        *_ODDS.values(),
        *(events for events, _ in _STATISTICS.values()),
        *(f"{side}_{count}" for side in SIDES for _, count in _STATISTICS.values()),
        *(f"{side}_player_{axis}{slot}" for side in SIDES for axis in ("", "X", "Y") for slot in _SLOTS),
        *(heading for headings in FINISHED_HEADINGS.values() for heading in headings),
    )
}


def _whole(table: TextTable, heading: str) -> Any:
    return pd.array(cells.counts(table.column(heading)), "Int64")


def _dates(table: TextTable, name: str) -> list[date | None]:
    return read_dates(table.column("date"), table.lines, name).tolist()


def _with_problems(frame: pd.DataFrame, needed: dict[str, str]) -> pd.DataFrame:
    """`needed` gives the heading of each column that a row cannot do without."""
    problems = pd.Series(None, frame.index, object)
    for column, heading in reversed(needed.items()):
        problems[frame[column].isna()] = f"its {heading} is missing or unreadable"
    return frame.assign(problem=problems)


def read_players(table: TextTable, name: str) -> pd.DataFrame:
    columns = {
        "player_id": _whole(table, "player_api_id"),
        "player": list(table.column("player_name").map(cells.text)),
    }
    return _with_problems(pd.DataFrame(columns), {"player_id": "player_api_id", "player": "player_name"})


def read_teams(table: TextTable, name: str) -> pd.DataFrame:
    columns = {
        "source_id": _whole(table, "team_api_id"),
        "team": list(table.column("team_long_name").map(cells.text)),
    }
    return _with_problems(pd.DataFrame(columns), {"source_id": "team_api_id", "team": "team_long_name"})


def read_ratings(table: TextTable, name: str) -> pd.DataFrame:
    ratings = Ratings(table)
    columns = {"player_id": _whole(table, "player_api_id"), "rating_date": _dates(table, name)}
    frame = pd.DataFrame(columns | dict(zip(GROUPS, ratings.groups.T, strict=True)))
    frame = _with_problems(frame, {"player_id": "player_api_id", "rating_date": "date"})
    is_lacking = np.isnan(ratings.groups)
    rows = np.flatnonzero(is_lacking.any(axis=1) & frame["problem"].isna()).tolist()
    frame.loc[rows, "problem"] = [f"the record {ratings.fault(row, GROUPS[is_lacking[row].argmax()])}" for row in rows]
    return frame


def read_matches(table: TextTable, name: str) -> pd.DataFrame:
    """Any of a match's columns beside its id, since the table circulates in parts."""
    frame = pd.DataFrame({column: _whole(table, heading) for column, heading in _COUNTS.items()})
    frame["pool"] = frame["league_id"].map(LEAGUE_POOLS).astype(object)
    frame["match_date"] = _dates(table, name)
    frame["season"] = pd.array(cells.seasons(table.column("season")), "Int64")
    for column, heading in _ODDS.items():
        frame[column] = pd.Series(cells.numbers(table.column(heading))).where(lambda price: price > 1)
    frame["home_win_chance"] = pd.Series(cells.numbers(table.column(_HOME_WIN_CHANCE))).where(lambda p: p.between(0, 1))
    for statistic, (events, count) in _STATISTICS.items():
        for side, counted in zip(SIDES, _count_events(table, events, frame), strict=True):
            frame[f"{side}_{statistic}"] = pd.Series(_whole(table, f"{side}_{count}")).fillna(counted)
    for side in SIDES:
        frame[f"{side}_players"], frame[f"{side}_roles"], frame[f"{side}_is_wide"] = _lineups(table, side)
        finished = np.column_stack([cells.numbers(table.column(heading)) for heading in FINISHED_HEADINGS[side]])
        frame[f"{side}_ratings"] = _only(finished.tolist(), (finished >= 0).all(axis=1) & finished.any(axis=1))
    needed = {"source_match_id": "id"}
    if "date" in table.columns:
        needed |= {"match_date": "date", "season": "season", **{f"{s}_source_id": f"{s}_team_api_id" for s in SIDES}}
    return _with_problems(frame, needed)


def _count_events(table: TextTable, heading: str, matches: pd.DataFrame) -> list[pd.Series]:
    """Each side's entries in an XML list. A match without coverage has an empty list, which is not zero events."""
    lists = table.column(heading)
    home, away = (
        pd.Series([xml.count(f"<team>{team}</team>") for xml, team in zip(lists, teams, strict=True)], dtype="Int64")
        for teams in (matches[f"{side}_source_id"] for side in SIDES)
    )
    return [counts.where(home + away > 0) for counts in (home, away)]


def _lineups(table: TextTable, side: str) -> list[list[Any]]:
    """The players, their roles, and whether each is on a flank of a pitch that is nine wide."""
    ids, across, depths = (
        np.column_stack([cells.counts(table.column(f"{side}_player_{axis}{slot}")) for slot in _SLOTS])
        for axis in ("", "X", "Y")
    )
    has_any = ~np.isnan(ids).all(axis=1)
    players = [[int(one) if one == one else None for one in row] for row in ids.tolist()]
    roles = [[_ROLE_BY_Y.get(y) for y in row] for row in depths.tolist()]
    return [_only(rows, has_any) for rows in (players, roles, (np.abs(across - 5) >= 3).tolist())]


def _only(rows: list[Any], is_kept: Any) -> list[Any]:
    return [row if keep else None for row, keep in zip(rows, is_kept, strict=True)]
