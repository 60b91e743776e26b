"""Telling files of players and line-ups by their headings, and reading them."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass

import pandas as pd

from footballrank.common.errors import FootballRankError
from footballrank.common.lineups import PAPER_POOL, Kind
from footballrank.common.page import Page
from footballrank.spiders.lineups import soccer_database
from footballrank.spiders.lineups.ratings import RATING_KEYS
from footballrank.spiders.lineups.sqlite_file import database_in, read_database
from footballrank.spiders.lineups.squads import NAME_KEYS, ROLE_KEYS, SQUAD_KEYS, read_squad
from footballrank.spiders.tables.formats import unpacked
from footballrank.spiders.tables.text_table import TextTable, header_key, open_table

_WANTED = soccer_database.DATABASE_KEYS | SQUAD_KEYS


def _read_unused(table: TextTable, name: str) -> pd.DataFrame:
    return pd.DataFrame({"problem": ["the line-up model does not use this table"] * len(table.lines)})


_READERS: dict[Kind, Callable[[TextTable, str], pd.DataFrame]] = {
    Kind.MATCHES: soccer_database.read_matches,
    Kind.PLAYERS: soccer_database.read_players,
    Kind.RATINGS: soccer_database.read_ratings,
    Kind.TEAMS: soccer_database.read_teams,
    Kind.SQUAD: read_squad,
    Kind.UNUSED: _read_unused,
}


@dataclass(frozen=True)
class Part:
    kind: Kind
    rows: pd.DataFrame
    """In the columns of its `raw` table. An unusable row stays, with its `problem`."""


def _kind(keys: Set[str]) -> Kind | None:
    names_teams = not keys.isdisjoint({"hometeam", "hometeamname"})
    if "id" in keys and (keys & {"homeplayer1", "gkgokh"} or ("hometeamapiid" in keys and not names_teams)):
        return Kind.MATCHES
    if keys >= {"playerapiid", "date"} and keys & RATING_KEYS:
        return Kind.RATINGS
    if keys & set(NAME_KEYS) and keys & {*ROLE_KEYS, *RATING_KEYS} and not names_teams:
        return Kind.SQUAD
    if keys >= {"playerapiid", "playername"}:
        return Kind.PLAYERS
    if keys >= {"teamapiid", "teamlongname"}:
        return Kind.TEAMS
    # The database's Team_Attributes, Country and League, and the event lists of its supplement.
    is_sibling = keys & {"buildupplayspeed", "eventincidenttypefk"} or keys - {"countryid"} == {"id", "name"}
    return Kind.UNUSED if is_sibling else None


def _part(kind: Kind, table: TextTable, name: str, pool: str | None, part: str = "") -> Part:
    rows = _READERS[kind](table, name).assign(part=part, row_number=table.lines)
    if kind is Kind.MATCHES:
        by_id = ("league-" + rows["league_id"].astype("string")).astype(object)
        rows["pool"] = rows["pool"].fillna(pool or by_id).fillna(PAPER_POOL)
    return Part(kind, rows)


def read_parts(
    body: bytes, name: str, pool: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> list[Part]:
    """The tables of such a file, and none of any other. `pool` is for matches of no known league."""
    body = unpacked(body, name)
    if database := database_in(body, name):
        parts = []
        for title, table in read_database(database, name, _WANTED):
            kind = _kind(set(map(header_key, table.header)))
            parts.append(_part(kind if kind and kind is not Kind.SQUAD else Kind.UNUSED, table, name, pool, title))
        if all(part.kind is Kind.UNUSED for part in parts):
            raise FootballRankError(f"{name} is not the European Soccer Database. Export its results as CSV.")
        return parts
    try:
        unread = open_table(body, name, _WANTED, sheet=sheet, encoding=encoding)
    except FootballRankError:
        return []  # Reading it for results says what is wrong.
    kind = _kind({header_key(heading) for heading in unread.header} - {""})
    return [_part(kind, unread.read(_WANTED), name, pool)] if kind else []


def read_squad_file(body: bytes, name: str) -> pd.DataFrame:
    table = open_table(body, name, SQUAD_KEYS).read(SQUAD_KEYS)
    return _part(Kind.SQUAD, table, name, None).rows


def read_page(page: Page) -> list[Part]:
    return read_parts(page.read(), page.context["path"], **page.context["options"])


def extract(pages: Sequence[Page]) -> Iterator[Part]:
    for page in pages:
        for part in read_page(page):
            dated = {"rating_date": page.fetched_at[:10]} if part.kind is Kind.SQUAD else {}
            yield Part(part.kind, part.rows.assign(url=page.url, **dated))
