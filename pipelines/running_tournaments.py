"""Which tournaments and seasons are under way, and storing their odds. Only those whose inputs changed are rerun."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from footballrank.common.errors import FootballRankError
from footballrank.home import Home
from footballrank.pipelines.bookmarks import resuming
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.selection import pool_named
from footballrank.pipelines.simulating import Situation, open_situation, play_out
from footballrank.pipelines.tournaments import BUILT_IN, Tournament, league_of, listed_formats, read_tournament
from footballrank.ranking.models import dynamic
from footballrank.ranking.simulation.method import Method
from footballrank.warehouse.load import replace
from footballrank.warehouse.schema.simulations import IDLE_TOURNAMENTS, SIMULATED_TOURNAMENTS, SIMULATIONS

RUNS = 20_000
MODEL = "dynamic"

_IS_UNDER_WAY = """
    SELECT 1 FROM core.ranked_pools JOIN core.matches USING (pool)
    WHERE pool = $pool AND last_result <= $end AND competition = $competition AND match_date BETWEEN $start AND $end
    HAVING count(DISTINCT group_name) = $groups AND count(home_score) FILTER (stage = 'final') = 0
"""
# By pool, all that `open_situation` and the model read.
_INPUTS = """
    SELECT pool, [input_fingerprint, matches, names, if(is_national, ranks, NULL)] FROM core.ranked_pools
    JOIN (SELECT pool, sum(hash(m))::VARCHAR AS matches FROM core.matches m GROUP BY pool) USING (pool)
    LEFT JOIN (SELECT pool, sum(hash(name, t))::VARCHAR AS names
               FROM core.team_names JOIN core.teams t USING (team_id) GROUP BY pool) USING (pool),
    (SELECT sum(hash(release_date, team_id, rank))::VARCHAR AS ranks FROM core.fifa_rankings)
"""


def store_simulations(home: Home, connection: DuckDBPyConnection) -> None:
    stored = {
        row["input_fingerprint"]: row
        for row in connection.table(SIMULATED_TOURNAMENTS.name).to_arrow_table().to_pylist()
    }
    was_idle = {
        version for (version,) in connection.execute("SELECT input_fingerprint FROM out.idle_tournaments").fetchall()
    }
    inputs, listed = dict(connection.execute(_INPUTS).fetchall()), listed_formats(home)
    readers = _candidates(connection) | {name: partial(read_tournament, path) for name, path in listed.items()}
    rows, idle, frames = [], [], []
    for name in sorted(readers):
        try:
            tournament = readers[name]()
            pool = pool_named(tournament.rules.pool, inputs)
            version = fingerprint(tournament, name in listed, inputs[pool], code_version(__name__))
            row = {"tournament": name, "input_fingerprint": version}
            if version in stored:
                rows.append(stored[version])
                frames.append(connection.execute("FROM out.simulations WHERE tournament = ?", [name]).df())
            elif version not in was_idle and (found := _simulate(home, connection, tournament, name in listed)):
                rows.append(row | _describe(found[0]))
                frames.append(_as_rows(name, found[1]))
            else:
                idle.append(row)
        except FootballRankError as error:
            rows.append({"tournament": name, "problem": str(error)})
    replace(connection, SIMULATED_TOURNAMENTS, pd.DataFrame(rows))
    replace(connection, IDLE_TOURNAMENTS, pd.DataFrame(idle))
    replace(connection, SIMULATIONS, pd.concat(frames) if frames else pd.DataFrame())


def _simulate(
    home: Home, connection: DuckDBPyConnection, tournament: Tournament, is_listed: bool
) -> tuple[Situation, pd.DataFrame] | None:
    # An imported pool need not be a league at all.
    with suppress(*([FootballRankError] if tournament.is_assumed else [])):
        situation = open_situation(connection, tournament)
        if situation.state.matches_left or is_listed:
            history = resuming(home, load_history(connection, situation.pool))
            model = dynamic.models(history.pool)[MODEL]
            return situation, play_out(situation.state, history, model, Method(), RUNS, seed=0)
    return None


def _candidates(connection: DuckDBPyConnection) -> dict[str, Callable[[], Tournament]]:
    leagues = connection.execute("SELECT pool FROM core.ranked_pools WHERE is_football AND NOT is_national").fetchall()
    found: dict[str, Callable[[], Tournament]] = {pool: partial(league_of, pool) for (pool,) in leagues}
    for name, path in BUILT_IN.items():
        rules = read_tournament(path).rules
        where = rules.model_dump(include={"pool", "competition", "start", "end"})
        if rules.groups and connection.execute(_IS_UNDER_WAY, where | {"groups": rules.groups.count}).fetchall():
            found[name] = partial(read_tournament, path)
    return found


def _describe(situation: Situation) -> dict[str, Any]:
    state = situation.state
    return {
        "title": situation.title,
        "pool": situation.pool,
        "is_league": state.rules.league is not None,
        "simulation_date": situation.when,
        "matches_left": state.matches_left,
        "model": MODEL,
        "runs": RUNS,
    }


def _as_rows(name: str, summary: pd.DataFrame) -> pd.DataFrame:
    teams = summary.rename(columns={"group": "group_name"}).filter(SIMULATIONS.column_names)
    teams = teams.assign(tournament=name, team_order=summary.index + 1)
    outcomes = [column.removeprefix("p_") for column in summary.filter(regex="^p_")]
    return pd.concat(
        teams.assign(
            outcome=outcome,
            outcome_order=order,
            probability=summary[f"p_{outcome}"],
            standard_error=summary[f"se_{outcome}"],
        )
        for order, outcome in enumerate(outcomes, 1)
    )
