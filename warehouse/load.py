"""Filling a declared table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.table import Table

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

_ROW_GROUP = 122_880
_ROW_GROUPS_AT_ONCE = 4


def append(connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame | pa.Table | str) -> None:
    """Add a frame's or a query's rows, by column name. Columns that it lacks are null."""
    if isinstance(rows, str):
        connection.execute(f"INSERT INTO {table.name} BY NAME {rows}")
    elif len(rows):
        connection.register("appended_rows", rows)
        connection.execute(f"INSERT INTO {table.name} BY NAME FROM appended_rows")
        connection.unregister("appended_rows")


def replace(connection: DuckDBPyConnection, table: Table, rows: pd.DataFrame | pa.Table | str) -> None:
    connection.execute(table.ddl)
    append(connection, table, rows)


def drop_rows(connection: DuckDBPyConnection, table: Table, condition: str, *parameters: object) -> None:
    """For a small table, in which DELETE would leave the rows' space taken for as long as their neighbours live."""
    query = f"CREATE OR REPLACE TABLE {table.name} AS FROM {table.name} WHERE ({condition}) IS NOT TRUE"
    connection.execute(query, parameters)


class Appender:
    """Appends in whole row groups. DuckDB compresses those at once, and keeps any others in memory as they are."""

    def __init__(self, connection: DuckDBPyConnection, table: Table) -> None:
        self._connection, self._table = connection, table
        self._waiting: list[pa.Table] = []

    def add(self, rows: pa.Table) -> None:
        self._waiting.append(rows)
        count = sum(map(len, self._waiting))
        if count >= _ROW_GROUPS_AT_ONCE * _ROW_GROUP:
            self._append(count - count % _ROW_GROUP)

    def finish(self) -> None:
        if self._waiting:
            self._append(sum(map(len, self._waiting)))

    def _append(self, count: int) -> None:
        import numpy as np
        import pyarrow as pa

        rows = pa.concat_tables(self._waiting, promote_options="default")
        # As a slice, the rest would hold on to all the other rows.
        self._waiting = [rows[count:].take(np.arange(len(rows) - count))]
        append(self._connection, self._table, rows[:count])
