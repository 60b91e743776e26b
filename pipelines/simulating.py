"""From the warehouse to a simulation's table."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from footballrank.common.errors import FootballRankError, naming
from footballrank.pipelines.selection import find_pool, find_team
from footballrank.pipelines.tournaments import Tournament
from footballrank.ranking.history import History
from footballrank.ranking.model import GoalModel, Model
from footballrank.ranking.models.elo import Elo
from footballrank.ranking.simulation import draw
from footballrank.ranking.simulation.chances import goal_model_chances
from footballrank.ranking.simulation.elo_chances import elo_chances
from footballrank.ranking.simulation.engine import simulate
from footballrank.ranking.simulation.method import Method
from footballrank.ranking.simulation.opening import Records, open_state
from footballrank.ranking.simulation.state import State
from footballrank.ranking.simulation.summary import summarise

_MATCHES = """
    SELECT match_date, season, competition, stage, group_name,
           home.team AS home_team, away.team AS away_team, status,
           if(status IN ('finished', 'awarded'), COLUMNS('^(home|away)_score$'), NULL) AS '\\0',
           shootout_winner, is_neutral, COLUMNS('_odds$'), handicap, goal_line
    FROM core.matches JOIN core.teams home ON home.team_id = home_id JOIN core.teams away ON away.team_id = away_id
    WHERE pool = ? ORDER BY match_date, match_id
"""
_FIFA_RANKS = """
    SELECT team, rank FROM core.fifa_rankings JOIN core.teams USING (team_id)
    WHERE rank IS NOT NULL AND release_date = (SELECT max(release_date) FROM core.fifa_rankings WHERE release_date <= ?)
"""


@dataclass(frozen=True)
class Situation:
    """A tournament, or one season of a league, at the end of a day."""

    title: str
    pool: str
    when: date
    state: State


def open_situation(
    connection: DuckDBPyConnection, tournament: Tournament, when: date | None = None, what_if: tuple[str, ...] = ()
) -> Situation:
    """Without a day: the pool's newest result, and a league's latest season."""
    rules = tournament.rules
    with naming(tournament.name):
        pool = find_pool(connection, rules.pool)
        if not pool.is_football:
            raise FootballRankError(f"only association football is simulated, and {pool.name} is another sport.")
        if when and when < pool.first_result:
            raise FootballRankError(f"the results of {pool.name} start on {pool.first_result}. Choose a later --date.")
        matches = connection.execute(_MATCHES, [pool.name]).df()
        title = rules.title or tournament.name
        if rules.league:
            season = rules.league.season or draw.season_on(matches, when)
            rows = matches[matches["season"].between(season - 1, season)]
            is_irregular = tournament.is_assumed and draw.repeats_a_fixture(rows)
            changes = {"season": season, "listed_only": rules.league.listed_only or is_irregular}
            rules = rules.model_copy(update={"league": rules.league.in_season(season).model_copy(update=changes)})
            title += f" {season}/{(season + 1) % 100:02}" if _runs_through_winter(matches) else f" {season}"
        when = min(when or pool.last_result, pool.last_ranking)
        spelled = {*matches["home_team"].unique(), *matches["away_team"].unique()}
        records = Records(
            matches,
            lambda name: name if name in spelled else find_team(connection, pool.name, name)[1],
            dict(connection.execute(_FIFA_RANKS, [when]).fetchall()) if pool.is_national else {},
        )
        return Situation(title, pool.name, when, open_state(rules, records, when, what_if, tournament.allocation))


def _runs_through_winter(matches: pd.DataFrame) -> bool:
    return bool((matches["match_date"].dt.year > matches["season"]).mean() > 0.25)


def can_simulate(model: Model) -> bool:
    return isinstance(model, Elo | GoalModel) and not model.reads_own_odds


def play_out(state: State, history: History, model: Model, method: Method, runs: int, seed: int) -> pd.DataFrame:
    teams = pd.Index(history.teams.names).get_indexer(state.teams).astype(np.int32)
    if (teams < 0).any():
        raise FootballRankError(
            f"{state.teams[teams.argmin()]} is not ranked in {history.pool.name}: it has no rating."
        )
    if isinstance(model, Elo):
        chances = elo_chances(model, history, teams, state, method)
    else:
        assert isinstance(model, GoalModel)
        chances = goal_model_chances(model, history, teams, state, method)
    return summarise(state, simulate(state, chances, method, runs, seed))
