"""A sweep's rankings and forecasts as the rows of a family's tables."""

import numpy as np
import pyarrow as pa

from footballrank.ranking.model import Forecasts, Pick
from footballrank.ranking.standings import UNRANKED, Spans

PROBABILITY_DECIMALS = 5
GOAL_DECIMALS = 4
# With this many spans a team, rows pack a tenth smaller by team than by day.
_LONG_SERIES = 15_000


def rating_rows(series_id: int, spans: Spans, settled_day: int, team_count: int) -> tuple[pa.Table, pa.Table]:
    """Those before the settled day, and the rest."""
    rows = pa.table(
        {
            "team_number": spans.team,
            "valid_from": pa.array(spans.first_day, pa.date32()),
            "valid_to": pa.array(spans.last_day, pa.date32()),
            "rank": pa.array(spans.rank, mask=spans.rank == UNRANKED),
            **spans.values,
        }
    )
    count = int(np.searchsorted(spans.first_day, np.int32(settled_day)))
    # The recent rows are kept for longer, and as a slice they would hold on to all the others.
    settled, recent = rows[:count], rows.take(np.arange(count, len(rows)))
    if count > _LONG_SERIES * team_count:
        settled = settled.take(np.argsort(spans.team[:count].astype(np.uint16), kind="stable"))
    return _with_id(settled, series_id), _with_id(recent, series_id)


def _with_id(rows: pa.Table, series_id: int) -> pa.Table:
    return rows.append_column("series_id", pa.repeat(series_id, len(rows)))


def forecast_rows(forecast_id: int, forecasts: Forecasts, matches: slice) -> pa.Table:
    is_given = (forecasts.pick[matches] != Pick.NONE) | ~np.isnan(forecasts.probabilities[matches, Pick.HOME])
    rows = matches.start + np.flatnonzero(is_given)
    pick = forecasts.pick[rows].astype(np.int8)
    numbers = {
        "p_home": forecasts.probabilities[rows, Pick.HOME].round(PROBABILITY_DECIMALS),
        "p_away": forecasts.probabilities[rows, Pick.AWAY].round(PROBABILITY_DECIMALS),
    }
    if forecasts.expected_goals is not None:
        numbers["home_goals"], numbers["away_goals"] = forecasts.expected_goals[rows].round(GOAL_DECIMALS).T
    if forecasts.spread is not None:
        numbers["spread"] = forecasts.spread[rows].round(GOAL_DECIMALS)
    return pa.table(
        {
            "forecast_id": np.full(len(rows), forecast_id),
            "match_number": rows.astype(np.int32),
            "pick": pa.array(pick, mask=pick == Pick.NONE),
            **{name: pa.array(values, from_pandas=True) for name, values in numbers.items()},
        }
    )
