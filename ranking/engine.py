"""Running models over histories: each series once, on all cores."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from footballrank.ranking.history import History
from footballrank.ranking.model import Forecasts, Model, Sweep
from footballrank.ranking.parallel import in_parallel

_Result = TypeVar("_Result")


def by_series(models: Mapping[str, Model]) -> dict[Model, dict[str, Model]]:
    groups: dict[Model, dict[str, Model]] = defaultdict(dict)
    for name, model in models.items():
        groups[model.series()][name] = model
    return groups


def ask_all(
    history: History, models: Mapping[str, Model], ask: Callable[[Model, Sweep], _Result]
) -> dict[str, _Result]:
    """What `ask` gives for each model and the sweep of its series."""

    def of_series(group: tuple[Model, dict[str, Model]]) -> dict[str, _Result]:
        series, variants = group
        sweep = series.sweep(history)
        return {name: ask(model, sweep) for name, model in variants.items()}

    found = {name: one for group in in_parallel(of_series, by_series(models).items()) for name, one in group.items()}
    return {name: found[name] for name in models}


def forecast_all(history: History, models: Mapping[str, Model]) -> dict[str, Forecasts]:
    return ask_all(history, models, lambda model, sweep: model.forecast(history, sweep))
