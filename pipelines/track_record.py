"""Keeping the forecasts made before kick-off, which no later run could recompute, and scoring them."""

from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from footballrank.common.errors import FootballRankError, NewerFormatError
from footballrank.common.files import write_atomically
from footballrank.common.vocabulary import THESIS_MODEL
from footballrank.ranking.metrics import brier, log_loss, rps
from footballrank.ranking.model import Pick
from footballrank.warehouse.load import replace
from footballrank.warehouse.schema.predictions import KEPT_COLUMNS, OPEN_FORECASTS, TRACK_RECORD

FORMAT_VERSION = 1

_VERSION_KEY = b"footballrank_format"
# A match day is local, and begins first at UTC+14.
_LATEST_DATE = "({} + INTERVAL 14 HOUR)::DATE"

_FIXTURES = """
    SELECT m.* FROM core.matches m JOIN core.ranked_pools USING (pool) SEMI JOIN core.ranked_matches USING (match_id)
    WHERE home_score IS NULL AND match_date > last_result
"""
_OPEN = """
    WITH fixtures AS ({fixtures}), near AS (
        SELECT match_id FROM (SELECT *, unnest([home_id, away_id]) AS team_id FROM fixtures)
        QUALIFY rank() OVER (PARTITION BY pool, team_id ORDER BY match_date) <= 2
    )
    SELECT pool, model, match_id, match_date, home_id, away_id, pick, p_home, p_away, home_goals, away_goals,
           match_id IN (FROM near) AS is_near
    FROM fixtures JOIN (FROM forecasts WHERE model IN ({models})) USING (pool, match_id) ORDER BY ALL
"""
# Of the families whose variants have dotted ids, only the thesis's choice is kept.
_MAIN_MODELS = f"""
    SELECT DISTINCT model FROM models SEMI JOIN ({_FIXTURES}) USING (pool)
    WHERE '.' NOT IN model OR base NOT NULL OR model = '{THESIS_MODEL}'
"""

# A second run on the same inputs adds nothing, whenever it happens.
_NEW = f"""
    WITH latest AS (FROM kept QUALIFY made_at = max(made_at) OVER (PARTITION BY match_id, model))
    SELECT o.* EXCLUDE (is_near), $now::TIMESTAMP AS made_at
    FROM out.open_forecasts o LEFT JOIN latest k USING (match_id, model)
    WHERE o.match_date > {_LATEST_DATE.format("$now::TIMESTAMP")} AND (
        k.made_at IS NULL
        OR is_near AND k.made_at < $now
           AND (o.home_id, o.pick, o.p_home, o.p_away) IS DISTINCT FROM (k.home_id, k.pick, k.p_home, k.p_away)
    )
    ORDER BY ALL
"""

# The sides may have been swapped since, once the host was known, and the match may have been brought forward.
_WITH_RESULTS = f"""
    WITH joined AS (
        SELECT k.*, sign(home_score - away_score) * if(m.home_id = k.home_id, 1, -1) AS margin,
               margin NOT NULL AND {_LATEST_DATE.format("made_at")} < m.match_date AS is_in_time
        FROM kept k LEFT JOIN (FROM core.matches WHERE status IN ('finished', 'awarded')) m
        ON m.match_id = k.match_id AND list_sort([m.home_id, m.away_id]) = list_sort([k.home_id, k.away_id])
    )
    SELECT * EXCLUDE (margin, is_in_time), ['home', 'draw', 'away'][2 - margin] AS outcome,
           is_in_time AND made_at = max(made_at) FILTER (is_in_time) OVER (PARTITION BY match_id, model) AS is_scored
    FROM joined ORDER BY made_at, match_id, model
"""


def keep_forecasts(connection: DuckDBPyConnection, path: Path, now: datetime) -> None:
    """Add each fixture's first forecast, and any change to that of a near one. `now` is in UTC."""
    connection.execute(OPEN_FORECASTS.ddl)
    if models := [name for (name,) in connection.execute(_MAIN_MODELS).fetchall()]:
        # As a list of values, the models let the view skip the forecasts of all the others.
        query = _OPEN.format(fixtures=_FIXTURES, models=", ".join("?" * len(models)))
        connection.execute(f"INSERT INTO {OPEN_FORECASTS.name} BY NAME {query}", models)
    kept = _read(connection, path)
    connection.register("kept", kept)
    new = connection.sql(_NEW, params={"now": now}).to_arrow_table()
    connection.unregister("kept")
    if len(new):
        record = pa.concat_tables([kept, new]).replace_schema_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
        content = pa.BufferOutputStream()
        pq.write_table(record, content, compression="zstd")
        write_atomically(path, content.getvalue().to_pybytes())


def score_record(connection: DuckDBPyConnection, path: Path) -> None:
    connection.register("kept", _read(connection, path))
    record = connection.execute(_WITH_RESULTS).df()
    connection.unregister("kept")
    scored = record[record["is_scored"]]
    home, away = scored["p_home"].to_numpy(), scored["p_away"].to_numpy()
    probabilities = np.column_stack([home, 1 - home - away, away])
    outcome = pd.Index(Pick.labels()).get_indexer(scored["outcome"])
    scores = {
        score.__name__: pd.Series(score(probabilities, outcome), scored.index) for score in (rps, log_loss, brier)
    }
    replace(connection, TRACK_RECORD, record.assign(**scores))


def _read(connection: DuckDBPyConnection, path: Path) -> pa.Table:
    columns = ", ".join(f"NULL::{column.type} AS {column.name}" for column in KEPT_COLUMNS)
    empty = connection.sql(f"SELECT {columns} LIMIT 0").to_arrow_table()
    if not path.exists():
        return empty
    try:
        kept = pq.read_table(path)
        version = int((kept.schema.metadata or {})[_VERSION_KEY])
        if version > FORMAT_VERSION:
            raise NewerFormatError(path, version, FORMAT_VERSION)
        return kept.cast(empty.schema)
    except (OSError, ValueError, KeyError):
        raise FootballRankError(
            f"{path} is damaged. Restore it from a backup, or move it away to start a new track record."
        ) from None
