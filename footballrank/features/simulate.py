"""Playing out a tournament or a league season."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.common.files import user_path
from footballrank.pipelines.selection import Patterns, as_date, find_models, instantiate

if TYPE_CHECKING:
    import datetime

    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home
    from footballrank.pipelines.tournaments import Tournament

DEFAULT_RUNS = 100_000
MAX_RUNS = 100_000_000


def simulate(
    home: Home,
    tournament: str | os.PathLike[str],
    date: datetime.date | str | None = None,
    *,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    model: Patterns = None,
    pool: str | None = None,
    what_if: str | Sequence[str] = (),
    deductions: Mapping[str, int | str] | None = None,
    allocation: str | os.PathLike[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Each team's chance of each place and round, and of the title, in `p_` columns with their errors in `se_` ones.

    `tournament` is a built-in name such as `world-cup-2026`, a league's pool, or a format file. Results up to `date`
    stand, and the rest is played `runs` times. `what_if` fixes further results, such as `"Spain 2-1 Brazil"`.
    `deductions` takes points from teams, `allocation` is a CSV table for the best thirds, and `parameters` changes
    those of the model or of the simulator. Several models add a `model` column.
    """
    if not 1 <= runs <= MAX_RUNS:
        raise FootballRankError(f"runs must be from 1 to {MAX_RUNS:,}, not {runs:,}.")
    runs = int(runs)  # Notebooks write 1e6.
    if seed < 0:
        raise FootballRankError(f"seed must be 0 or more, not {seed}.")
    when = None if date is None else as_date(date)
    with home.reading() as connection:
        chosen = _amended(_find(home, connection, os.fspath(tournament)), pool, deductions or {}, allocation)

        import pandas as pd

        from footballrank.pipelines.bookmarks import resuming
        from footballrank.pipelines.histories import load_history
        from footballrank.pipelines.simulating import can_simulate, open_situation, play_out
        from footballrank.ranking.parameters import with_parameters
        from footballrank.ranking.simulation.method import Method

        situation = open_situation(connection, chosen, when, (what_if,) if isinstance(what_if, str) else tuple(what_if))
        stored = find_models(connection, situation.pool, model)
        history = resuming(home, load_history(connection, situation.pool))
    changes = dict(parameters or {})
    own = {name: changes.pop(name) for name in vars(Method()) if name in changes}
    method = with_parameters(Method(), own)
    known = {*vars(method), *(name for one in instantiate(home, history.pool, stored).values() for name in vars(one))}
    for name in changes.keys() - known:
        raise unknown("parameter", name, known)
    models = instantiate(home, history.pool, stored, changes)
    if not (usable := {name: one for name, one in models.items() if can_simulate(one)}):
        raise FootballRankError(
            f"{stored[0].name} forecasts no scores for unplayed pairings. Use dynamic, dixon-coles or elo."
        )
    frames = [
        play_out(situation.state, history, one, method, runs, seed).assign(**{"model": name} if len(models) > 1 else {})
        for name, one in usable.items()
    ]
    frame = pd.concat(frames, ignore_index=True)
    teams = situation.state.teams
    frame.attrs = {
        "title": situation.title,
        "date": situation.when.isoformat(),
        "models": list(usable),
        "matches_left": situation.state.matches_left,
        "if_they_meet": [
            f"{teams[result.home]} v {teams[result.away]}"
            for result in situation.state.tie_results
            if not result.is_real
        ],
    }
    return frame


def _find(home: Home, connection: DuckDBPyConnection, name: str) -> Tournament:
    from footballrank.pipelines.tournaments import BUILT_IN, league_of, listed_formats, read_tournament

    formats = BUILT_IN | listed_formats(home)
    if name.lower().endswith(".toml"):
        return read_tournament(user_path(name))
    if path := formats.get(name) or formats.get("-".join(name.lower().split())):
        return read_tournament(path)
    pools = [
        pool for (pool,) in connection.execute("SELECT pool FROM core.ranked_pools WHERE NOT is_national").fetchall()
    ]
    if name not in pools:
        raise unknown("tournament", name, {*formats, *pools})
    return league_of(name)


def _amended(
    tournament: Tournament,
    pool: str | None,
    deductions: Mapping[str, int | str],
    allocation: str | os.PathLike[str] | None,
) -> Tournament:
    from footballrank.pipelines.tournaments import read_allocation
    from footballrank.ranking.simulation.formats import parse_format

    rules = tournament.rules
    changes = {"pool": pool or rules.pool, "deductions": {**rules.deductions, **deductions}}
    tournament = replace(tournament, rules=parse_format(rules.model_dump() | changes))
    if allocation is None:
        return tournament
    with naming(allocation):
        return replace(tournament, allocation=read_allocation(user_path(allocation)))
