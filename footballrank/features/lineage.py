"""Where an asset, a column, a match or a ranking came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from footballrank.common.errors import unknown
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.pipelines.selection import Patterns, find_models, find_pool

if TYPE_CHECKING:
    import datetime

    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_VIEW_COLUMNS = {
    "home_team": ("home_id",),
    "away_team": ("away_id",),
    "team": ("team_id", "team_number"),
    "ranking_date": ("valid_from", "valid_to"),
    "p_draw": ("p_home", "p_away"),
}


def lineage(home: Home, subject: str | None = None) -> pd.DataFrame:
    """For an asset or column, what feeds it and what it feeds. For a `match_id`, each source's row and every decision.

    With no subject, all the assets.
    """
    from footballrank.pipelines.lineage import asset_parents, assets_named, column_parents

    if subject is None:
        return _with_facts(home, [("asset", name, 0) for name in asset_parents()]).drop(
            columns=["relation", "distance"]
        )
    if assets := assets_named(subject):
        return _with_facts(home, _relatives(assets, asset_parents()))
    table, _, column = subject.replace("/", ".").rpartition(".")
    candidates = (f"{a}.{name}" for a in assets_named(table) for name in (column, *_VIEW_COLUMNS.get(column, ())))
    if columns := [name for name in candidates if name in column_parents()]:
        return _with_facts(home, _relatives(columns, column_parents()))
    if home.warehouse_path.exists():
        with home.reading() as connection:
            if connection.execute("FROM core.match_reports WHERE match_id = ?", [subject]).fetchone():
                return _match_lineage(connection, subject)
    raise unknown("asset, column or match_id", subject, column_parents() if assets_named(table) else asset_parents())


def _relatives(names: list[str], parents: Mapping[str, Sequence[str]]) -> list[tuple[str, str, int]]:
    from footballrank.pipelines.lineage import reachable, reversed_edges

    return [
        *(("upstream", *found) for found in reversed(reachable(names, parents).items())),
        *(("itself", name, 0) for name in names),
        *(("downstream", *found) for found in reachable(names, reversed_edges(parents)).items()),
    ]


def _with_facts(home: Home, relatives: list[tuple[str, str, int]]) -> pd.DataFrame:
    import pandas as pd

    from footballrank.pipelines.graph import all_tables

    descriptions = {table.name: table.description for table in all_tables()}
    descriptions |= {f"{t.name}.{column.name}": column.description for t in all_tables() for column in t.columns}
    frame = pd.DataFrame(relatives, columns=["relation", "name", "distance"])
    if home.warehouse_path.exists():
        built = home.sql("SELECT name, row_count, computed_at FROM meta.tables").astype({"row_count": "Int64"})
        frame = frame.merge(built, on="name", how="left")
    return frame.assign(description=frame["name"].map(descriptions))


def _match_lineage(connection: DuckDBPyConnection, match_id: str) -> pd.DataFrame:
    from footballrank.pipelines.steps.raw import ALL_REPORTS

    described = """concat_ws(', ', match_date, home_team || ' ' || coalesce(home_score || '-' || away_score, 'v') || ' '
                             || away_team, 'shoot-out ' || home_shootout || '-' || away_shootout, status, competition,
                             city, country, if(is_neutral, 'neutral', NULL))"""
    return connection.execute(
        f"""
        WITH reports AS (
            FROM core.match_reports JOIN ({ALL_REPORTS}) USING (source, url, row_number) WHERE match_id = $1
        )
        SELECT aspect, source, detail, url, row_number, fetched_at, checksum FROM (
            SELECT 0 AS place, 'match' AS aspect, {described} AS detail FROM matches WHERE match_id = $1
            UNION ALL BY NAME
            SELECT precedence AS place, if(precedence = 1, 'leading report', 'further report') AS aspect, source,
                   {described} AS detail, url, row_number, fetched_at, checksum
            FROM reports LEFT JOIN raw.pages USING (source, url)
            UNION ALL BY NAME
            SELECT 1000 AS place, 'conflict' AS aspect, other_source AS source,
                   format('{{}} {{}} gave way to {{}} from {{}}', field, coalesce(other_value, 'unknown'),
                          coalesce(kept_value, 'unknown'), kept_source) AS detail
            FROM core.conflicts WHERE match_id = $1
            UNION ALL BY NAME
            SELECT 1001 AS place, 'override' AS aspect, 'overrides' AS source,
                   concat_ws(': ', 'entry ' || entry, field || ' = ' || value, note) AS detail
            FROM core.overrides
            WHERE match_id = $1 OR subject IN (SELECT unnest([home_team, away_team]) FROM reports)
            UNION ALL BY NAME
            SELECT 1002 AS place, 'name' AS aspect, n.source,
                   concat_ws(': ', name || ' is ' || team || ' (' || team_id || ')', method, evidence) AS detail
            FROM core.team_names n JOIN core.teams USING (team_id)
            SEMI JOIN reports r ON r.pool = n.pool AND name IN (r.home_team, r.away_team)
            UNION ALL BY NAME
            SELECT 1003 AS place, 'host' AS aspect, geocoder AS source,
                   concat(coalesce(team, 'Neutral ground'), ', by ', host_method, '. ',
                          if(is_disputed, 'The venue disagrees: ', ''), detection) AS detail
            FROM core.hosts LEFT JOIN core.teams ON team_id = host_id LEFT JOIN core.venues USING (venue_id)
            WHERE match_id = $1
        ) ORDER BY place, detail""",
        [match_id],
    ).df()


def ranking_lineage(
    home: Home, date: datetime.date | str | None = None, *, pool: str = INTERNATIONAL, model: Patterns = None
) -> pd.DataFrame:
    """What made a day's ranking: the model, its parameters and code version, the run, and the inputs' fingerprints."""
    import pandas as pd

    with home.reading() as connection:
        stored = find_pool(connection, pool)
        day = stored.ranking_day(date)
        facts = connection.execute(
            """SELECT model, pool, $2 AS ranking_date, source, base, parameters, code_version, run_id, computed_at,
                      input_fingerprint, series_id::VARCHAR AS series_id
               FROM models JOIN meta.computations USING (forecast_id) JOIN core.ranked_pools USING (pool)
               WHERE pool = $1 AND model IN $3 ORDER BY model""",
            [stored.name, day.isoformat(), [one.name for one in find_models(connection, stored.name, model)]],
        ).df()
        inputs = connection.execute(
            """SELECT 'input ' || source,
                      format('{} results from {} pages, last fetched {}, fingerprint {}', count(*), count(DISTINCT url),
                             max(fetched_at), left(sha256(string_agg(DISTINCT checksum ORDER BY checksum)), 16))
               FROM core.ranked_matches JOIN core.matches USING (pool, match_id)
               JOIN core.match_reports USING (match_id) JOIN raw.pages USING (source, url)
               WHERE pool = ? AND match_date <= ? AND home_score IS NOT NULL GROUP BY 1 ORDER BY 1""",
            [stored.name, day],
        ).fetchall()
    rows = [
        (one["model"], field, str(value))
        for one in facts.to_dict("records")
        for field, value in (*list(one.items())[1:], *inputs)
        if pd.notna(value)
    ]
    return pd.DataFrame(rows, columns=["model", "field", "value"])
