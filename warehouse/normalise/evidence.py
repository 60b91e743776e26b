"""Ties the spellings of two feeds together where the feeds report the same matches.

Two reports *coincide* if they are at most a day apart and their scores do not differ. Coinciding reports vote for
pairs of spellings, season by season, and each spelling's best partner is *likely*. A match *confirms* a pair only if
its other side is a likely pair too, which chance almost never arranges. Each tie helps to make the next, so this
repeats until nothing changes.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from footballrank.common.leagues import LEAGUES
from footballrank.warehouse.normalise.identity import Identities, Spelling
from footballrank.warehouse.normalise.scopes import IMPORTS
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.normalise.spelling import are_alike, stem

_ENOUGH_RESULTS = 3

_PAIRS = """
SELECT a.pool, a.report AS a, b.report AS b, a.feed AS a_feed, b.feed AS b_feed, a.season AS a_season,
    b.season AS b_season, a.home AS a_home, a.away AS a_away, b.home AS b_home, b.away AS b_away,
    a.home_score + b.home_score IS NOT NULL AS has_scores,
    shift = 0 AND NOT a.is_crowded AND NOT b.is_crowded AS is_same_day
FROM keyed AS a JOIN {later} AS b ON a.pool = b.pool AND a.match_date = b.day AND a.feed < b.feed AND {condition}
WHERE coalesce(a.home_score = b.home_score AND a.away_score = b.away_score, true)"""

# Comparing all of a day's matches with each other is costly, so it is left to those that are spelled differently.
_COINCIDING = f"""
CREATE TEMP TABLE spans AS
SELECT pool, feed, season, min(match_date) - 1 AS first_day, max(match_date) + 1 AS last_day FROM named GROUP BY ALL;

CREATE TEMP TABLE coinciding AS
WITH keyed AS (
    SELECT named.*, (h.key, a.key) AS keys FROM named JOIN known h ON h.number = home JOIN known a ON a.number = away
), later AS (
    SELECT *, match_date + shift AS day FROM keyed, unnest([-1, 0, 1]) AS shifts(shift)
    WHERE feed > (SELECT min(feed) FROM spans WHERE spans.pool = keyed.pool)
), alike AS MATERIALIZED ({_PAIRS.format(later="later", condition="a.keys = b.keys")})
FROM alike UNION ALL {_PAIRS.format(later="(FROM later ANTI JOIN alike ON report = alike.b)", condition="true")}"""

_SETTLE = """
CREATE OR REPLACE TEMP TABLE judged AS
SELECT coinciding.*, ah.team = bh.team OR ah.key = bh.key AS is_same_home,
    aa.team = ba.team OR aa.key = ba.key AS is_same_away
FROM coinciding JOIN known ah ON ah.number = a_home JOIN known bh ON bh.number = b_home
JOIN known aa ON aa.number = a_away JOIN known ba ON ba.number = b_away;

CREATE OR REPLACE TEMP TABLE settled AS FROM judged WHERE is_same_home AND is_same_away;

DELETE FROM judged
WHERE (a, b_feed) IN (SELECT (a, b_feed) FROM settled) OR (b, a_feed) IN (SELECT (b, a_feed) FROM settled);

CREATE OR REPLACE TEMP TABLE coinciding AS SELECT * EXCLUDE (is_same_home, is_same_away) FROM judged;

SELECT a_home, b_home FROM settled UNION SELECT a_away, b_away FROM settled"""

_CANDIDATES = """
WITH votes AS MATERIALIZED (
    SELECT pool, a_feed, b_feed, a_season, b_season, a, b, has_scores, is_same_day,
        unnest([a_home, a_away]) AS one, unnest([b_home, b_away]) AS other,
        unnest([a_away, a_home]) AS one_opponent, unnest([b_away, b_home]) AS other_opponent,
        unnest([is_same_home, is_same_away]) AS is_same, unnest([is_same_away, is_same_home]) AS is_anchored
    FROM judged
), tallies AS (
    SELECT pool, a_feed, b_feed, a_season, b_season, one, other,
        sum(1000 * is_same::INT + 10 * is_anchored::INT + has_scores::INT) AS weight
    FROM votes GROUP BY ALL
), likely AS MATERIALIZED (
    SELECT tallies.*, weight + jaro_winkler_similarity(x.stem, y.stem) AS merit
    FROM tallies JOIN known x ON x.number = one JOIN known y ON y.number = other
    QUALIFY merit = max(merit) OVER (PARTITION BY pool, a_season, b_feed, one)
        OR merit = max(merit) OVER (PARTITION BY pool, b_season, a_feed, other)
), supporting AS (
    FROM votes SEMI JOIN likely USING (pool, a_season, b_season, one, other)
    SEMI JOIN (SELECT pool, a_season, b_season, one AS one_opponent, other AS other_opponent FROM likely)
        USING (pool, a_season, b_season, one_opponent, other_opponent)
    WHERE NOT is_same
    -- A report counts once, however many it coincides with.
    QUALIFY b = first(b) OVER (PARTITION BY one, other, a ORDER BY is_same_day DESC, b)
        AND a = first(a) OVER (PARTITION BY one, other, b ORDER BY is_same_day DESC, a)
), confirmed AS MATERIALIZED (
    SELECT pool, a_feed, b_feed, a_season, b_season, one, other, count(*) AS matches, count_if(has_scores) AS results,
        count_if(is_anchored) AS anchored, count_if(is_anchored AND has_scores AND is_same_day) AS exact,
        min([one_opponent, other_opponent]) AS opponents
    FROM supporting GROUP BY ALL
), appearances AS MATERIALIZED (
    SELECT pool, season, number, list(match_date) AS days
    FROM (SELECT pool, season, match_date, unnest([home, away]) AS number FROM named)
    WHERE number IN (SELECT unnest([one, other]) FROM confirmed) GROUP BY ALL
)
SELECT c.pool, one, other, opponents, matches, results, anchored, exact,
    least(len([d FOR d IN x.days IF d BETWEEN b.first_day AND b.last_day]),
          len([d FOR d IN y.days IF d BETWEEN a.first_day AND a.last_day])) AS chances
