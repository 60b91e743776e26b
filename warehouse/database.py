"""Opening the published warehouse, and building its successor in a private file."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from footballrank.common.errors import FootballRankError, NewerFormatError
from footballrank.common.files import move_into_place, sync

FORMAT_VERSION = 1
# Files in this layout also open in DuckDB 1.x clients.
# A draft is thrown away after a crash, so it needs no log.
_WRITE_OPTIONS = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE no_wal_writes"
# The core's tables would each fit one usual row group, which only one thread can compress. Ratings pack worse in these.
_SMALL_GROUPS = f"{_WRITE_OPTIONS}, ROW_GROUP_SIZE 30720"


def quoted(text: object) -> str:
    """A SQL string literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def _attach(path: Path, options: str) -> duckdb.DuckDBPyConnection:
    # duckdb.connect(path) would return the replaced file for as long as an older connection lives in this process.
    # In DuckDB 2.0.1, common_subplan gives wrong sums for a UNION ALL of two similar selects over a join.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "disabled_optimizers": "common_subplan"})
    try:
        connection.execute(f"SET enable_progress_bar = false; ATTACH {quoted(path)} AS warehouse ({options})")
        connection.execute("USE warehouse")
    except duckdb.Error:
        connection.close()
        raise
    return connection


def _open(path: Path, options: str, shown_path: Path) -> duckdb.DuckDBPyConnection:
    connection = _attach(path, options)
    try:
        try:
            [(version,)] = connection.execute("SELECT version FROM meta.format").fetchall()
        except duckdb.CatalogException:
            # It may be another project's, and a refresh would replace it.
            raise FootballRankError(
                f"{shown_path} is not a FootballRank warehouse. Move it away, or use another --home."
            ) from None
        if version > FORMAT_VERSION:
            raise NewerFormatError(shown_path, version, FORMAT_VERSION)
    except BaseException:
        connection.close()
        raise
    return connection


def open_published(path: Path) -> duckdb.DuckDBPyConnection:
    if not path.exists():
        raise FootballRankError(
            f"There is no warehouse in {path.parent} yet. Run `footballrank refresh`, or try `footballrank demo`."
        )
    try:
        return _open(path, "READ_ONLY", path)
    except duckdb.Error as error:
        if "Conflicting lock" in str(error) or "already attached" in str(error):
            raise FootballRankError(
                f"Another connection has {path} open for writing. Close it, or open it with read_only=True."
            ) from error
        raise FootballRankError(
            f"{path} cannot be opened. `footballrank refresh --offline` rebuilds it from the archive."
        ) from error


def cursor_of(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """A connection to the same warehouse, for another thread."""
    cursor = connection.cursor()
    cursor.execute("SET enable_progress_bar = false; USE warehouse")
    return cursor


def foreign_log(path: Path) -> Path:
    """The write-ahead log of somebody's read-write connection. We never leave one."""
    return path.with_name(f"{path.name}.wal")


class Draft:
    """The next warehouse. Readers see none of it until `publish` swaps it in whole."""

    def __init__(self, published: Path) -> None:
        self._published = published
        self._folder = published.parent / ".draft"
        self._path = self._folder / published.name
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        self._syncing = ThreadPoolExecutor(1)
        try:
            self.connection = self._copy() or self._create()
        except BaseException:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise
        self._cursors: set[duckdb.DuckDBPyConnection] = set()
        # A checkpoint frees nothing while other steps run. Merging half-empty row groups would leave larger holes.
        self.connection.execute("SET checkpoint_threshold = '1TB'; SET max_vacuum_tasks = 0")
        self.connection.execute(f"SET temp_directory = {quoted(self._folder / 'spill')}")

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for one thread."""
        with cursor_of(self.connection) as cursor:
            self._cursors.add(cursor)
            try:
                yield cursor
            finally:
                self._cursors.remove(cursor)

    def interrupt(self) -> None:
        for cursor in list(self._cursors):
            with suppress(duckdb.ConnectionException):
                cursor.interrupt()

    def reclaim(self) -> None:
        """Free the blocks of deleted rows, for new ones in row groups of the usual size. No cursor may be open."""
        self.connection.execute(
            f"""CHECKPOINT; USE memory; DETACH warehouse;
                ATTACH {quoted(self._path)} AS warehouse ({_WRITE_OPTIONS}); USE warehouse"""
        )

    def _copy(self) -> duckdb.DuckDBPyConnection | None:
        if not self._published.exists():
            return None
        shutil.copyfile(self._published, self._path)
        # Or the first checkpoint would wait for the whole copy to reach the disk.
        self._syncing.submit(sync, self._path)
        try:
            # With the options for writing, a file in a later layout would fail as if it were damaged.
            _open(self._path, "READ_ONLY", self._published).close()
            return _attach(self._path, _SMALL_GROUPS)
        except duckdb.Error:
            # It is damaged. The archive gives it back.
            self._path.unlink()
            return None

    def _create(self) -> duckdb.DuckDBPyConnection:
        connection = _attach(self._path, _WRITE_OPTIONS)
        for schema in ("meta", "raw", "core", "out"):
            connection.execute(f"CREATE SCHEMA {schema}")
        connection.execute(f"CREATE TABLE meta.format AS SELECT {FORMAT_VERSION} AS version")
        connection.execute("CREATE TABLE meta.layout (name VARCHAR, statement VARCHAR)")
        return connection

    def publish(self) -> None:
        self.connection.execute("CHECKPOINT")
        self.connection.close()
        self._syncing.shutdown()
        log = foreign_log(self._published)
        # DuckDB would replay it into the new file.
        with suppress(FileNotFoundError):
            log.replace(log.with_suffix(".wal-set-aside"))
        move_into_place(self._path, self._published)
        self.discard()

    def discard(self) -> None:
        self.connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)
