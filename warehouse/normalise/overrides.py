"""The optional `overrides.toml` of a home: users' corrections, which outrank every source."""

import datetime
import re
from pathlib import Path
from typing import Annotated, Self

from duckdb import DuckDBPyConnection
from pydantic import AfterValidator, Field, StringConstraints, model_validator

from footballrank.common.documents import Section, read_toml, validated
from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.warehouse.load import replace
from footballrank.warehouse.normalise.reports import Pool, set_aside
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.normalise.teams import Resolution
from footballrank.warehouse.schema.results import OVERRIDES


def _checked_score(text: str) -> str:
    if not re.fullmatch("[0-9]{1,4}-[0-9]{1,4}", text):
        raise ValueError('write it like "2-1"')
    return text


_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Score = Annotated[str, AfterValidator(_checked_score)]
_CHANGES = ("score", "shootout", "new_date", "stadium", "city", "country", "neutral", "drop")


class MatchOverride(Section):
    date: datetime.date
    home: _Text
    away: _Text
    pool: _Text | None = None
    match_id: _Text | None = None
    score: _Score | None = None
    shootout: _Score | None = None
    new_date: datetime.date | None = None
    stadium: _Text | None = None
    city: _Text | None = None
    country: _Text | None = None
    neutral: bool | None = None
    drop: bool = False
    note: str | None = None

    @property
    def changes(self) -> dict[str, object]:
        return self.model_dump(include=set(_CHANGES), exclude_defaults=True)

    @model_validator(mode="after")
    def _is_meaningful(self) -> Self:
        if not self.changes:
            raise ValueError(f"it changes nothing; give one of {', '.join(_CHANGES)}")
        if self.shootout and len(set(_goals(self.shootout))) == 1:
            raise ValueError("a shoot-out cannot end level")
        return self


class Overrides(Section):
    match: list[MatchOverride] = Field(default_factory=list)
    names: dict[_Text, _Text] = Field(default_factory=dict)


def read_overrides(path: Path) -> Overrides:
    with naming(path):
        return validated(Overrides, read_toml(path) if path.exists() else {})


def _goals(score: str | None) -> tuple[int | None, ...]:
    return tuple(map(int, score.split("-"))) if score else (None, None)


def apply(connection: DuckDBPyConnection, overrides: Overrides, pools: dict[str, Pool], teams: Resolution) -> None:
    """Drops matches, fills `core.overrides`, and makes `overriding`, in which each entry is one more report."""
    finder = _Finder(connection, pools, teams)
    entries: dict[int, int] = {}
    reports = []
    listed: list[tuple[object, ...]] = []
    for number, entry in enumerate(overrides.match, 1):
        label = f"overrides.toml: match {number} ({entry.home} v {entry.away}, {entry.date})"
        match, match_id, home = finder.find(entry, label)
        if entries.setdefault(match, number) != number:
            raise FootballRankError(f"{label} corrects the same match as match {entries[match]}. Join the two.")
        venue = entry.stadium, entry.city, entry.country, entry.neutral
        reports.append((match, home, entry.drop, entry.new_date, *_goals(entry.score), *_goals(entry.shootout), *venue))
        subject = f"{entry.home} v {entry.away}, {entry.date}"
        listed += [(number, subject, match_id, name, str(value), entry.note) for name, value in entry.changes.items()]
    for number, (old, new) in enumerate(overrides.names.items(), len(overrides.match) + 1):
        listed.append((number, old, None, "name", new, None))
    temporary(
        connection,
        "overriding",
        """match BIGINT, home INTEGER, is_dropped BOOLEAN, match_date DATE, home_score INTEGER, away_score INTEGER,
        home_shootout INTEGER, away_shootout INTEGER, stadium VARCHAR, city VARCHAR, country VARCHAR,
        is_neutral BOOLEAN""",
        reports,
    )
    temporary(connection, "entries", ", ".join(f"{c.name} {c.type}" for c in OVERRIDES.columns), listed)
    replace(connection, OVERRIDES, "FROM entries")
    set_aside(
        connection,
        "links",
        """SELECT report, 'dropped in overrides.toml' AS reason
        FROM links JOIN overriding USING (match) WHERE is_dropped""",
    )
    connection.execute("DELETE FROM overriding WHERE is_dropped")


class _Finder:
    def __init__(self, connection: DuckDBPyConnection, pools: dict[str, Pool], teams: Resolution) -> None:
        self._connection = connection
        self._pools = pools
        self._teams = teams

    def find(self, entry: MatchOverride, label: str) -> tuple[int, str, int]:
        """The entry's match, its id, and the team that the entry names first."""
        if entry.pool and entry.pool not in self._pools:
            raise unknown(f"pool in {label}:", entry.pool, self._pools)
        homes, aways = (self._numbers(name, label) for name in (entry.home, entry.away))
        # The new date finds the match too, so that the entry outlives the same correction at the source.
        found = self._connection.execute(
            """SELECT match, match_id, if(home IN $homes, home, away), match_date, is_result FROM identified
            WHERE (home IN $homes AND away IN $aways OR home IN $aways AND away IN $homes)
                AND coalesce(pool = $pool, true) AND coalesce(match_id = $id, true)
            ORDER BY abs(match_date - $day), match_id""",
            {"homes": homes, "aways": aways, "pool": entry.pool, "id": entry.match_id, "day": entry.date},
        ).fetchall()
        exact = [row for row in found if row[3] == entry.date] or [row for row in found if row[3] == entry.new_date]
        if len(exact) > 1:
            ids = ", ".join(row[1] for row in exact)
            raise FootballRankError(f"{label} fits {len(exact)} matches. Add `match_id`, one of: {ids}.")
        if not exact:
            nearest = f" The nearest meeting is on {found[0][3]}." if found else ""
            raise FootballRankError(f"{label} fits no match.{nearest} Correct or remove the entry.")
        match, match_id, home, _, is_result = exact[0]
        if entry.shootout and not (entry.score or is_result):
            raise FootballRankError(f"{label} gives a shoot-out for a match that has no result. Add `score`.")
        return match, match_id, home

    def _numbers(self, name: str, label: str) -> list[int]:
        numbers = {leader.number for leader in self._teams.teams_called(name)}
        if not numbers:
            raise unknown(f"team in {label}:", name, self._teams.names.values())
        return sorted(numbers)
