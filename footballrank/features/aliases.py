"""Which spellings were taken for one team, and which might be."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.home import Home
from footballrank.pipelines.selection import pool_named

if TYPE_CHECKING:
    import pandas as pd

_QUERY = """
FROM (
    SELECT pool, name, team, 'merged' AS status, source, method, evidence
    FROM core.team_names JOIN core.teams USING (team_id) WHERE name <> team AND NOT $proposed
    UNION ALL BY NAME
    SELECT *, 'proposed' AS status FROM core.alias_proposals
) WHERE coalesce(pool = $pool, true) ORDER BY status, pool, team, name"""


def aliases(home: Home, *, pool: str | None = None, proposed: bool = False) -> pd.DataFrame:
    """Each spelling that was `merged` into a team of another name, with the evidence, and then the `proposed` ones.

    A proposed spelling stays a team of its own until `[aliases]` in footballrank.toml maps its `name` to its `team`.
    With `proposed`, only those are listed.
    """
    with home.reading() as connection:
        if pool is not None:
            pool = pool_named(pool, [name for (name,) in connection.execute("SELECT pool FROM core.pools").fetchall()])
        return connection.execute(_QUERY, {"pool": pool, "proposed": proposed}).df()
