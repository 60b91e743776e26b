"""Each paper's published figures beside ours."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from footballrank.common.errors import unknown
from footballrank.ranking.papers.paper import KNOWN_BY, LINEUP_PAPER, PAPERS

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home
    from footballrank.ranking.history import History
    from footballrank.ranking.papers.yeung import Study


def reproduce(home: Home, paper: str | None = None) -> pd.DataFrame:
    """Recompute the tables of one paper, or of all, from the matches in the warehouse.

    One row a figure: `paper`, `table`, `item`, `published`, `ours` and `difference` (ours less theirs). Where matches
    are missing, `lacks` holds the command that brings them. Shares run from 0 to 1.
    """
    if paper is not None and paper.lower() not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    import pandas as pd

    histories = cache(lambda pool: _history(home, pool))
    rows = [
        {"paper": name, **vars(figure)}
        for name in ([paper.lower()] if paper else PAPERS)
        for figure in import_module(f"footballrank.ranking.papers.{name}").figures(
            _study(home) if name == LINEUP_PAPER else histories
        )
    ]
    frame = pd.DataFrame(rows).astype({"published": float, "ours": float})
    frame.insert(frame.shape[1] - 1, "difference", frame["ours"] - frame["published"])
    return frame


def _study(home: Home) -> Study:
    from footballrank.pipelines.lineup_study import load_study
    from footballrank.pipelines.steps.lineup_files import has_lineups
    from footballrank.ranking.papers.yeung import Study

    if not (home.warehouse_path.exists() and has_lineups(home)):
        return Study()
    with home.reading() as connection:
        return load_study(connection)


def _history(home: Home, pool: str) -> History | None:
    from footballrank.pipelines.histories import load_history

    if not home.warehouse_path.exists():
        return None
    with home.reading() as connection:
        found = connection.execute(
            """SELECT pool FROM core.ranked_teams WHERE pool = $pool OR team = $team
               GROUP BY pool ORDER BY pool = $pool DESC, count(*) DESC, pool""",
            {"pool": pool, "team": KNOWN_BY.get(pool)},
        ).fetchone()
        return load_history(connection, found[0]) if found else None
