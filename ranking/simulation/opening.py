"""Working out where a competition stands on a day, from its format and its pool's matches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.common.vocabulary import Stage, Status
from footballrank.ranking.history import History, to_day
from footballrank.ranking.simulation import draw
from footballrank.ranking.simulation.allocation import allocate
from footballrank.ranking.simulation.bracket import Bracket, build_bracket
from footballrank.ranking.simulation.formats import Format
from footballrank.ranking.simulation.group_stage import settle
from footballrank.ranking.simulation.play import MAX_GOALS, OPEN
from footballrank.ranking.simulation.schedule import Match, complete, in_playing_order
from footballrank.ranking.simulation.standings import Bytes, Shorts
from footballrank.ranking.simulation.state import Fixtures, Quotes, Result, State
from footballrank.ranking.simulation.what_if import apply_what_ifs

ODDS_DAYS = 7
"""How far ahead a simulation of a past day reads the odds of each team's next match."""
_UNRANKED = 999
_CALLED_OFF = (Status.POSTPONED, Status.ABANDONED, Status.CANCELLED)


@dataclass(frozen=True)
class Records:
    """What the warehouse knows of a pool."""

    matches: pd.DataFrame
    """In the columns of the `matches` view, in date order. Only finished and awarded matches have a score."""
    resolve: draw.Resolve = str
    fifa_ranks: Mapping[str, int] = field(default_factory=dict)

    @property
    def newest_result(self) -> date:
        played = self.matches["match_date"][self.matches["home_score"].notna()]
        return played.max().date() if len(played) else date.min


def open_state(
    rules: Format,
    records: Records,
    when: date,
    what_if: Sequence[str] = (),
    allocation: Sequence[Sequence[str]] | None = None,
) -> State:
    """The competition at the end of `when`. A league's rules must name their season."""
    if rules.league:
        assert rules.league.season is not None
        groups = {"A": draw.season_teams(records.matches, rules.league.season)}
        rows = records.matches[records.matches["season"] == rules.league.season]
    else:
        rows = draw.tournament_matches(rules, records.matches)
        groups = draw.tournament_groups(rules, rows, records.resolve)
    bracket = build_bracket(rules, {name: len(teams) for name, teams in groups.items()})
    teams = [team for group in groups.values() for team in group]
    teams += draw.resolve_all("rounds", bracket.named_teams, records.resolve)
    if repeated := [team for team, count in Counter(teams).items() if count > 1]:
        raise FootballRankError(f"{'groups.teams' if groups else 'rounds'}: {repeated[0]} is listed twice.")

    def number_of(name: str) -> int:
        if (team := records.resolve(name)) not in teams:
            raise unknown("team in this competition:", name, teams)
        return teams.index(team)

    def hosts_among(key: str, names: Sequence[str]) -> set[int]:
        return {teams.index(team) for team in draw.resolve_all(key, names, records.resolve) if team in teams}

    rows = rows[rows["home_team"].isin(teams) & rows["away_team"].isin(teams) & ~rows["status"].isin(_CALLED_OFF)]
    is_present = when >= records.newest_result
    history = History.from_frame(rows.drop(columns="competition_type", errors="ignore"))
    is_play_off = (history.stage == Stage.PLAY_OFF.value) & bool(rules.league)
    listed, play_offs = (_matches(history.take(kept), teams, when, is_present) for kept in (~is_play_off, is_play_off))
    fixtures, others = _split(rules, bracket, listed, hosts_among("hosts", rules.hosts))
    played = [match for match in fixtures if match.score]
    remaining = [match for match in fixtures if not match.score]
    if rules.league:
        remaining = in_playing_order(remaining, range(len(teams)))
    # The pairings of the knock-out rounds are not known until the groups are complete.
    ties = others if bracket.ties and not remaining else []
    deciders = others + play_offs if rules.league and not remaining else []
    state = State(
        rules=rules,
        bracket=bracket,
        allocation=allocate(bracket, allocation),
        day=to_day(when),
        teams=teams,
        deductions=_deductions(rules, number_of, len(teams)),
        fifa_rank=np.array([records.fifa_ranks.get(team, _UNRANKED) for team in teams], np.int16),
        is_host=_tie_hosts(rules, bracket, hosts_among),
        played=_as_fixtures(played),
        remaining=_as_fixtures(remaining),
        tie_results=_results(ties),
        decider_results=_results(deciders),
        quotes=_quotes(remaining, ties, all(round_.legs == 2 for round_ in rules.rounds)),
    )
    if groups and ties:
        first_opponents = {
            a: b for match in reversed(ties) for a, b in ((match.home, match.away), (match.away, match.home))
        }
        state = replace(state, settled=settle(state, first_opponents))
    state = apply_what_ifs(state, what_if, number_of)
    if played and not rules.league and rules.end and rules.end < min(when, records.newest_result):
        _refuse_missing_matches(state)
    return state


