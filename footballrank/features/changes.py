"""What differs between the warehouse as two refreshes left it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError
from footballrank.pipelines.selection import Patterns, find_models, find_pool, matching_names

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_MOVES = """
    SELECT 'moved' AS change, pool, coalesce(new.ranking_date, old.ranking_date) AS date,
           coalesce(new.team, old.team) AS subject,
           format('rank {} -> {}', coalesce(old.rank::VARCHAR, 'none'),
                  coalesce(new.rank::VARCHAR, 'none')) AS detail,
           model, old.rank AS rank_before, new.rank AS rank_after,
           old.rating AS rating_before, new.rating AS rating_after
    FROM old_rankings old FULL JOIN new_rankings new USING (pool, model, team_id)
    WHERE pool || ' ' || model IN ? AND old.rank IS DISTINCT FROM new.rank
    ORDER BY pool, model, new.rank NULLS LAST, subject
"""
_TITLE = "concat_ws(' ', home_team, coalesce(home_score || '-' || away_score, 'v'), away_team)"
_DERIVED = {"home_id", "away_id", "latitude", "longitude", "host_method"}


def refreshes(home: Home) -> pd.DataFrame:
    """The refreshes that `changes` can compare, oldest first."""
    import pandas as pd

    return pd.DataFrame(map(vars, home.journal.refreshes()), columns=["number", "finished_at", "run_id", "edition"])


def changes(
    home: Home, before: int | None = None, after: int | None = None, *, pool: str | None = None, model: Patterns = None
) -> pd.DataFrame:
    """Matches `added`, `played`, `corrected` and `removed`, and teams `moved`, between two numbered refreshes.

    By default these are the last refresh and the one before. Moves compare the ranking of each pool on the day of
    its newest result, under its default model or `model`.
    """
    import duckdb
    import pandas as pd

    with home.reading() as connection:
        editions = {refresh.number: refresh.edition for refresh in home.journal.refreshes()}
        after = max(editions, default=1) if after is None else after
        before = after - 1 if before is None else before
        # Refresh 0 stands for the empty home.
        for number in (after, before or after):
            if number not in editions:
                raise FootballRankError(f"No refresh {number} is kept. `footballrank changes --list` shows which are.")
        ranked = [name for (name,) in connection.execute("SELECT DISTINCT pool FROM models").fetchall()]
        pools = ranked if pool is None else [find_pool(connection, pool).name]
        if model:
            listed = "SELECT DISTINCT model FROM models WHERE pool IN ?"
            known = [name for (name,) in connection.execute(listed, [pools]).fetchall()]
            wanted = [f"{name} {one}" for one in matching_names(model, known, "model") for name in pools]
        else:
            wanted = [f"{name} {find_models(connection, name, None)[0].name}" for name in pools]
        try:
            for age, number in (("new", after), ("old", before)):
                _view_edition(connection, home.journal.edition_folder(editions[number or after]), age, not number)
            moves = connection.execute(_MOVES, [["", *wanted]]).df()
            matches = _match_changes(connection)
        except duckdb.Error as error:
            raise FootballRankError(
                f"What refresh {before} or {after} left in {home.journal.folder} is missing or damaged. "
                "Restore it from a backup, or compare other refreshes."
            ) from error
    if pool is not None:
        matches = matches[matches["pool"] == pools[0]]
    return pd.concat([matches, moves], ignore_index=True)


def _view_edition(connection: DuckDBPyConnection, folder: Path, age: str, is_empty: bool) -> None:
    from footballrank.warehouse.database import quoted

    for name in ("matches", "rankings"):
        # DuckDB would take a folder named like `pool=x` for the value of a column.
        rows = f"FROM read_parquet({quoted(folder / f'{name}.parquet')}, hive_partitioning = false)"
        connection.execute(f"CREATE TEMP VIEW {age}_{name} AS {rows} WHERE NOT {is_empty}")


def _match_changes(connection: DuckDBPyConnection) -> pd.DataFrame:
    old, new = (connection.table(name).columns for name in ("old_matches", "new_matches"))
    differences = ", ".join(
        f"""if(old.{name} IS DISTINCT FROM new.{name},
               '{name} ' || coalesce(old.{name}::VARCHAR, 'none') || ' -> ' || coalesce(new.{name}::VARCHAR, 'none'),
               NULL)"""
        for name in new
        if name in old and name not in _DERIVED
    )
    return connection.execute(
        f"""SELECT CASE WHEN old.match_id IS NULL THEN 'added' WHEN new.match_id IS NULL THEN 'removed'
                        WHEN old.home_score IS NULL AND new.home_score IS NOT NULL THEN 'played'
                        ELSE 'corrected' END AS change,
                   coalesce(new.pool, old.pool) AS pool, coalesce(new.match_date, old.match_date) AS date,
                   coalesce(new.title, old.title) AS subject,
                   if(change = 'corrected', concat_ws('; ', {differences}), NULL) AS detail, match_id
            FROM (SELECT *, {_TITLE} AS title FROM old_matches) old
            FULL JOIN (SELECT *, {_TITLE} AS title FROM new_matches) new USING (match_id)
            WHERE detail IS DISTINCT FROM '' ORDER BY change, date DESC, subject"""
    ).df()
