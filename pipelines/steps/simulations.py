"""Playing out the tournaments and seasons that are under way."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError
from footballrank.pipelines.step import Check, Step
from footballrank.pipelines.steps.inputs import HISTORY_TABLES
from footballrank.pipelines.steps.rankings import FAMILY_TABLES
from footballrank.warehouse.schema.simulations import IDLE_TOURNAMENTS, SIMULATED_TOURNAMENTS, SIMULATIONS
from footballrank.warehouse.schema.teams import FIFA_RANKINGS, TEAM_NAMES, TEAMS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home


def _run(home: Home, connection: DuckDBPyConnection) -> None:
    from footballrank.pipelines.running_tournaments import store_simulations

    store_simulations(home, connection)


def _settings(home: Home) -> object:
    """What the listed format files say, with their allocation tables."""
    if not home.config.tournaments:
        return None
    from footballrank.pipelines.tournaments import listed_formats, read_tournament

    contents = []
    for path in listed_formats(home).values():
        try:
            contents.append(repr(read_tournament(path)))
        except FootballRankError as error:
            contents.append(str(error))
    return contents


STEPS = (
    Step(
        "simulate_tournaments",
        "outputs",
        writes=(SIMULATED_TOURNAMENTS, SIMULATIONS, IDLE_TOURNAMENTS),
        # It resumes from the bookmarks that `dynamic` leaves.
        reads=(*HISTORY_TABLES, TEAMS, TEAM_NAMES, FIFA_RANKINGS, FAMILY_TABLES["dynamic"].models),
        run=_run,
        settings=_settings,
        checks=(
            Check(
                "listed_formats_can_be_simulated",
                SIMULATED_TOURNAMENTS,
                "Every running tournament, and every format in footballrank.toml, could be played out",
                "SELECT tournament, problem FROM out.simulated_tournaments WHERE problem IS NOT NULL",
                is_blocking=False,
            ),
            Check(
                "each_place_is_filled_once",
                SIMULATIONS,
                "The chances of a title, and of each place in a league, sum to 1",
                """SELECT tournament, outcome, sum(probability) FROM out.simulations
                   WHERE regexp_full_match(outcome, 'champion|place_[0-9]+')
                   GROUP BY ALL HAVING abs(sum(probability) - 1) > 1e-9""",
            ),
        ),
    ),
)
