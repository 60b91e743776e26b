"""The models, with their parameters and sources."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.pipelines.selection import Patterns, find_pool, matching_names

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home


def models(home: Home, *, pool: str | None = None, model: Patterns = None) -> pd.DataFrame:
    """Every model of a pool, or of all pools. Before the first refresh, those of `international` and of one league."""
    listing = _stored(home, pool) if home.warehouse_path.exists() else _declared(home, pool)
    return listing[listing["model"].isin(matching_names(model or "*", listing["model"], "model"))].reset_index(
        drop=True
    )


def _stored(home: Home, pool: str | None) -> pd.DataFrame:
    with home.reading() as connection:
        return connection.execute(
            """SELECT pool, model, parameters, source, base, tuned_from, tuned_to FROM models
               WHERE pool = coalesce(?, pool) ORDER BY pool, model""",
            [None if pool is None else find_pool(connection, pool).name],
        ).df()


def _declared(home: Home, pool: str | None) -> pd.DataFrame:
    import pandas as pd

    from footballrank.pipelines.variants import home_models
    from footballrank.ranking.history import Pool
    from footballrank.ranking.parameters import parameters
    from footballrank.ranking.registry import FAMILIES

    rows = [
        (name, model_id, json.dumps(parameters(one), default=str), one.source)
        for name in ([pool] if pool else [INTERNATIONAL, "bundesliga"])
        for family in FAMILIES
        for model_id, one in home_models(home, family, Pool(name, is_national=name == INTERNATIONAL)).items()
    ]
    return pd.DataFrame(rows, columns=["pool", "model", "parameters", "source"])