def _refuse_missing_matches(state: State) -> None:
    """In a tournament that is over, a group match with no result is a slip in the format, not one left to play."""
    for home, away in state.remaining.pairs[state.remaining.scores[:, 0] == OPEN]:
        raise FootballRankError(
            f"it ended on {state.rules.end} with no result of {state.teams[home]} v {state.teams[away]}. "
            "Check `start`, `end` and `groups.teams`, or give the result with --what-if."
        )


def _matches(history: History, teams: list[str], when: date, is_present: bool) -> list[Match]:
    """Hides the scores after `when`, and the odds that could hold news of them."""
    numbers = pd.Index(teams).get_indexer(history.teams.names)
    prices = np.stack([history.odds, history.handicap, history.goal_line], axis=1)
    is_known = history.is_played & (history.day <= to_day(when))
    is_soon = (history.day <= to_day(when) + ODDS_DAYS) | is_present
    has_odds = np.isfinite(prices.sum(axis=2)).sum(axis=1) > 0
    matches = []
    waiting: set[int] = set()
    for row, (home, away) in enumerate(numbers[np.column_stack([history.home, history.away])].tolist()):
        match = Match(home, away, not history.is_neutral[row])
        if is_known[row]:
            scored, conceded = (min(int(goals), MAX_GOALS) for goals in history.score[row])
            match = replace(match, score=(scored, conceded), shootout_winner=int(history.shootout_winner[row]))
        else:
            if has_odds[row] and is_soon[row] and (is_present or not match.pair & waiting):
                match = replace(match, prices=prices[row])
            waiting |= match.pair
        matches.append(match)
    return matches


def _split(rules: Format, bracket: Bracket, listed: list[Match], hosts: set[int]) -> tuple[list[Match], list[Match]]:
    if rules.league and rules.league.listed_only:
        return listed, []
    legs = rules.round_robin.legs
    groups = [range(start, end) for start, end in pairwise(bracket.group_starts.tolist())]
    return complete(listed, groups, legs, None if rules.league or (legs > 1 and not hosts) else hosts)


def _as_fixtures(matches: list[Match]) -> Fixtures:
    return Fixtures(
        np.array([(match.home, match.away) for match in matches], np.int32).reshape(-1, 2),
        np.array([match.is_hosted for match in matches], np.int8),
        np.array([match.score or (OPEN, OPEN) for match in matches], np.int8).reshape(-1, 2),
    )


def _results(matches: list[Match]) -> list[Result]:
    return [Result(m.home, m.away, m.score, m.shootout_winner, is_real=True) for m in matches if m.score]


def _quotes(remaining: list[Match], ties: list[Match], has_two_legs: bool) -> Quotes:
    meetings = Counter(match.pair for match in ties)
    quoted = [(n, m) for n, m in (*enumerate(remaining), *((-1, match) for match in ties)) if m.prices is not None]
    fixtures = _as_fixtures([match for _, match in quoted])
    return Quotes(
        fixtures.pairs,
        fixtures.is_hosted.astype(bool),
        np.array([number for number, _ in quoted], np.int32),
        np.array([has_two_legs or meetings[match.pair] > 1 for _, match in quoted], bool),
        np.array([match.prices for _, match in quoted], np.float64).reshape(-1, 3, 3),
    )


def _deductions(rules: Format, number_of: Callable[[str], int], team_count: int) -> Shorts:
    deductions = np.zeros(team_count, np.int16)
    for name, points in rules.deductions.items():
        with naming(f"deductions.{name}"):
            deductions[number_of(name)] = points
    return deductions


def _tie_hosts(rules: Format, bracket: Bracket, hosts_among: Callable[[str, Sequence[str]], set[int]]) -> Bytes:
    is_host = np.zeros((len(bracket.ties), bracket.team_count), np.int8)
    for number, tie in enumerate(bracket.ties):
        if tie.round.legs == 1 and not tie.round.first_at_home:
            own = tie.round.hosts.get(tie.number)
            key = tie.key.replace(".matches.", ".hosts.")
            is_host[number, list(hosts_among(key, rules.hosts if own is None else [own]))] = 1
    return is_host
