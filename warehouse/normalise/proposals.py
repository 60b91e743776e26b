"""Spellings that may be one team, on evidence too weak to act on."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from duckdb import DuckDBPyConnection

from footballrank.warehouse.normalise.identity import Spelling
from footballrank.warehouse.normalise.scopes import KEPT_POOL
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.normalise.spelling import are_alike, stem
from footballrank.warehouse.normalise.teams import Resolution
from footballrank.warehouse.parts import rewrite
from footballrank.warehouse.schema.teams import ALIAS_PROPOSALS

# More teams than this that share a word (`United`, `Real`) say nothing about each other.
_TELLING = 8


def propose(connection: DuckDBPyConnection, resolution: Resolution) -> None:
    found: dict[tuple[Spelling, Spelling], tuple[str, str, str, str]] = {}
    coinciding = (
        (doubt.one, doubt.other, str(doubt))
        for doubt in resolution.doubts
        if doubt.looks_alike or doubt.matches > doubt.chances / 2
    )
    for one, other, evidence in (*coinciding, *_alike(connection, resolution)):
        if resolution.identities.may_be_one(one, other):
            row = (min(other.uses)[0], other.name, resolution.names[one.leader], evidence)
            found.setdefault((one.leader, other.leader), row)
    temporary(connection, "proposed", "pool VARCHAR, name VARCHAR, team VARCHAR, evidence VARCHAR", found.values())
    rewrite(
        connection,
        ALIAS_PROPOSALS,
        "SELECT pool, name, team, min(evidence) AS evidence FROM proposed GROUP BY ALL",
        keep=KEPT_POOL,
    )


def _alike(connection: DuckDBPyConnection, resolution: Resolution) -> Iterator[tuple[Spelling, Spelling, str]]:
    """Names that look alike and are never used in the same season by one feed, the newer as the team to keep."""
    seasons: dict[int, set[tuple[int, int]]] = defaultdict(set)
    by_word: dict[tuple[str, str], dict[Spelling, Spelling]] = defaultdict(dict)
    used = """SELECT number, list(season)
        FROM (SELECT DISTINCT unnest([home, away]) AS number, season FROM named) GROUP BY number"""
    years = dict(connection.execute(used).fetchall())
    for spelling in resolution.identities.spellings:
        seasons[spelling.leader.number] |= {(spelling.feed, year) for year in years.get(spelling.number, ())}
        for word in stem(spelling.name):
            by_word[spelling.scope, word[:4]].setdefault(spelling.leader, spelling)
    for sharing in by_word.values():
        for pair in combinations(sharing.values(), 2) if len(sharing) <= _TELLING else ():
            one, other = sorted(pair, key=lambda s: (not s.nation, s.leader.feed, -s.last_used.toordinal()))
            if seasons[one.leader.number].isdisjoint(seasons[other.leader.number]) and are_alike(one.name, other.name):
                yield one, other, "the names look alike, and no source has both in one season"
