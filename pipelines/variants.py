"""The models of a home: the built-in ones, and the variants that its footballrank.toml declares."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.common.vocabulary import INTERNATIONAL

if TYPE_CHECKING:
    from footballrank.home import Home
    from footballrank.ranking.history import Pool
    from footballrank.ranking.model import Model


@dataclass(frozen=True)
class Variant:
    name: str
    base: str
    changes: dict[str, Any]


def declared_variants(home: Home, family: str) -> list[Variant]:
    declared = home.config.models
    if not declared:
        return []
    from footballrank.ranking.history import Pool
    from footballrank.ranking.registry import FAMILIES, family_models

    every_kind = (
        Pool(INTERNATIONAL, is_national=True, has_odds=True),
        Pool("", has_odds=True),
        Pool("", is_football=False),
    )
    families = {name: owner for owner in FAMILIES for pool in every_kind for name in family_models(owner, pool)}
    variants = []
    for name, settings in declared.items():
        changes = dict(settings)
        base = changes.pop("base", None)
        if name in families:
            raise FootballRankError(f"footballrank.toml: {name!r} is a built-in model. Give the variant another name.")
        if not isinstance(base, str):
            raise FootballRankError(f'footballrank.toml: [models."{name}"] needs `base`, the model that it varies.')
        if base not in families:
            raise unknown(f"base of {name!r} in footballrank.toml:", base, families)
        if families[base] == family:
            variants.append(Variant(name, base, changes))
    return variants


def home_models(home: Home, family: str, pool: Pool) -> dict[str, Model]:
    from footballrank.ranking.parameters import with_parameters
    from footballrank.ranking.registry import family_models

    models = dict(family_models(family, pool))
    for variant in declared_variants(home, family):
        if variant.base in models:
            with naming(f'footballrank.toml: [models."{variant.name}"]'):
                models[variant.name] = with_parameters(models[variant.base], variant.changes)
    return models
