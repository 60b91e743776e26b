"""A plain table of a squad: one row a player."""

import re
from collections import Counter
from pathlib import PurePath

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError
from footballrank.common.lineups import DEFENDER, GROUPS, ROLE_GROUPS, ROLES
from footballrank.spiders.lineups.ratings import RATING_KEYS, Ratings
from footballrank.spiders.tables import cells
from footballrank.spiders.tables.text_table import TextTable

NAME_KEYS = ("player", "playername", "name", "shortname", "longname")
ROLE_KEYS = ("role", "roles", "position", "positions", "playerpositions", "pos")
_TEAM_KEYS = ("team", "teamname", "club", "clubname")
_STARTER_KEYS = ("starter", "isstarter", "starting", "starts")
SQUAD_KEYS = frozenset({*NAME_KEYS, *ROLE_KEYS, *_TEAM_KEYS, *_STARTER_KEYS, *RATING_KEYS})

_FULL_BACKS = ("lb", "rb", "lwb", "rwb", "fullback", "wingback", "leftback", "rightback")
_ROLE_WORDS = (
    "gk g keeper goalie",
    "df d def defence defense cb lcb rcb sw centreback centerback " + " ".join(_FULL_BACKS),
    "mf m mid midfield cm cdm cam dm am lm rm lcm rcm ldm rdm lam ram",
    "fw f fwd att attack attacker striker winger st cf lw rw lf rf ls rs",
)
_ROLE_OF = {word: role for role, words in zip(ROLES, _ROLE_WORDS, strict=True) for word in (role, *words.split())}


def read_squad(table: TextTable, name: str) -> pd.DataFrame:
    """Without a column of teams, the file's name is the team's."""
    for what, keys in (("player", NAME_KEYS), ("role", ROLE_KEYS)):
        if not table.first_of(keys):
            raise FootballRankError(f"{name} has no column headed {what!r}. A squad has player, role and ratings.")
    players, positions, teams, starters = (
        list(table.column(table.first_of(keys)).map(cells.text))
        for keys in (NAME_KEYS, ROLE_KEYS, _TEAM_KEYS, _STARTER_KEYS)
    )
    if not any(teams):
        teams = [PurePath(name.removesuffix(".gz")).stem] * len(teams)
    ratings, roles = Ratings(table), [_roles(position) for position in positions]
    listed = Counter(zip(teams, players, strict=True))

    def problem(row: int) -> str | None:
        player, starter = players[row], starters[row]
        if not player:
            return "the player has no name"
        if not teams[row]:
            return f"{player} has no team"
        if listed[teams[row], player] > 1:
            return f"{player} is listed more than once"
        if not roles[row]:
            written = f"the unknown role {positions[row]!r}" if positions[row] else "no role"
            return f"{player} has {written}. The roles are {', '.join(ROLES)}"
        if starter and cells.flag(starter) is None:
            return f"{player} has {starter[:20]!r} for starter, which is neither yes nor no"
        needed = (group for role in roles[row] for group in ROLE_GROUPS[role])
        lacking = next((group for group in needed if np.isnan(ratings.groups[row, GROUPS.index(group)])), None)
        return lacking and f"{player} {ratings.fault(row, lacking)}"

    return pd.DataFrame(
        {
            "team": teams,
            "player": players,
            "roles": roles,
            "is_full_back": [_is_full_back(position) for position in positions],
            "is_starter": [bool(starter and cells.flag(starter)) for starter in starters],
            **dict(zip(GROUPS, ratings.groups.T, strict=True)),
            "problem": [problem(row) for row in range(len(players))],
        }
    )


def _words(position: str | None) -> list[str]:
    return re.findall(r"[^\s,/;|+]+", re.sub(r"[- ](?=back)", "", (position or "").lower()))


def _is_full_back(position: str | None) -> bool:
    in_defence = {word for word in _words(position) if _ROLE_OF.get(word) == ROLES[DEFENDER]}
    return bool(in_defence) and in_defence <= set(_FULL_BACKS)


def _roles(position: str | None) -> list[str]:
    """Empty unless every word is a role."""
    words = _words(position)
    return list(dict.fromkeys(_ROLE_OF[word] for word in words)) if _ROLE_OF.keys() >= set(words) else []
