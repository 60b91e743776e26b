"""Finding a competition's teams and matches among those of its pool, given in the columns of the `matches` view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.common.vocabulary import Stage
from footballrank.ranking.simulation.formats import MAX_TEAMS, Format

_MAX_MATCHES = 10_000

Resolve = Callable[[str], str]
"""From any spelling of a team to its name in the matches. Raises `FootballRankError`."""


def resolve_all(key: str, names: Sequence[str], resolve: Resolve) -> list[str]:
    with naming(key):
        return [resolve(name) for name in names]


def tournament_matches(rules: Format, matches: pd.DataFrame) -> pd.DataFrame:
    """A format without dates is hypothetical, and has none."""
    if rules.competition:
        is_named = matches["competition"].str.casefold() == rules.competition.casefold()
        if not is_named.any():
            known = matches["competition"].dropna().unique()
            raise FootballRankError(f"competition: {unknown('competition', rules.competition, known)}")
        matches = matches[is_named]
    if not rules.start or not rules.end:
        return matches.iloc[:0]
    return matches[matches["match_date"].between(pd.Timestamp(rules.start), pd.Timestamp(rules.end))]


def tournament_groups(rules: Format, matches: pd.DataFrame, resolve: Resolve) -> dict[str, list[str]]:
    if not rules.groups:
        return {}
    if listed := rules.groups.teams:
        return {name: resolve_all(f"groups.teams.{name}", listed[name], resolve) for name in sorted(listed)}
    drawn = {str(name): _teams(rows) for name, rows in matches.groupby("group_name")}
    if {name: len(teams) for name, teams in drawn.items()} != rules.groups.sizes:
        found = ", ".join(f"{name} of {len(teams)}" for name, teams in drawn.items()) or "none"
        raise FootballRankError(
            f"groups.count: expected {rules.groups.count} groups of {rules.groups.size} from {rules.start} to "
            f"{rules.end}, and the warehouse has {found}. Refresh the openfootball source, or list [groups.teams]."
        )
    return drawn


def season_on(matches: pd.DataFrame, when: date | None) -> int:
    """The season in progress, or between two the nearer. Without a day, the last that is listed."""
    dates = matches.groupby("season")["match_date"]
    if when is None:
        return int(matches["season"].max())
    days_away = np.maximum(dates.min() - pd.Timestamp(when), pd.Timestamp(when) - dates.max())
    return int(days_away.idxmin())


def season_teams(matches: pd.DataFrame, season: int) -> list[str]:
    regular = matches[matches["stage"] != Stage.PLAY_OFF]
    current = regular[regular["season"] == season]
    teams, before = _teams(current), _teams(regular[regular["season"] == season - 1])
    if not teams:
        raise FootballRankError(f"league.season: the warehouse has no matches of the season {season}.")
    if len(teams) > MAX_TEAMS:
        raise FootballRankError(f"The season {season} has {len(teams)} teams, and the limit is {MAX_TEAMS}.")
    if len(current) > _MAX_MATCHES:
        raise FootballRankError(f"The season {season} has {len(current):,} matches, and the limit is {_MAX_MATCHES:,}.")
    if len(teams) < len(before) and len(current) < len(teams):
        raise FootballRankError(
            f"Only {len(teams)} teams of the season {season} have a match so far. Try again after its second round."
        )
    return teams


def repeats_a_fixture(matches: pd.DataFrame) -> bool:
    """Whether any of these seasons cannot be a double round-robin."""
    return bool(matches[matches["stage"] != Stage.PLAY_OFF].duplicated(["season", "home_team", "away_team"]).any())


def _teams(matches: pd.DataFrame) -> list[str]:
    return np.unique(matches[["home_team", "away_team"]].to_numpy(str)).tolist()
