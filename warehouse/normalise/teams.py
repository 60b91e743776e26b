"""Decides which spellings are one team, and gives each team its id and name."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from duckdb import DuckDBPyConnection

from footballrank.warehouse.nations import Nation
from footballrank.warehouse.normalise.corrections import Correction, correct, find
from footballrank.warehouse.normalise.evidence import Candidate, tie_by_fixtures
from footballrank.warehouse.normalise.identity import Identities, Spelling
from footballrank.warehouse.normalise.reports import Pool
from footballrank.warehouse.normalise.scopes import KEPT_POOL, KEPT_TEAM
from footballrank.warehouse.normalise.scratch import temporary
from footballrank.warehouse.normalise.spelling import fold, stem, words
from footballrank.warehouse.normalise.spellings import RANKING_SOURCE, collect, recognise
from footballrank.warehouse.normalise.succession import tie_by_succession
from footballrank.warehouse.parts import rewrite
from footballrank.warehouse.schema.teams import TEAM_NAMES, TEAMS

_FACTS = ("id", "fifa_code", "confederation", "dissolved_on")


@dataclass(frozen=True)
class Resolution:
    identities: Identities
    names: dict[Spelling, str]
    """The name shown, by a team's leading spelling."""
    doubts: list[Candidate]
    scopes: dict[str, Pool]

    def teams_called(self, name: str) -> set[Spelling]:
        """The leading spelling of every team that is spelled or shown so, in any scope."""
        spelled = find(name, self._namesakes, self.scopes).values()
        return {*(s.leader for spellings in spelled for s in spellings), *self._shown.get(fold(name), ())}

    @cached_property
    def _namesakes(self) -> dict[tuple[str, str], list[Spelling]]:
        return self.identities.namesakes()

    @cached_property
    def _shown(self) -> dict[str, list[Spelling]]:
        shown = defaultdict(list)
        for leader, name in self.names.items():
            shown[fold(name)].append(leader)
        return shown


def resolve(connection: DuckDBPyConnection, pools: dict[str, Pool], corrections: list[Correction]) -> Resolution:
    """Makes `spelled`, which has the team of each spelling, and `renamed`, the spellings that overrides change."""
    identities = collect(connection, pools)
    scopes = {pool.scope: pool for pool in pools.values()}
    corrected = correct(identities, scopes, corrections)
    doubts = tie_by_fixtures(connection, identities)
    for first, *others in identities.namesakes().values():
        for other in others:
            # Otherwise the fixtures have shown that the first feed calls this team something else.
            if all(spelling.feed != first.feed for spelling in other.team):
                identities.unite(first, other)
    tie_by_succession(connection, identities)

    names: dict[Spelling, str] = {}
    taken: set[str] = set()
    rows = []
    for team in identities.teams():
        leader, pool = team[0], scopes[team[0].scope]
        correction = max((corrected[s] for s in team if s in corrected), key=lambda c: c.is_override, default=None)
        names[leader], nation, category = _describe(team, pool, correction)
        team_id = _free_id(leader, f"{nation.id} {category}" if nation else leader.name, taken)
        is_member = bool(nation and nation.fifa_code) or any(s.source == RANKING_SOURCE for s in team)
        is_ranked = is_member or not pool.ranks_members_only
        facts = [*(getattr(nation, name, None) for name in _FACTS), _successor_id(team_id, leader.scope, nation)]
        rows += [(s.number, leader.number, team_id, names[leader], pool.is_national, is_ranked, *facts) for s in team]
    temporary(
        connection,
        "spelled",
        """number INTEGER, team_number INTEGER, team_id VARCHAR, team VARCHAR, is_national BOOLEAN, is_ranked BOOLEAN,
        nation_id VARCHAR, fifa_code VARCHAR, confederation VARCHAR, dissolved_on DATE, successor VARCHAR""",
        rows,
    )
    temporary(
        connection,
        "renamed",
        "number INTEGER, old_name VARCHAR, new_name VARCHAR",
        [(s.number, c.spelling, c.team) for s, c in corrected.items() if c.is_override],
    )
    return Resolution(identities, names, doubts, scopes)


def _describe(team: list[Spelling], pool: Pool, correction: Correction | None) -> tuple[str, Nation | None, str]:
    """The name to show, the nation and the age group."""
    nation, category = next(((s.nation, s.category) for s in team if s.nation), (None, ""))
    if correction:
        _, meant, its_category = recognise(correction.team, pool)
        if meant:
            nation, category = meant, its_category
        if correction.is_override or not meant:
            return " ".join(correction.team.split()), nation, category
    # In rugby, Ireland is not the Republic of Ireland.
    if nation and pool.is_football:
        return f"{nation.name} {category}".strip(), nation, category
    latest = max((s for s in team if s.feed == team[0].feed), key=lambda spelling: spelling.last_used)
    return " ".join(latest.name.split()), nation, category


def _free_id(leader: Spelling, name: str, taken: set[str]) -> str:
    """A league's club goes by its telling words, so that its id seldom depends on which source names it first."""
    whole = words(name)
    short = stem(name) if leader.scope.endswith("/") else whole
    digest = hashlib.sha256(leader.key.encode()).hexdigest()[:8]
    options = (
        leader.scope + "-".join(parts)
        for parts in (short, whole, [*whole, digest], [digest, str(leader.feed)])
        if parts
    )
    team_id = next(option for option in options if option not in taken)
    taken.add(team_id)
    return team_id


def _successor_id(team_id: str, scope: str, nation: Nation | None) -> str | None:
    if not (nation and nation.successor_id):
        return None
    return scope + team_id.removeprefix(scope).replace(nation.id, nation.successor_id)


def publish(connection: DuckDBPyConnection, resolution: Resolution) -> None:
    """Fills `core.teams` and `core.team_names` with the teams that have a match or a FIFA rank."""
    rewrite(
        connection,
        TEAMS,
        f"""WITH used AS (
            SELECT unnest([home_id, away_id]) AS team_id FROM core.results WHERE NOT {KEPT_POOL}
            UNION SELECT team_id FROM named_releases JOIN spelled USING (number)
        ), listed AS (
            SELECT number, arg_max(code, release_date) AS fifa_code,
                arg_max(confederation, release_date) AS confederation, max(release_date) AS latest
            FROM named_releases GROUP BY number
        )
        SELECT team_id, team, is_national, is_ranked, nation_id, dissolved_on,
            coalesce(any_value(spelled.fifa_code), arg_max(listed.fifa_code, (latest, number))) AS fifa_code,
            coalesce(any_value(spelled.confederation), arg_max(listed.confederation, (latest, number)))
                AS confederation,
            (FROM used WHERE used.team_id = successor) AS successor_id
        FROM spelled SEMI JOIN used USING (team_id) LEFT JOIN listed USING (number)
        GROUP BY team_id, team, is_national, is_ranked, nation_id, dissolved_on, successor""",
        keep=KEPT_TEAM,
    )
    temporary(
        connection,
        "uses",
        "pool VARCHAR, name VARCHAR, number INTEGER, source VARCHAR, method VARCHAR, evidence VARCHAR",
        [(*use, s.number, s.source, s.method, s.evidence) for s in resolution.identities.spellings for use in s.uses],
    )
    rewrite(
        connection,
        TEAM_NAMES,
        """SELECT pool, name, team_id, source, method, evidence
        FROM uses JOIN spelled USING (number) SEMI JOIN core.teams USING (team_id)
        QUALIFY number = min(number) OVER (PARTITION BY pool, name)""",
        keep=KEPT_POOL,
    )
