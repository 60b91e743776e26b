"""What the warehouse records about how its tables were built."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from footballrank.common.table import Table
from footballrank.pipelines.step import Step
from footballrank.warehouse.database import cursor_of
from footballrank.warehouse.inspection import content_hash, count_rows, preview
from footballrank.warehouse.schema import meta
from footballrank.warehouse.schema.rankings import NOT_CURRENT


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


@dataclass
class Built:
    """A row of `meta.tables`."""

    name: str
    input_fingerprint: str
    run_id: str
    computed_at: datetime = field(default_factory=_now)
    content_hash: str = ""
    row_count: int = 0
    preview: str = ""
    violations: dict[str, int] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return self.content_hash or self.input_fingerprint


def inspect_step(connection: DuckDBPyConnection, step: Step, inputs: str, run_id: str) -> dict[str, Built]:
    """Hash, preview and check what a step has just written."""
    built = {name: Built(name, inputs, run_id) for name in step.assets}

    def inspect(table: Table) -> None:
        facts = built[table.name]
        with cursor_of(connection) as cursor:
            if table in step.unhashed:
                facts.row_count = count_rows(cursor, f"FROM {table.name}")
            else:
                facts.row_count, facts.content_hash = content_hash(cursor, table)
            facts.preview = preview(cursor, f"FROM {table.name}")
            for check in step.all_checks:
                if check.table == table:
                    facts.violations[check.name] = count_rows(cursor, check.violations)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(inspect, step.writes))
    return built


def read_built(connection: DuckDBPyConnection) -> dict[str, Built]:
    return {row[0]: Built(*row) for row in connection.execute("FROM meta.tables").fetchall()}


def write_built(connection: DuckDBPyConnection, built: Iterable[Built], run_id: str) -> None:
    """Also credits the run with the models that have changed."""
    connection.execute(meta.TABLES.ddl)
    connection.executemany(
        f"INSERT INTO meta.tables VALUES ({', '.join('?' * len(meta.TABLES.columns))})",
        [astuple(one) for one in built],
    )
    connection.execute(f"DELETE FROM meta.computations WHERE {NOT_CURRENT}")
    connection.execute(
        """INSERT INTO meta.computations SELECT DISTINCT forecast_id, ?, ?, series_id, history_fingerprint
           FROM models ANTI JOIN meta.computations USING (forecast_id)""",
        [run_id, _now()],
    )
