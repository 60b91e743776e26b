"""How fresh each source is, for `status` and for the report."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from footballrank.pipelines.steps.raw import ALL_REPORTS, current_pages
from footballrank.spiders.registry import SOURCES

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

_CONTENTS = f"""
    FROM (
        SELECT source, count(*) AS rows, max(match_date) FILTER (home_score IS NOT NULL) AS newest_match
        FROM ({ALL_REPORTS}) ANTI JOIN core.set_aside USING (source, url, row_number) GROUP BY source
        UNION ALL SELECT 'fifa-ranking', count(*), max(release_date) FROM core.fifa_rankings HAVING count(*) > 0
    ) FULL JOIN (SELECT source, count(*) AS set_aside FROM core.set_aside GROUP BY source) USING (source)
"""


def source_states(home: Home, connection: DuckDBPyConnection) -> pd.DataFrame:
    config = home.config
    contents = connection.execute(_CONTENTS).df()
    published = dict(connection.execute("SELECT source, list(checksum) FROM raw.pages GROUP BY source").fetchall())
    rows = []
    for source in (*SOURCES, *sorted(published.keys() - SOURCES.keys())):
        attempts = home.journal.attempts(source)
        if {page.checksum for page in current_pages(home, source)} != set(published.get(source, ())):
            state = "unpublished"
        elif source not in SOURCES:
            state = "ok"
        elif source not in config.enabled_sources or not (attempts.last_attempt or source in published):
            state = "off"
        elif attempts.is_stale(config.stale_after_days):
            state = "stale"
        else:
            state = "failing" if attempts.error else "ok"
        rows.append((source, state, attempts.last_success, attempts.failures, attempts.error))
    table = pd.DataFrame(rows, columns=["source", "state", "last_success", "failures", "error"])
    table = table.merge(contents, on="source", how="left").fillna({"rows": 0, "set_aside": 0})
    columns = ["source", "state", "last_success", "newest_match", "rows", "set_aside", "failures", "error"]
    return table.astype({"rows": int, "set_aside": int})[columns]
