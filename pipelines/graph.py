"""Every step. A new one is a module in `steps` and a line here."""

from functools import cache
from importlib import import_module

from footballrank.common.table import Table
from footballrank.pipelines.step import Step

# Each module defines `STEPS`.
_MODULES = ("raw", "core", "hosts", "inputs", "rankings", "accuracy", "predictions", "simulations", "lineups", "report")


@cache
def _writers() -> dict[str, Step]:
    modules = [f"footballrank.pipelines.steps.{name}" for name in _MODULES]
    steps = [step for module in modules for step in import_module(module).STEPS]
    return {name: step for step in steps for name in step.assets}


@cache
def all_steps() -> tuple[Step, ...]:
    return tuple({step.name: step for step in _writers().values()}.values())


def all_tables() -> list[Table]:
    return [table for step in all_steps() for table in step.writes]


@cache
def parents_of(step: Step) -> list[Step]:
    return list({parent.name: parent for parent in (_writers()[table.name] for table in step.reads)}.values())
