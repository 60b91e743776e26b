"""A row's status, goals and shoot-out, from whichever columns tell of them."""

from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

from footballrank.common.vocabulary import Status
from footballrank.spiders.tables.cells import count, flag, text
from footballrank.spiders.tables.column import Cells, together
from footballrank.spiders.tables.scores import read_score, read_sides, read_status, went_to_extra_time

_SIDES = ("home", "away")
_PERIODS = ("first_half", "second_half", "extra_time")
_FIELDS = (
    *("score", "status", "has_extra_time", "decided_by", "score_after_extra_time", "shootout"),
    *(f"{side}_{name}" for side in _SIDES for name in ("score", "score_90", "shootout", *_PERIODS)),
)
_COLUMNS = (
    *("status", "has_extra_time", "shootout_winner", "problem"),
    *(f"{side}_{name}" for side in _SIDES for name in ("score", "score_90", "shootout")),
)

Written = Mapping[str, str]
Outcome = dict[str, Any]


def read_outcomes(fields: Mapping[str, Cells[str]], size: int) -> dict[str, Cells[Any]]:
    given = {name: fields[name] for name in _FIELDS if name in fields} or {"score": Cells.repeat("", size)}
    names = tuple(given)
    outcomes = together(*given.values()).map(lambda cells: _read_outcome(names, cells))
    columns = {name: outcomes.map(itemgetter(name)) for name in _COLUMNS}
    if "shootout_winner" in fields:
        named = (fields[name] for name in ("shootout_winner", "home_team", "away_team"))
        columns["shootout_winner"] = together(columns["shootout_winner"], *named).map(lambda row: _winner(*row))
    return columns


@lru_cache(maxsize=2**12)
def _read_outcome(names: tuple[str, ...], cells: tuple[str, ...]) -> Mapping[str, Any]:
    written = dict(zip(names, cells, strict=True))
    if "home_score" in written:
        outcome = read_sides(written["home_score"], written["away_score"])._asdict()
    else:
        outcome = read_score(written.get("score", ""))._asdict()
    if (status := read_status(written.get("status", ""))) and status is not Status.FINISHED:
        outcome["status"] = status
        # Feeds show an unplayed match as 0-0.
        if status in (Status.SCHEDULED, Status.POSTPONED, Status.CANCELLED):
            outcome["home_score"] = outcome["away_score"] = None
    for name, parse in (("has_extra_time", flag), ("decided_by", went_to_extra_time), ("status", went_to_extra_time)):
        if name in written and outcome["has_extra_time"] is None:
            outcome["has_extra_time"] = parse(written[name])
    for side in _SIDES:
        _apply_periods(outcome, written, side)
    _apply_shootout(outcome, written)
    return dict.fromkeys(_COLUMNS) | outcome


def _side_of_pair(cell: str, side: str) -> int | None:
    return getattr(read_score(cell), f"{side}_score")


def _sum(*goals: int | None) -> int | None:
    return None if None in goals else sum(filter(None, goals))


def _apply_periods(outcome: Outcome, written: Written, side: str) -> None:
    """Goals by period outrank a full-time column, which may stop at 90 minutes or add one for a shoot-out."""
    goals = outcome[f"{side}_score"]
    if all(f"{side}_{period}" in written for period in _PERIODS):
        first, second, extra = (count(written[f"{side}_{period}"]) for period in _PERIODS)
        regular, total = _sum(first, second), _sum(first, second, extra)
    elif "score_after_extra_time" in written:
        regular, total = goals, _side_of_pair(written["score_after_extra_time"], side)
    else:
        outcome[f"{side}_score_90"] = count(written.get(f"{side}_score_90", ""))
        return
    outcome["has_extra_time"] = total is not None
    outcome[f"{side}_score_90"], outcome[f"{side}_score"] = (goals, goals) if total is None else (regular, total)


def _apply_shootout(outcome: Outcome, written: Written) -> None:
    for side in _SIDES:
        if f"{side}_shootout" in written:
            outcome[f"{side}_shootout"] = count(written[f"{side}_shootout"])
        elif "shootout" in written:
            outcome[f"{side}_shootout"] = _side_of_pair(written["shootout"], side)
    home_kicks, away_kicks = outcome["home_shootout"], outcome["away_shootout"]
    # Some tables write 0 and 0 where there was no shoot-out, and some add the kicks to the goals: 1-1 and 4-3 as 5-4.
    if None in (home_kicks, away_kicks) or home_kicks == away_kicks:
        outcome["home_shootout"] = outcome["away_shootout"] = None
        return
    outcome["shootout_winner"] = "home" if home_kicks > away_kicks else "away"
    home, away = outcome["home_score"], outcome["away_score"]
    if None not in (home, away) and home - home_kicks == away - away_kicks >= 0:
        outcome["home_score"] = outcome["away_score"] = home - home_kicks


def _winner(by_kicks: str | None, cell: str, home_team: str, away_team: str) -> str | None:
    """The column names a side or a team."""
    for side, team in (("away", away_team), ("home", home_team)):
        if (named := text(cell)) and named in (side, text(team)):
            return side
    return by_kicks
