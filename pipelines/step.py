"""A step fills some tables from others. It becomes one Dagster asset a table, and reruns when its inputs change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from footballrank.common.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

GROUPS = ("sources", "core", "rankings", "accuracy", "outputs")


@dataclass(frozen=True)
class Check:
    name: str
    table: Table
    description: str
    violations: str
    """A query for the rows that break the rule."""
    is_blocking: bool = True
    """A failed blocking check publishes nothing. Any other is a warning."""


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    group: str
    """Its place in the asset graph: one of `GROUPS`."""
    writes: tuple[Table, ...]
    reads: tuple[Table, ...]
    run: Callable[[Home, DuckDBPyConnection], None]
    """Gets the draft warehouse, in which every declared table exists, while steps that it does not read run too.

    Its module imports heavy code inside it.
    """
    settings: Callable[[Home], object] = lambda home: None
    """What else decides the result, as JSON values. The tables read and the code imported count already."""
    checks: tuple[Check, ...] = ()
    is_present: Callable[[Home], bool] = lambda home: True
    """Whether this home has the step's assets at all."""
    clear: Callable[[Home, DuckDBPyConnection], None] | None = None
    """Deletes outdated rows. The file then frees their space, which `run` can use rather than grow it."""
    unhashed: tuple[Table, ...] = ()
    """Tables too long to read on every run. They count as changed whenever the step runs."""

    @property
    def assets(self) -> list[str]:
        """Its tables. A step that writes none, only files, is one asset named after itself."""
        return [table.name for table in self.writes] or [f"out.{self.name}"]

    @property
    def all_checks(self) -> list[Check]:
        return [*(_key_check(table) for table in self.writes if table.key), *self.checks]


def _key_check(table: Table) -> Check:
    key = ", ".join(f'"{name}"' for name in table.key)
    violations = f"SELECT {key} FROM {table.name} GROUP BY ALL HAVING count(*) > 1"
    return Check("key_is_unique", table, f"No two rows share {', '.join(table.key)}.", violations)
