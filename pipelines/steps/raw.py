"""Archived pages into one `raw` table a source."""

from __future__ import annotations

import pickle
import threading
from importlib import import_module
from typing import TYPE_CHECKING

from footballrank.common.reports import MATCH_REPORT
from footballrank.common.table import Column, Table
from footballrank.pipelines.fingerprint import code_version
from footballrank.pipelines.step import Step
from footballrank.spiders.registry import SOURCES, Source
from footballrank.warehouse.load import replace

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

    from footballrank.common.page import Page
    from footballrank.home import Home

IMPORTS = Source("imports", "files given to `footballrank import`")
_ARCHIVED = {**SOURCES, IMPORTS.name: IMPORTS}
# Two threads that enter Scrapy or Arrow by different submodules can deadlock.
_IMPORTING = threading.Lock()

RAW_TABLES = {
    name: Table(
        f"raw.{source.identifier}",
        f"A row as it was extracted ({source.description}).",
        source.columns,
        ("url", "row_number"),
    )
    for name, source in _ARCHIVED.items()
}
REPORT_TABLES = {name: table for name, table in RAW_TABLES.items() if table.columns is MATCH_REPORT}
"""The tables of match reports by source, in order of precedence."""
ALL_REPORTS = " UNION ALL ".join(f"SELECT '{name}' AS source, * FROM {t.name}" for name, t in REPORT_TABLES.items())

PAGES = Table(
    "raw.pages",
    "An archived page or imported file that the warehouse was built from.",
    (
        Column("source", "VARCHAR", "The source, or `imports`."),
        Column("url", "VARCHAR", "Its address."),
        Column("checksum", "VARCHAR", "SHA-256 of its bytes, which also names its file in the archive."),
        Column("fetched_at", "TIMESTAMP", "When these bytes were first fetched, in UTC."),
    ),
    key=("source", "url"),
)


def current_pages(home: Home, source: str) -> list[Page]:
    """A source that footballrank.toml turns off keeps its archive but gives no rows."""
    setting = home.config.sources.get(source)
    return [] if setting and not setting.enabled else home.archive.pages(source)


def _extracted(home: Home, source: Source, pages: list[Page]) -> pa.Table | pd.DataFrame:
    """Rows are handed over within one run only, so anything else really rebuilds from the archive."""
    crawled = home.crawled.get(source.name)
    with _IMPORTING:
        import pyarrow  # noqa: F401

        if crawled and crawled.pickled_rows and crawled.pages == pages:
            return pickle.loads(crawled.pickled_rows)
        module = import_module(source.module)
    return module.extract(pages)


def _step(source: Source) -> Step:
    table = RAW_TABLES[source.name]

    def run(home: Home, connection: DuckDBPyConnection) -> None:
        if pages := current_pages(home, source.name):
            replace(connection, table, _extracted(home, source, pages))
        else:
            connection.execute(table.ddl)

    def settings(home: Home) -> object:
        pages = current_pages(home, source.name)
        return code_version(source.module), [page.content for page in pages]

    return Step(f"extract_{source.identifier}", "sources", (table,), (), run, settings)


def _page_rows(home: Home) -> list[dict[str, str]]:
    return [
        {"source": source, "url": page.url, "checksum": page.checksum, "fetched_at": page.fetched_at}
        for source in home.archive.sources()
        for page in current_pages(home, source)
    ]


def _list_pages(home: Home, connection: DuckDBPyConnection) -> None:
    import pyarrow as pa

    replace(connection, PAGES, pa.Table.from_pylist(_page_rows(home)))


STEPS = (
    *(_step(source) for source in _ARCHIVED.values()),
    Step("list_pages", "sources", (PAGES,), (), _list_pages, _page_rows),
)