FROM confirmed AS c
JOIN appearances x ON (x.pool, x.season, x.number) = (c.pool, a_season, one)
JOIN appearances y ON (y.pool, y.season, y.number) = (c.pool, b_season, other)
JOIN spans a ON (a.pool, a.season, a.feed) = (c.pool, a_season, a_feed)
JOIN spans b ON (b.pool, b.season, b.feed) = (c.pool, b_season, b_feed)
ORDER BY results DESC, matches DESC, one, other, c.pool, a_season, b_season"""


@dataclass(frozen=True)
class Candidate:
    """What speaks for two spellings being one team, in one season."""

    pool: str
    one: Spelling
    other: Spelling
    opponents: tuple[Spelling, Spelling]
    """Their opponents in one of the matches."""
    matches: int
    results: int
    """Those of the matches that have the same score in both feeds. The rest lack one."""
    anchored: int
    """Those against an opponent known to be the same."""
    exact: int
    """The anchored results on the very same day, if teams played only once on it."""
    chances: int
    """The matches that both feeds would report if they were one team."""

    @property
    def looks_alike(self) -> bool:
        return are_alike(self.one.name, self.other.name)

    @property
    def is_safe(self) -> bool:
        if self.matches <= self.chances / 2:
            return False
        # A file that gives two clubs one name (both are "Ajaccio") must not merge what the sources keep apart.
        if self.other.source == IMPORTS and all(side.leader.source != IMPORTS for side in (self.one, self.other)):
            return False
        if self.results >= _ENOUGH_RESULTS or self.exact or self.anchored > 1:
            return True
        # Every feed of a built-in league is known to report the same competition.
        has_alike_opponent = self.pool in LEAGUES and are_alike(*(spelling.name for spelling in self.opponents))
        return self.looks_alike and bool(self.anchored or has_alike_opponent)

    def __str__(self) -> str:
        return (
            f"{self.matches} of {self.chances} matches in a season coincide with those of {self.one.name} "
            f"in {self.one.source}, {self.results} with the score"
        )


def tie_by_fixtures(connection: DuckDBPyConnection, identities: Identities) -> list[Candidate]:
    """Reads `named`. Returns the candidates that were too weak to act on."""
    spellings = identities.spellings
    _tell_teams(connection, spellings)
    connection.execute(_COINCIDING)
    while True:
        teams_before = len(identities.teams())
        for one, other in connection.execute(_SETTLE).fetchall():
            identities.unite(spellings[one], spellings[other])
        candidates = [
            Candidate(pool, spellings[one], spellings[other], (spellings[x], spellings[y]), *counts)
            for pool, one, other, (x, y), *counts in connection.execute(_CANDIDATES).fetchall()
        ]
        for candidate in sorted(candidates, key=lambda candidate: candidate.other.source == IMPORTS):
            if identities.may_be_one(candidate.one, candidate.other) and candidate.is_safe:
                identities.unite(candidate.one, candidate.other)
                candidate.other.method, candidate.other.evidence = "same fixtures", str(candidate)
        # Only after a round that ties nothing can the further rounds of another scope make no difference to this one.
        if len(identities.teams()) == teams_before:
            return candidates
        _tell_teams(connection, spellings)


def _tell_teams(connection: DuckDBPyConnection, spellings: list[Spelling]) -> None:
    keys = {spelling.key: spelling.number for spelling in spellings}
    temporary(
        connection,
        "known",
        "number INTEGER, team INTEGER, key INTEGER, stem VARCHAR",
        [(s.number, s.leader.number, keys[s.key], " ".join(stem(s.name))) for s in spellings],
    )
