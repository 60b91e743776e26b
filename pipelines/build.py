"""One run: bring steps up to date in a draft of the warehouse, then publish all of it or none."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from footballrank.common.errors import BusyError, FootballRankError, NewerFormatError
from footballrank.common.table import Table
from footballrank.pipelines.built import Built, inspect_step, read_built, write_built
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.graph import all_steps, all_tables, parents_of
from footballrank.pipelines.step import GROUPS, Check, Step
from footballrank.pipelines.workers import Workers
from footballrank.ranking.parallel import share_cores
from footballrank.ranking.registry import FAMILIES, load_families
from footballrank.warehouse.database import Draft, foreign_log, open_published
from footballrank.warehouse.inspection import content_hash
from footballrank.warehouse.layout import Layout, apply_layout, declared_layout, stored_layout
from footballrank.warehouse.schema import meta
from footballrank.warehouse.schema.views import views

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home


class CheckFailedError(FootballRankError):
    def __init__(self, check: Check, count: int, example: object) -> None:
        super().__init__(
            f"Nothing was published: {count} rows of {check.table.name} fail the check {check.name} "
            f"({check.description}), such as {example}. Correct them in overrides.toml, or report this."
        )
        self.check = check


class Build:
    """Holds the home's lock while open. The operating system releases that however the process ends."""

    def __init__(
        self, home: Home, on_progress: Callable[[str], None] = lambda message: None, warehouse_path: Path | None = None
    ) -> None:
        self.home = home
        self.on_progress = on_progress
        self.run_id = str(uuid.uuid4())
        self.built: dict[str, Built] = {}
        self.seconds: dict[str, float] = {}
        """For each step that this run computed, how long it took."""
        self.is_published = False
        self._path = warehouse_path or home.warehouse_path
        self._lock = FileLock(home.path / ".lock", timeout=0.5, thread_local=False)
        self._draft: Draft | None = None
        self._fingerprints: dict[str, str] = {}
        self._begun: list[Step] = []
        self._copying: Future[Draft] | None = None
        self._loading: Future[None] | None = None
        self._workers = Workers(self._clear, lambda: self._open_draft().reclaim(), self._run)

    def __enter__(self) -> Self:
        self.home.create()
        try:
            self._lock.acquire()
        except Timeout:
            raise BusyError(f"Another refresh is running in {self.home.path}. Try again when it ends.") from None
        try:
            self._read_state()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._workers.stop(lambda: self._draft.interrupt() if self._draft else None)
            if self._copying and not self._copying.exception():
                self._copying.result().discard()
        finally:
            self._lock.release()

    def _read_state(self) -> None:
        if not self._path.exists():
            return
        try:
            with open_published(self._path) as connection:
                is_usable = stored_layout(connection) == _layout() and not foreign_log(self._path).exists()
                self.built = read_built(connection) if is_usable else {}
        except NewerFormatError:
            raise
        except FootballRankError:
            # Damaged, or locked by a writer. The draft is a private copy, or a fresh start.
            is_usable = False
        if not is_usable:
            self._open_draft()

    def copy_warehouse(self) -> Future[Draft]:
        """In the background. Ask only once something is likely to change, so that an idle run copies nothing."""
        self._copying = self._copying or ThreadPoolExecutor(1).submit(Draft, self._path)
        return self._copying

    def _open_draft(self) -> Draft:
        if self._draft is None:
            self._draft = self.copy_warehouse().result()
            emptied = apply_layout(self._draft.connection, _layout())
            stored = read_built(self._draft.connection)
            self.built = {name: stored[name] for step in all_steps() for name in step.assets if name in stored}
            for step in all_steps():
                if emptied.intersection(step.assets) and self.built.keys() & step.assets:
                    _empty(self._draft.connection, step)
                    self.built |= {name: Built(name, "", self.run_id) for name in step.assets}
            if emptied:
                self._draft.reclaim()
        return self._draft

    def archive_changed(self) -> None:
        self._workers.forget()
        self._fingerprints.clear()

    def start(self, steps: Iterable[Step]) -> None:
        """Begin to run those of these steps, and of their ancestors, whose inputs have changed."""
        self._workers.start(steps)

    def update(self, steps: Iterable[Step]) -> None:
        """As `start`, and wait for them."""
        for outcome in self._workers.start(steps):
            outcome.result()

    def stale_steps(self) -> list[Step]:
        """Those whose inputs have changed, and all that follow from them."""

        @cache
        def is_stale(step: Step) -> bool:
            return any(map(is_stale, parents_of(step))) or not self._is_current(step)

        return [step for step in all_steps() if is_stale(step)]

    def _is_current(self, step: Step) -> bool:
        """Ask once its parents are."""
        if step.name not in self._fingerprints:
            self._fingerprints[step.name] = self._inputs(step)
        inputs = self._fingerprints[step.name]
        return all(name in self.built and self.built[name].input_fingerprint == inputs for name in step.assets)

    def _inputs(self, step: Step) -> str:
        return fingerprint(
            code_version(step.run.__module__),
            step.is_present(self.home) and [step.settings(self.home)],
            [table.ddl for table in step.writes],
            [self.built[table.name].version for table in step.reads],
        )

    def _clear(self, step: Step) -> bool:
        if self._is_current(step):
            return False
        import_module("pandas")
        if step.group == "core":
            self.load_models()
        elif step.group != "sources":
            self.load_models().result()
        with self._open_draft().cursor() as cursor:
            if step.clear:
                step.clear(self.home, cursor)
        return bool(step.clear)

    def load_models(self) -> Future[None]:
        """In the background. Python can deadlock if two threads import one library at once, so steps wait for it."""
        self._loading = self._loading or ThreadPoolExecutor(1).submit(load_families)
        return self._loading

    def _run(self, step: Step) -> None:
        if self._is_current(step):
            return
        is_present = step.is_present(self.home)
        if is_present:
            self._begun.append(step)
            # Steps overlap, so the stage shown is the earliest that one of them is still in.
            self.on_progress(min((one.group for one in self._begun if one.name not in self.seconds), key=GROUPS.index))
        started = time.perf_counter()
        with share_cores(), self._open_draft().cursor() as cursor:
            if is_present:
                step.run(self.home, cursor)
            else:
                _empty(cursor, step)
            self.built.update(inspect_step(cursor, step, self._fingerprints[step.name], self.run_id))
            self.seconds[step.name] = time.perf_counter() - started
            for check in step.all_checks:
                if check.is_blocking and (count := self.violations(check)):
                    example = cursor.execute(f"FROM ({check.violations}) LIMIT 1").fetchone()
                    raise CheckFailedError(check, count, example)

    def content_hash(self, table: Table) -> tuple[int, str]:
        """Of a table that this run built. Only those that its step left unhashed are read again."""
        built = self.built[table.name]
        if built.content_hash:
            return built.row_count, built.content_hash
        return content_hash(self._open_draft().connection, table)

    def violations(self, check: Check) -> int:
        return self.built[check.table.name].violations.get(check.name, 0)

    def publish(self) -> None:
        """Also updates what was built before from tables that have now changed, so that no reader sees a mixture."""
        self.update([step for step in all_steps() if self.built.keys() & step.assets])
        if self._draft is None:
            return
        self.on_progress("publish")
        write_built(self._draft.connection, self.built.values(), self.run_id)
        self._draft.publish()
        self._draft, self._copying, self.is_published = None, None, True


@cache
def _layout() -> Layout:
    return declared_layout([meta.TABLES, meta.COMPUTATIONS, *all_tables()], views(FAMILIES))


def _empty(connection: DuckDBPyConnection, step: Step) -> None:
    for table in step.writes:
        connection.execute(table.ddl)
