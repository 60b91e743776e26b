"""The one folder that holds all state."""

from __future__ import annotations

import os
import re
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from footballrank.common.errors import FootballRankError
from footballrank.common.files import user_path

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.config import Config
    from footballrank.spiders.crawl import Outcome
    from footballrank.warehouse.archive import Archive
    from footballrank.warehouse.journal import Journal


class Home:
    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, is_offline: bool = False, mirror: str | None = None
    ) -> None:
        chosen = path or os.environ.get("FOOTBALLRANK_HOME") or platformdirs.user_data_dir("footballrank", False)
        self.path = user_path(chosen).resolve()
        self.is_offline = is_offline
        """Whether steps must keep off the network."""
        self.crawled: dict[str, Outcome] = {}
        """What this run's crawl found, with the rows that it extracted, so that no step reads those pages again."""
        self._mirror = mirror

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def create(self) -> None:
        """Make the folder, if it is not there yet."""
        # Dagster takes the path of its settings for a glob pattern, and those of its databases for URLs.
        if found := re.search(r"[?*]|\[.+\]|%[0-9a-fA-F]{2}", str(self.path)):
            raise FootballRankError(f"Dagster cannot work in {self.path}, because of {found[0]!r}. Use another folder.")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FootballRankError(f"The folder {self.path} cannot be made: {error.strerror}.") from None

    @property
    def warehouse_path(self) -> Path:
        return self.path / "warehouse.duckdb"

    @property
    def bookmark_folder(self) -> Path:
        return self.path / "bookmarks"

    @property
    def config(self) -> Config:
        from footballrank.config import read_config

        return read_config(self.path / "footballrank.toml")

    @property
    def mirror(self) -> str | None:
        """The server that answers in place of every live site."""
        return self._mirror or self.config.mirror

    @property
    def archive(self) -> Archive:
        from footballrank.warehouse.archive import Archive

        return Archive(self.path / "archive")

    @property
    def journal(self) -> Journal:
        from footballrank.warehouse.journal import Journal

        return Journal(self.path / "journal")

    def connect(self) -> DuckDBPyConnection:
        """A read-only connection to the warehouse as it is now. It never blocks a refresh, nor sees a later one."""
        from footballrank.warehouse.database import open_published

        return open_published(self.warehouse_path)

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        """`connect` for our own queries, where a failure means that the warehouse is damaged or out of date."""
        from footballrank.warehouse.faults import query_fault

        with self.connect() as connection:
            try:
                yield connection
            except Exception as error:
                if fault := query_fault(error, self.warehouse_path):
                    raise fault from error
                raise

    def sql(self, query: str, parameters: Sequence[Any] | dict[str, Any] | None = None) -> pd.DataFrame:
        """Run a query on the published warehouse."""
        import duckdb

        with self.reading() as connection:
            try:
                return connection.execute(query, parameters).df()
            except duckdb.Error as error:
                raise FootballRankError(str(error)) from None
