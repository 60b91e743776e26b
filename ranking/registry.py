"""The model families. A new one is a module in `models` and a line here."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from footballrank.ranking.history import Pool
    from footballrank.ranking.model import Model

# Each module defines `models(pool: Pool) -> dict[str, Model]`: its models that apply to the pool, by id.
FAMILIES = {
    "footballrank": "FootballRank, in all its variants",
    "alltime": "all-time PageRank over World Cup matches",
    "mds": "the MDS Matrix, Pyth and Composite ratings",
    "fifa": "FIFA's published ranking and its two formulas",
    "elo": "World Football Elo",
    "pi": "pi-ratings",
    "trueskill": "TrueSkill",
    "baselines": "points average, last meeting and base rates",
    "dynamic": "drifting attack and defence strengths",
    "dixon_coles": "time-weighted Dixon-Coles",
    "bookmaker": "the odds with the margin removed",
}


def family_module(family: str) -> str:
    return f"footballrank.ranking.models.{family}"


def family_models(family: str, pool: Pool) -> dict[str, Model]:
    return import_module(family_module(family)).models(pool)


def load_families() -> None:
    """Import every family, and let Numba load its own parts, which takes it longer than most sweeps."""
    for family in FAMILIES:
        import_module(family_module(family))
    import_module("numba.core.registry").cpu_target.target_context.refresh()


def built_in_models(pool: Pool) -> dict[str, Model]:
    return {name: model for family in FAMILIES for name, model in family_models(family, pool).items()}
