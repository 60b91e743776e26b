"""The rules of a competition, as a format file states them."""

# ruff: noqa: RUF012 (pydantic copies a default)

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from footballrank.common.documents import Section, validated
from footballrank.common.vocabulary import INTERNATIONAL

MAX_TEAMS = 64
MAX_GROUPS = 16

OverallRule = Literal[
    "points", "goal_difference", "goals", "away_goals", "wins", "away_wins", "fifa_ranking", "conduct", "lots"
]
HeadToHeadRule = Literal[
    "head_to_head",
    "head_to_head_points",
    "head_to_head_goal_difference",
    "head_to_head_goals",
    "head_to_head_away_goals",
]
GroupName = Annotated[str, StringConstraints(pattern="^[A-Z]$")]
MatchNumber = Annotated[str, StringConstraints(pattern="^[0-9]{1,4}$")]
Count = Annotated[int, Field(ge=0, le=MAX_TEAMS)]


class RoundRobin(Section):
    tie_breaks: list[Literal[OverallRule, HeadToHeadRule]] = Field(default=["goal_difference", "goals"], max_length=20)
    """What follows points. Lots come last in any case."""
    legs: int = Field(default=1, ge=1, le=4)
    win_points: int = Field(default=3, ge=2, le=3)


class Groups(RoundRobin):
    teams: dict[GroupName, Annotated[list[str], Field(min_length=2)]] = Field(default={}, max_length=MAX_GROUPS)
    count: int | None = Field(default=None, ge=1, le=MAX_GROUPS)
    size: int = Field(default=4, ge=2, le=MAX_TEAMS)
    """With `count`, the shape of a draw that the warehouse holds."""

    @model_validator(mode="after")
    def _has_a_draw(self) -> Self:
        if not self.teams and not self.count:
            raise ValueError("list the `teams` of each group, or give the `count` of groups in the warehouse")
        return self

    @property
    def sizes(self) -> dict[str, int]:
        listed = {name: len(teams) for name, teams in sorted(self.teams.items())}
        return listed or {chr(ord("A") + number): self.size for number in range(self.count or 0)}


class League(RoundRobin):
    legs: int = Field(default=2, ge=1, le=4)
    listed_only: bool = False
    """Whether the season is just the matches that the warehouse lists, and no round-robin."""
    season: int | None = None
    relegated: Count = 0
    relegation_play_offs: Count = 0
    deciders: list[Annotated[int, Field(ge=1, le=MAX_TEAMS)]] = []
    """Places that go to a play-off when the next team has as many points."""
    until: dict[int, dict[str, Any]] = {}
    """Going back in time, what was different up to and including the season that starts in a year."""

    def in_season(self, season: int) -> "League":
        rules = self.model_dump(exclude={"until"})
        for year in sorted(self.until, reverse=True):
            rules |= self.until[year] if season <= year else {}
        return validated(League, rules, "league", "until")


class BestThirds(Section):
    tie_breaks: list[OverallRule] = Field(default=["goal_difference", "goals"], max_length=20)
    allocation: str | None = None


class Round(Section):
    name: Annotated[str, StringConstraints(pattern="^[a-z][a-z0-9_]*$", max_length=40)]
    matches: dict[MatchNumber, str] = Field(min_length=1, max_length=MAX_TEAMS // 2)
    hosts: dict[MatchNumber, str] = {}
    """The one team that would be at home in a match, in place of the tournament's hosts."""
    legs: Literal[1, 2] = 1
    first_at_home: bool = False
    away_goals: bool = False
    extra_time: bool = True


class Format(Section):
    title: str | None = None
    pool: str = INTERNATIONAL
    competition: str | None = None
    start: date | None = None
    end: date | None = None
    hosts: list[str] = Field(default=[], max_length=MAX_TEAMS)
    deductions: dict[str, Annotated[int, Field(ge=-200, le=200)]] = {}
    league: League | None = None
    groups: Groups | None = None
    best_thirds: BestThirds = BestThirds()
    rounds: list[Round] = Field(default=[], max_length=16)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.league is None) != bool(self.groups or self.rounds):
            raise ValueError("give either [league], or [groups] and [[rounds]]")
        if (self.start is None) != (self.end is None) or (self.start and self.end and self.end < self.start):
            raise ValueError("`start` and `end` go together, in that order")
        if self.groups and not self.groups.teams and not self.start:
            raise ValueError("`start` and `end` are needed to find the draw in the warehouse")
        return self

    @property
    def round_robin(self) -> RoundRobin:
        return self.league or self.groups or RoundRobin()


def parse_format(document: Mapping[str, Any]) -> Format:
    """Check a parsed TOML file. An error starts with the key at fault."""
    parsed = validated(Format, document)
    if parsed.league:
        for year in parsed.league.until:
            parsed.league.in_season(year)
    return parsed
