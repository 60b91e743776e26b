"""Scoring the stored forecasts that have changed. The totals of settled matches are kept as a bookmark."""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from footballrank.common.vocabulary import CompetitionType
from footballrank.home import Home
from footballrank.pipelines.bookmarks import Bookmarks
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.stored import read_forecasts
from footballrank.ranking.bookmark import State
from footballrank.ranking.history import History
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.scoring import METRICS, group_totals
from footballrank.warehouse.database import cursor_of
from footballrank.warehouse.load import append, drop_rows
from footballrank.warehouse.schema.rankings import ACCURACY, NOT_CURRENT

_FORECASTS_IN_MEMORY = 500_000
_ROLL_UP = """
    SELECT forecast_id, coalesce(season::VARCHAR, 'all') AS period, coalesce(kind, 'all') AS competition_type,
           sum(predicted) AS matches, sum(predicted) / sum(results) AS coverage,
           round(sum(accuracy) / nullif(matches, 0), 9) AS accuracy, round(sum(rps) / nullif(matches, 0), 9) AS rps,
           round(sum(log_loss) / nullif(matches, 0), 9) AS log_loss, round(sum(brier) / nullif(matches, 0), 9) AS brier,
           any_value(history_fingerprint) AS history_fingerprint
    FROM totals WHERE results > 0
    GROUP BY forecast_id, CUBE (season, kind) ORDER BY 1, 2, 3
"""
_KINDS = pa.array([kind.value for kind in CompetitionType])

_Wanted = list[tuple[str, int]]
"""Families and forecast ids."""


def store_scores(home: Home, connection: DuckDBPyConnection) -> None:
    changed = connection.execute(
        """SELECT pool, list(DISTINCT (family, forecast_id)),
                  bool_and(forecast_id IN (SELECT forecast_id FROM out.accuracy))
           FROM models ANTI JOIN out.accuracy USING (forecast_id, history_fingerprint) GROUP BY pool ORDER BY pool"""
    ).fetchall()
    drop_rows(connection, ACCURACY, NOT_CURRENT)
    for pool, wanted, were_scored in changed:
        bookmarks = Bookmarks(home, pool, may_take=were_scored, may_put=True)
        connection.register("totals", _totals(connection, load_history(connection, pool), sorted(wanted), bookmarks))
        append(connection, ACCURACY, _ROLL_UP)
        connection.unregister("totals")


def _totals(connection: DuckDBPyConnection, history: History, wanted: _Wanted, bookmarks: Bookmarks) -> pa.Table:
    """For each set of forecasts, by season and kind of competition: once for the settled matches, once for the rest."""
    count, ids = len(history.settled), [forecast_id for _, forecast_id in wanted]
    # A forecast id changes with the settled matches, and with the code that scores them.
    if not (settled := bookmarks.take("scores", repr(ids))):
        settled = _sum_up(connection, history, wanted, range(count))
        bookmarks.put("scores", repr(ids), settled)
    recent = _sum_up(connection, history, wanted, range(count, len(history)))
    groups, totals = (np.concatenate([settled[name], recent[name]]) for name in ("groups", "totals"))
    seasons, kinds = np.divmod(groups.repeat(len(ids)), len(_KINDS))
    return pa.table(
        {
            "forecast_id": np.tile(ids, len(groups)),
            "history_fingerprint": pa.repeat(history.fingerprint, len(seasons)),
            "season": seasons,
            "kind": _KINDS.take(kinds),
            **{name: totals[..., place].ravel() for place, name in enumerate(("results", "predicted", *METRICS))},
        }
    )


def _sum_up(connection: DuckDBPyConnection, history: History, wanted: _Wanted, rows: range) -> State:
    """`totals` has `group_totals` as groups by forecasts by sums."""
    matches = history.take(slice(rows.start, rows.stop))
    outcome = outcomes(matches.score)
    groups, group = np.unique(matches.season * len(_KINDS) + matches.competition_type, return_inverse=True)
    totals = np.empty((len(groups), len(wanted), 2 + len(METRICS)))
    at_once = max(1, _FORECASTS_IN_MEMORY // max(len(rows), 1))

    def sum_batch(start: int) -> None:
        batch = wanted[start : start + at_once]
        with cursor_of(connection) as cursor:
            read = read_forecasts(cursor, batch, rows)
        for place, (_, forecast_id) in enumerate(batch, start):
            totals[:, place] = group_totals(read[forecast_id], outcome, group, len(groups))

    list(in_parallel(sum_batch, range(0, len(wanted), at_once)))
    return {"groups": groups, "totals": totals}
