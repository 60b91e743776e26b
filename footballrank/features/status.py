"""How fresh each source is."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home

HEALTHY_STATES = ("ok", "off")


def status(home: Home) -> pd.DataFrame:
    """One row a source: its last success, newest result, failures and set-aside rows.

    `state` is `ok`, `off` (turned off, or never crawled), `failing` (its last crawl failed), `stale` (none has
    succeeded for `stale_after_days`) or `unpublished` (the archive has pages that the warehouse lacks).
    """
    from footballrank.pipelines.freshness import source_states

    with home.reading() as connection:
        return source_states(home, connection)
