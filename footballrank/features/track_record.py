"""How the forecasts kept from before kick-off turned out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.pipelines.selection import (
    Patterns,
    find_pool,
    matching_names,
)

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home


def track_record(home: Home, *, pool: str = INTERNATIONAL, model: Patterns = None) -> pd.DataFrame:
    """How the forecasts kept from before kick-off have done, one row a model. `pending` matches await their result.

    Each match counts once, by the last forecast made before its day. The table `out.track_record` has them all.
    """
    with home.reading() as connection:
        name = find_pool(connection, pool).name
        record = connection.execute(
            """SELECT pool, model, min(made_at)::DATE AS kept_since, count(*) FILTER (is_scored) AS matches,
                      count(DISTINCT match_id) FILTER (outcome IS NULL) AS pending,
                      avg((pick IS NOT DISTINCT FROM outcome)::INTEGER) FILTER (is_scored) AS accuracy,
                      avg(rps) AS rps, avg(log_loss) AS log_loss, avg(brier) AS brier
               FROM out.track_record WHERE pool = ? GROUP BY ALL ORDER BY avg(rps), model""",
            [name],
        ).df()
    if model and len(record):
        return record[record["model"].isin(matching_names(model, list(record["model"]), "model in the track record:"))]
    return record
