"""Listed matches with their forecasts."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from footballrank.pipelines.selection import (
    Patterns,
    StoredModel,
    as_date,
    find_models,
    find_pool,
    find_team,
    instantiate,
)

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

FORECAST_COLUMNS = ["pick", "p_home", "p_draw", "p_away", "home_goals", "away_goals", "spread"]
MATCH_COLUMNS = ["pool", "model", "match_date", "home_team", "away_team", "is_neutral"]


def fixtures(
    home: Home,
    team: str | None,
    date: datetime.date | str | None,
    pool: str,
    model: Patterns,
    parameters: Mapping[str, Any] | None,
) -> pd.DataFrame:
    """Those of a day, or all from today on."""
    import pandas as pd

    with home.reading() as connection:
        pool = find_pool(connection, pool).name
        models = find_models(connection, pool, model)
        when = "home_score IS NULL AND match_date >= $day" if date is None else "match_date = $day"
        matches = connection.execute(
            f"""SELECT pool, match_number, match_id, match_date, home_team, away_team, is_neutral, competition,
                       home_score, away_score
                FROM matches JOIN core.ranked_matches USING (pool, match_id)
                WHERE pool = $pool AND {when} AND coalesce($team IN (home_team, away_team), true)
                ORDER BY match_date, kickoff_utc, home_team""",
            {
                "pool": pool,
                "day": datetime.date.today() if date is None else as_date(date),
                "team": None if team is None else find_team(connection, pool, team)[1],
            },
        ).df()
        if parameters:
            forecasts = _computed(home, connection, pool, models, parameters, matches)
        else:
            forecasts = connection.execute(
                f"""FROM forecasts WHERE pool = ? AND model IN ({", ".join("?" * len(models))})
                    AND match_id IN (SELECT unnest(?::VARCHAR[]))""",
                [pool, *(one.name for one in models), list(matches["match_id"])],
            ).df()
    listed = matches.merge(pd.DataFrame({"model": [one.name for one in models]}), how="cross")
    listed = listed.merge(forecasts[["match_id", "model", *FORECAST_COLUMNS]], how="left")
    return listed[[*MATCH_COLUMNS, *FORECAST_COLUMNS, "home_score", "away_score", "competition", "match_id"]]


def _computed(
    home: Home,
    connection: DuckDBPyConnection,
    pool: str,
    models: list[StoredModel],
    parameters: Mapping[str, Any],
    matches: pd.DataFrame,
) -> pd.DataFrame:
    import pandas as pd

    from footballrank.pipelines.histories import load_history
    from footballrank.pipelines.pairings import forecast_frame
    from footballrank.ranking.engine import forecast_all

    history = load_history(connection, pool)
    return pd.concat(
        forecast_frame(forecasts, matches["match_number"].to_numpy()).assign(model=name, match_id=matches["match_id"])
        for name, forecasts in forecast_all(history, instantiate(home, history.pool, models, parameters)).items()
    )
