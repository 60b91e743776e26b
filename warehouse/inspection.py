"""Facts about a table's rows."""

from duckdb import DuckDBPyConnection
from tabulate import tabulate

from footballrank.common.table import Table
from footballrank.warehouse.parts import ROWS_HASH


def content_hash(connection: DuckDBPyConnection, table: Table) -> tuple[int, str]:
    """The number of rows, and a hash of them that ignores their order."""
    [(count, total)] = connection.execute(f"SELECT count(*), {ROWS_HASH} FROM {table.name}").fetchall()
    return count, f"{(total or 0) % 2**64:016x}"


def count_rows(connection: DuckDBPyConnection, query: str) -> int:
    [(count,)] = connection.execute(f"SELECT count(*) FROM ({query})").fetchall()
    return count


def preview(connection: DuckDBPyConnection, query: str) -> str:
    """The first rows as a Markdown table. Values are code spans, so that no name can act as markup."""

    def cell(value: object) -> str:
        text = " ".join(str(value).replace("`", "'").replace("|", "/").split())[:60]
        return "" if value is None or not text else f"`{text}`"

    cursor = connection.execute(f"FROM ({query}) LIMIT 5")
    names = [column[0] for column in cursor.description]
    return tabulate([map(cell, row) for row in cursor.fetchall()], names, "github")
