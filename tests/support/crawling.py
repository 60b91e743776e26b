"""Crawling a loopback mirror, and extracting single pages."""

from importlib import import_module

import pyarrow as pa

from footballrank.common.page import Page
from footballrank.demo.pages import simulate_world
from footballrank.spiders.crawl import Job, crawl
from footballrank.spiders.registry import SOURCES
from footballrank.spiders.tables.results import to_frame

DEFAULT_SOURCES = [name for name, source in SOURCES.items() if source.is_default]


def small_world(**options):
    return simulate_world(**{"nations": 16, "clubs": 4, "first_year": 2019} | options)


def crawl_sources(mirror, folder, sources=DEFAULT_SOURCES, after=None, **options):
    """`after` holds the outcomes of an earlier crawl."""
    jobs = [Job(source, after[source].pages if after else [], **options) for source in sources]
    return crawl_jobs(mirror, folder, *jobs)


def crawl_jobs(mirror, folder, *jobs):
    assert mirror.startswith(("http://127.0.0.1:", "https://127.0.0.1:"))
    return crawl(jobs, folder, mirror, lambda source, pages: None)


def extracted(source, pages):
    rows = import_module(SOURCES[source].module).extract(pages)
    return to_frame(rows) if isinstance(rows, pa.Table) else rows


def extracted_page(source, folder, body, url="https://example.test/page", **context):
    return extracted(source, [Page.store(folder, url, body, context)])


def usable(rows):
    return rows[rows["problem"].isna()]


def the_row(rows, **values):
    (index,) = rows.index[(rows[list(values)] == list(values.values())).all(axis="columns")]
    return rows.loc[index]
