"""Turning what people type into pools, teams, days and models."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.text import unaccented

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home
    from footballrank.ranking.history import Pool
    from footballrank.ranking.model import Model

DEFAULT_MODELS = ("dynamic", "elo")
"""The first that applies to a pool is its default."""

Patterns = str | Sequence[str] | None


@dataclass(frozen=True)
class StoredPool:
    name: str
    is_national: bool
    is_football: bool
    first_result: date
    last_result: date
    last_ranking: date

    @property
    def latest_day(self) -> date:
        """Today, or for a pool that ended over a year ago, the day of its last result."""
        return date.today() if self.last_result <= date.today() <= self.last_ranking else self.last_result

    def ranking_day(self, asked: date | str | None) -> date:
        day = self.latest_day if asked is None else as_date(asked)
        if not self.first_result <= day <= self.last_ranking:
            raise FootballRankError(
                f"{self.name} has rankings from {self.first_result} to {self.last_ranking}, not for {day}."
            )
        return day


@dataclass(frozen=True)
class StoredModel:
    name: str
    family: str
    series_id: int
    forecast_id: int
    tuned_from: date | None
    tuned_to: date | None
    reads_own_odds: bool


def as_date(day: date | str) -> date:
    try:
        return date.fromisoformat(str(day.date() if isinstance(day, datetime) else day))
    except ValueError:
        raise FootballRankError(f"{day!r} is not a day written as YYYY-MM-DD.") from None


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unaccented(name)))


def _bare(name: str) -> str:
    """Without initials such as FC."""
    return _plain(re.sub(r"\b[A-Z]{2,3}\b(?= )|(?<= )\b[A-Z]{2,3}$", "", name))


def find_pool(connection: DuckDBPyConnection, pool: str) -> StoredPool:
    rows = connection.execute(
        "SELECT pool, is_national, is_football, first_result, last_result, last_ranking FROM core.ranked_pools"
    ).fetchall()
    pools = {row[0]: StoredPool(*row) for row in rows}
    if pool not in pools and connection.execute("FROM core.pools WHERE pool = ?", [pool]).fetchall():
        raise FootballRankError(f"{pool} has no result between ranked teams yet. Import or refresh its results.")
    if not pools:
        raise FootballRankError("The warehouse has no ranked results yet. Run `footballrank refresh` or `import`.")
    return pools[pool_named(pool, pools)]


def pool_named(text: str, pools: Collection[str], kind: str = "pool") -> str:
    """In any case and spacing, as in `Premier League`."""
    found = text if text in pools else next((name for name in pools if _plain(name) == _plain(text)), None)
    if found is None:
        raise unknown(kind, text, pools)
    return found


def find_team(connection: DuckDBPyConnection, pool: str, name: str) -> tuple[int, str]:
    """A team's number in the pool's history, and its name. Any spelling, case or accent will do, or its code."""
    teams = connection.execute(
        """SELECT team_number, r.team, [team_id, t.fifa_code] || coalesce(list(n.name), [])
           FROM core.ranked_teams r JOIN core.teams t USING (team_id) LEFT JOIN core.team_names n USING (pool, team_id)
           WHERE pool = ? GROUP BY team_number, r.team, team_id, t.fifa_code ORDER BY team_number""",
        [pool],
    ).fetchall()
    wanted = _plain(name)
    # Each way of comparing, and whether it also applies to a team's other spellings.
    ways: list[tuple[Callable[[str], str], bool]] = [(str, False), (_plain, False), (_plain, True)]
    if not find_pool(connection, pool).is_national:
        # A nation's initials tell it from another, as in Korea DPR.
        ways.append((_bare, True))
    for key, takes_others in ways:
        found = [
            (number, team)
            for number, team, others in teams
            if key(name) in map(key, filter(None, others) if takes_others else [team])
        ]
        if key(name) and len(found) == 1:
            return found[0]
    stored = connection.execute(
        "SELECT name, team FROM core.team_names JOIN core.teams USING (team_id) WHERE pool = ? AND NOT is_ranked",
        [pool],
    ).fetchall()
    for spelling, team in stored:
        if _plain(spelling) == wanted:
            raise FootballRankError(f"{team} has never been a FIFA member, so its matches are stored but not ranked.")
    raise unknown(f"team in {pool}:", name, [team[1] for team in teams])


def find_models(connection: DuckDBPyConnection, pool: str, patterns: Patterns) -> list[StoredModel]:
    """The pool's models that match any pattern, or its default model if there is none."""
    rows = connection.execute(
        """SELECT model, family, series_id, forecast_id, tuned_from, tuned_to, reads_own_odds
           FROM models WHERE pool = ? ORDER BY model""",
        [pool],
    ).fetchall()
    models = {row[0]: StoredModel(*row) for row in rows}
    if not models:
        raise FootballRankError(f"No model has ranked {pool} yet. Run `footballrank refresh --offline`.")
    if not patterns:
        return [default_model(models)]
    return [models[name] for name in matching_names(patterns, models, f"model for {pool}:")]


def default_model(models: Mapping[str, StoredModel]) -> StoredModel:
    return models[next(name for name in (*DEFAULT_MODELS, *models) if name in models)]


def matching_names(patterns: str | Sequence[str], names: Collection[str], kind: str) -> list[str]:
    found = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matching = [name for name in names if name == pattern or fnmatchcase(name.lower(), pattern.lower())]
        if not matching:
            raise unknown(kind, pattern, names)
        found += matching
    return list(dict.fromkeys(found))


def instantiate(
    home: Home, pool: Pool, models: Sequence[StoredModel], changes: Mapping[str, Any] | None = None
) -> dict[str, Model]:
    """The models themselves, ready to run. Each change goes to those of them that have that parameter."""
    from footballrank.pipelines.variants import home_models
    from footballrank.ranking.parameters import parameters, share_out, with_parameters

    families = {family: home_models(home, family, pool) for family in {model.family for model in models}}
    if gone := [model.name for model in models if model.name not in families[model.family]]:
        raise FootballRankError(f"The model {gone[0]} is no longer declared. Run `footballrank refresh --offline`.")
    found = {model.name: families[model.family][model.name] for model in models}
    known = {name for model in found.values() for name in parameters(model)}
    changes = changes or {}
    for name in changes.keys() - known:
        raise unknown("parameter", name, known)
    own = share_out(changes, found)
    return {name: with_parameters(model, {key: changes[key] for key in own[name]}) for name, model in found.items()}
