"""Which tournaments and seasons are under way, and storing their odds. Only those whose inputs changed are rerun."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from footballrank.common.errors import FootballRankError
from footballrank.home import Home
from footballrank.pipelines.bookmarks import resuming
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.simulating import Situation, open_situation, play_out
from footballrank.pipelines.tournaments import BUILT_IN, Tournament, league_of, listed_formats, read_tournament
from footballrank.ranking.models import dynamic
from footballrank.ranking.simulation.method import Method
from footballrank.warehouse.load import replace
from footballrank.warehouse.schema.simulations import SIMULATED_TOURNAMENTS, SIMULATIONS

RUNS = 20_000
MODEL = "dynamic"

_IS_UNDER_WAY = """
    SELECT 1 FROM core.ranked_pools JOIN core.matches USING (pool)
    WHERE pool = $pool AND last_result <= $end AND competition = $competition AND match_date BETWEEN $start AND $end
    HAVING count(DISTINCT group_name) = $groups
"""


def store_simulations(home: Home, connection: DuckDBPyConnection) -> None:
    stored = dict(connection.execute("SELECT tournament, input_fingerprint FROM out.simulated_tournaments").fetchall())
    listed = listed_formats(home)
    readers = _candidates(connection) | {name: partial(read_tournament, path) for name, path in listed.items()}
    rows, frames = [], []
    for name in sorted(readers):
        row: dict[str, Any] = {"tournament": name}
        tournament = None
        try:
            tournament = readers[name]()
            situation = open_situation(connection, tournament)
            if not situation.state.matches_left and name not in listed:
                continue
            row |= _describe(connection, situation)
            if stored.get(name) == row["input_fingerprint"]:
                frames.append(connection.execute("FROM out.simulations WHERE tournament = ?", [name]).df())
            else:
                history = resuming(home, load_history(connection, situation.pool))
                model = dynamic.models(history.pool)[MODEL]
                frames.append(_as_rows(name, play_out(situation.state, history, model, Method(), RUNS, seed=0)))
        except FootballRankError as error:
            # An imported pool need not be a league at all.
            if tournament and tournament.is_assumed:
                continue
            row = {"tournament": name, "problem": str(error)}
        rows.append(row)
    replace(connection, SIMULATED_TOURNAMENTS, pd.DataFrame(rows))
    replace(connection, SIMULATIONS, pd.concat(frames) if frames else pd.DataFrame())


def _candidates(connection: DuckDBPyConnection) -> dict[str, Callable[[], Tournament]]:
    leagues = connection.execute("SELECT pool FROM core.ranked_pools WHERE is_football AND NOT is_national").fetchall()
    found: dict[str, Callable[[], Tournament]] = {pool: partial(league_of, pool) for (pool,) in leagues}
    for name, path in BUILT_IN.items():
        rules = read_tournament(path).rules
        where = rules.model_dump(include={"pool", "competition", "start", "end"})
        if rules.groups and connection.execute(_IS_UNDER_WAY, where | {"groups": rules.groups.count}).fetchall():
            found[name] = partial(read_tournament, path)
    return found


def _describe(connection: DuckDBPyConnection, situation: Situation) -> dict[str, Any]:
    state = situation.state
    history = connection.execute("SELECT input_fingerprint FROM core.ranked_pools WHERE pool = ?", [situation.pool])
    return {
        "title": situation.title,
        "pool": situation.pool,
        "is_league": state.rules.league is not None,
        "simulation_date": situation.when,
        "matches_left": state.matches_left,
        "model": MODEL,
        "runs": RUNS,
        "input_fingerprint": fingerprint(history.fetchall(), code_version(__name__), state.fingerprint),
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
