"""Which opponents and matches a team's FootballRank comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.vocabulary import INTERNATIONAL, THESIS_MODEL
from footballrank.pipelines.selection import find_models, find_pool, find_team, instantiate

if TYPE_CHECKING:
    import datetime

    import pandas as pd

    from footballrank.home import Home


def explain(
    home: Home,
    team: str,
    date: datetime.date | str | None = None,
    *,
    pool: str = INTERNATIONAL,
    model: str = THESIS_MODEL,
    by: str = "opponent",
) -> pd.DataFrame:
    """The parts of a team's FootballRank on a day, by `opponent` or by `match`. The shares add up to 1."""
    import pandas as pd

    from footballrank.pipelines.histories import load_history
    from footballrank.ranking.history import to_day
    from footballrank.ranking.models.footballrank import FootballRank
    from footballrank.ranking.pagerank.explain import explain as rating_parts

    if by not in ("opponent", "match"):
        raise unknown("grouping", by, ("opponent", "match"))
    with home.reading() as connection:
        stored = find_pool(connection, pool)
        day = stored.ranking_day(date)
        number, name = find_team(connection, stored.name, team)
        history = load_history(connection, stored.name)
        chosen, *others = instantiate(home, history.pool, find_models(connection, stored.name, model)).values()
        if others or not isinstance(chosen, FootballRank):
            raise FootballRankError(f"Ratings are explained for one FootballRank variant, such as {THESIS_MODEL}.")
        parts = rating_parts(chosen, history, to_day(day), number)
        if parts.empty:
            raise FootballRankError(f"{name} has no match in the window of {day}, and so no FootballRank.")
        if by == "opponent":
            totals = parts.groupby(["part", "opponent"], dropna=False, as_index=False).agg(
                matches=("row", "count"), rating=("rating", "sum"), share=("share", "sum")
            )
            return totals.sort_values("share", ascending=False, ignore_index=True)
        matches = connection.execute(
            """SELECT match_number AS row, match_id, match_date, home_team, away_team, home_score, away_score
               FROM core.ranked_matches JOIN matches USING (pool, match_id) WHERE pool = ? AND match_number IN ?""",
            [stored.name, [-1, *map(int, parts["row"].dropna())]],
        ).df()
    matches = matches.astype(dict.fromkeys(("row", "home_score", "away_score"), pd.Int64Dtype()))
    return parts.merge(matches, on="row", how="left").drop(columns="row")
