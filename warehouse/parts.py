"""Redoing only those parts of a step's tables whose inputs have changed."""

import hashlib
from collections.abc import Collection, Mapping

from duckdb import DuckDBPyConnection

from footballrank.common.table import Table
from footballrank.warehouse.database import quoted

ROWS_HASH = "sum(hash(hash(*COLUMNS(*))))"
"""An aggregate of all the columns. The outer hash makes the sum notice values that move between rows."""


class Parts:
    """Compares each part's inputs with the fingerprint that `table` has from the step's last run.

    `version` stands for whatever all parts depend on, such as settings and code.
    """

    def __init__(
        self, connection: DuckDBPyConnection, table: Table, inputs: Mapping[str, object], version: object
    ) -> None:
        shared = _digest(version)
        fingerprints = {part: _digest((shared, values)) for part, values in inputs.items()}
        self._connection, self._table, self._fingerprints = connection, table, fingerprints
        stored = dict(connection.execute(f"SELECT part, input_fingerprint FROM {table.name}").fetchall())
        self.kept = {part for part, fingerprint in fingerprints.items() if stored.get(part) == fingerprint}
        self.have_changed = stored != fingerprints
        # A step that fails halfway must not leave new rows under an old fingerprint.
        connection.execute(f"UPDATE {table.name} SET input_fingerprint = NULL")

    def record(self, never_kept: Collection[str] = ()) -> None:
        """Call this once the step's tables are complete."""
        parts = sorted(self._fingerprints)
        fingerprints = [None if part in never_kept else self._fingerprints[part] for part in parts]
        self._connection.execute(self._table.ddl)
        self._connection.execute(f"INSERT INTO {self._table.name} SELECT unnest(?), unnest(?)", [parts, fingerprints])


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def is_among(expression: str, values: Collection[str]) -> str:
    """A condition with the values written out, since only then does DuckDB skip rows while it scans."""
    return f"{expression} IN ({', '.join(map(quoted, sorted(values)))})" if values else "false"


def rewrite(connection: DuckDBPyConnection, table: Table, rows: str, *, keep: str, order: str = "ALL") -> None:
    """Fills a table with a query's rows, by column name, and with those of its own that meet the condition `keep`.

    Deleting and appending would leave the rows in an order that depends on the runs before.
    """
    columns = ", ".join(f'"{column.name}"::{column.type} AS "{column.name}"' for column in table.columns)
    connection.execute(f"""
        CREATE OR REPLACE TABLE {table.name} AS
        SELECT {columns} FROM (FROM {table.name} WHERE {keep} UNION ALL BY NAME ({rows})) AS rewritten
        ORDER BY {order}""")
