"""The ranking of a day."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.pipelines.selection import Patterns, StoredModel, find_models, find_pool, instantiate
from footballrank.warehouse.schema.rankings import family_tables

if TYPE_CHECKING:
    import datetime

    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home


def rank(
    home: Home,
    date: datetime.date | str | None = None,
    *,
    pool: str = INTERNATIONAL,
    model: Patterns = None,
    top: int | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The ranking at the end of a day, by default the latest, in the columns of the `daily_rankings` view.

    `model` is an id, a pattern with `*`, or a list of those. `parameters` changes them and computes on demand.
    """
    import pandas as pd

    if top is not None and top < 1:
        raise FootballRankError(f"top must be 1 or more, not {top}.")
    with home.reading() as connection:
        stored = find_pool(connection, pool)
        day = stored.ranking_day(date)
        models = find_models(connection, stored.name, model)
        if parameters:
            tables = _computed(home, connection, stored.name, models, day, parameters)
        else:
            tables = {one.name: _stored(connection, stored.name, one, day) for one in models}
    if all(table.empty for table in tables.values()):
        raise FootballRankError(
            f"{models[0].name} ranks no team of {stored.name} on {day}. It may only forecast, or start later."
        )
    ranking = pd.concat(
        [table.sort_values(["rank", "team"]).iloc[:top].assign(model=name) for name, table in tables.items()],
        ignore_index=True,
    ).assign(pool=stored.name, ranking_date=pd.Timestamp(day))
    columns = ["pool", "model", "ranking_date", "team", "rank", "rating", "goals_for", "goals_against"]
    return ranking.reindex(columns=columns).dropna(axis="columns", how="all")


def _stored(connection: DuckDBPyConnection, pool: str, model: StoredModel, day: datetime.date) -> pd.DataFrame:
    return connection.execute(
        f"""SELECT team, rank, rating, goals_for, goals_against
            FROM {family_tables(model.family).ratings.name} JOIN core.ranked_teams USING (team_number)
            WHERE pool = ? AND series_id = ? AND ? BETWEEN valid_from AND valid_to AND rank IS NOT NULL""",
        [pool, model.series_id, day],
    ).df()


def _computed(
    home: Home,
    connection: DuckDBPyConnection,
    pool: str,
    models: list[StoredModel],
    day: datetime.date,
    parameters: Mapping[str, Any],
) -> dict[str, pd.DataFrame]:
    from footballrank.pipelines.histories import load_history
    from footballrank.ranking.engine import by_series
    from footballrank.ranking.history import to_day
    from footballrank.ranking.parallel import in_parallel
    from footballrank.ranking.standings import ranking_on

    history = load_history(connection, pool)
    changed = instantiate(home, history.pool, models, parameters)
    tables = dict(in_parallel(lambda series: (series, ranking_on(history, series, to_day(day))), by_series(changed)))
    return {name: tables[model.series()] for name, model in changed.items()}
