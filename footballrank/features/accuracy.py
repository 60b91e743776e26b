"""The leaderboard."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.vocabulary import INTERNATIONAL, CompetitionType
from footballrank.pipelines.selection import Patterns, StoredModel, as_date, find_models, find_pool, instantiate

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home
    from footballrank.ranking.model import Forecasts, Model

_GROUPINGS = {
    "season": "season::VARCHAR",
    "year": "year(match_date)::VARCHAR",
    "decade": "year(match_date) // 10 * 10 || 's'",
    "type": "competition_type",
    "tournament": "coalesce(competition, '')",
}
_GROUP_COLUMNS = {"type": "competition_type", "tournament": "competition"}


def accuracy(
    home: Home,
    *,
    pool: str = INTERNATIONAL,
    model: Patterns = None,
    start: date | str | None = None,
    end: date | str | None = None,
    competitive: bool = False,
    competition: str | None = None,
    shootouts: bool = False,
    by: str | None = None,
    metric: str = "rps",
    parameters: Mapping[str, Any] | None = None,
    own_models: Mapping[str, Model] | None = None,
) -> pd.DataFrame:
    """Accuracy, RPS, log loss and Brier score on the matches that all the selected models predicted, best first.

    `gap` is a model's `metric` less the leader's, with a paired 95% interval. `was_tuned` marks a model whose
    parameters were chosen on some of these matches. `competition` is a name or a type. `shootouts` scores a
    shoot-out for its winner. `by` is season, year, decade, type or tournament. `own_models` joins your own
    `Model` objects to the comparison. Models left out for their low coverage are in `attrs["left_out"]`.
    """
    import numpy as np
    import pandas as pd

    from footballrank.pipelines.contest import Contest
    from footballrank.ranking.leaderboard import NoCommonMatchesError

    if by is not None and by not in _GROUPINGS:
        raise unknown("grouping", by, _GROUPINGS)
    with home.reading() as connection:
        stored = find_pool(connection, pool)
        first, last = as_date(start or stored.first_result), as_date(end or stored.last_result)
        results = _results(connection, stored.name, first, last, by)
        is_scored = _chosen(results, competitive and stored.is_national, competition)
        if not is_scored.any():
            raise FootballRankError(f"{stored.name} has no such results from {first} to {last}.")
        models = find_models(connection, stored.name, model or "*")
        rows = range(results["match_number"].iloc[0], results["match_number"].iloc[-1] + 1)
        forecasts = _forecasts(home, connection, stored.name, models, rows, parameters, own_models or {})

    score, score_90 = (
        results[[f"home_{name}", f"away_{name}"]].to_numpy(float, na_value=np.nan) for name in ("score", "score_90")
    )
    winners = results["shootout_winner"].to_numpy() if shootouts else None
    contest = Contest(models, forecasts, results["day"].to_numpy(), score, score_90, winners)
    left_out = [] if model else contest.too_narrow(is_scored)
    contest = contest.without(left_out)

    boards = []
    for label in sorted(results.loc[is_scored, "label"].unique()) if by else ():
        with suppress(NoCommonMatchesError):
            board = contest.leaderboard(is_scored & (results["label"] == label).to_numpy(), metric)
            board.insert(1, _GROUP_COLUMNS.get(str(by), "period"), label)
            boards.append(board)
    # If no group has a common match, the whole has none, and its error names the narrowest models.
    table = pd.concat(boards, ignore_index=True) if boards else contest.leaderboard(is_scored, metric)
    if "period" not in table:
        table.insert(1, "period", f"{first}/{last}" if start or end else "all")
    table.insert(0, "pool", stored.name)
    table.attrs["left_out"] = left_out
    return table


def _results(connection: DuckDBPyConnection, pool: str, first: date, last: date, by: str | None) -> pd.DataFrame:
    return connection.execute(
        f"""SELECT match_number, match_date - DATE '1970-01-01' AS day, competition, competition_type,
                   home_score, away_score, home_score_90, away_score_90, {_GROUPINGS.get(by or "", "0")} AS label,
                   CASE shootout_winner WHEN 'home' THEN 1 WHEN 'away' THEN -1 ELSE 0 END AS shootout_winner
            FROM core.ranked_matches JOIN core.matches USING (pool, match_id)
            WHERE pool = ? AND match_date BETWEEN ? AND ? ORDER BY match_number""",
        [pool, first, last],
    ).df()


def _chosen(results: pd.DataFrame, is_competitive: bool, competition: str | None) -> Any:
    is_chosen = results["home_score"].notna()
    if is_competitive:
        is_chosen &= results["competition_type"].isin([kind.value for kind in CompetitionType if kind.is_competitive])
    if competition is not None and len(results):
        names = results[["competition", "competition_type"]].astype("str")
        is_named = names.apply(lambda column: column.str.casefold() == competition.casefold()).any(axis="columns")
        if not is_named.any():
            raise unknown("competition in that period:", competition, names.stack().dropna().unique())
        is_chosen &= is_named
    return is_chosen.to_numpy()


def _forecasts(
    home: Home,
    connection: DuckDBPyConnection,
    pool: str,
    models: list[StoredModel],
    rows: range,
    parameters: Mapping[str, Any] | None,
    own_models: Mapping[str, Model],
) -> dict[str, Forecasts]:
    from footballrank.pipelines.contest import stored_forecasts
    from footballrank.ranking.model import Forecasts

    computed = {}
    if parameters or own_models:
        from footballrank.pipelines.histories import load_history
        from footballrank.ranking.engine import forecast_all

        history = load_history(connection, pool)
        changed = {}
        if parameters:
            usual = instantiate(home, history.pool, models)
            changed = {n: m for n, m in instantiate(home, history.pool, models, parameters).items() if m != usual[n]}
        span = slice(rows.start, rows.stop)
        for name, one in forecast_all(history.take(slice(rows.stop)), changed | dict(own_models)).items():
            computed[name] = Forecasts(one.pick[span], one.probabilities[span])
    return stored_forecasts(connection, [one for one in models if one.name not in computed], rows) | computed
