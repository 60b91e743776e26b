"""Running the spiders. They get a process of their own, because Scrapy's reactor cannot start twice in one."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.page import Page
from footballrank.spiders.registry import SOURCES

MESSAGE_MARK = "\x1e"
"""Starts a line of the crawling process that is a message, and not a library's stray output."""


@dataclass(frozen=True)
class Job:
    source: str
    known: Sequence[Page]
    """The source's last good pages."""
    pools: Sequence[str] | None = None
    first_season: int | None = None
    accept_shrinking: bool = False


class Progress(NamedTuple):
    pages: int
    """How many the source has so far."""
    has_news: bool
    """Whether the page at hand is new or has changed."""


@dataclass(frozen=True)
class Outcome:
    pages: list[Page]
    """The source's complete new set, ordered by URL. After an error, the known pages."""
    error: str | None = None
    """One line: the cause and what to do next."""
    is_unreachable: bool = False
    requests: int = 0
    downloaded_bytes: int = 0
    warning: str | None = None
    """One line on what a successful crawl could not find."""
    pickled_rows: bytes | None = field(default=None, repr=False)
    """What the source's `extract` gives for the pages, if they changed. The crawler has parsed them anyway."""


def crawl(
    jobs: Sequence[Job], page_folder: Path, mirror: str | None, on_progress: Callable[[str, Progress], None]
) -> dict[str, Outcome]:
    """Crawl all the jobs at once. `on_progress` gets a source and how far it has come."""
    for job in jobs:
        if job.source not in SOURCES:
            raise unknown("source", job.source, SOURCES)
    mirror = None if mirror is None else _checked_mirror(mirror)
    if not jobs:
        return {}
    outcomes = {}
    last_words = "no message"
    with tempfile.TemporaryDirectory(prefix="footballrank-") as rows_folder, _worker() as worker:
        assert worker.stdin and worker.stdout
        order = {
            "jobs": [vars(job) | {"known": [page.to_json() for page in job.known]} for job in jobs],
            "page_folder": str(page_folder),
            "rows_folder": rows_folder,
            "mirror": mirror,
        }
        with suppress(BrokenPipeError):
            worker.stdin.write(f"{json.dumps(order)}\n".encode())
            worker.stdin.flush()
        for line in worker.stdout:
            stray, is_message, text = line.decode(errors="replace").partition(MESSAGE_MARK)
            last_words = stray.strip() or last_words
            if is_message:
                source, news = json.loads(text)
                if isinstance(news, list):
                    on_progress(source, Progress(*news))
                else:
                    news["pages"] = [Page.from_json(page_folder, entry) for entry in news["pages"]]
                    news["pickled_rows"] = Path(rows_folder, source).read_bytes() if news["pickled_rows"] else None
                    outcomes[source] = Outcome(**news)
    crash = f"The crawler stopped early ({last_words[:200]}). Refresh again."
    return {job.source: outcomes.get(job.source) or Outcome(list(job.known), crash) for job in jobs}


@contextmanager
def _worker() -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        # -P keeps the working folder, with a user's own json.py or scrapy.py, off the import path.
        [sys.executable, "-P", "-m", "footballrank.spiders.engine.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # After every read we wait for the GIL, which the caller's other threads keep busy.
        bufsize=2**16,
    ) as worker:
        assert worker.stdin
        try:
            yield worker
        finally:
            worker.kill()
            with suppress(BrokenPipeError):
                worker.stdin.close()


def _checked_mirror(mirror: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(mirror)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and not parts.query + parts.fragment
        ):
            return mirror.rstrip("/")
    raise FootballRankError(f"The mirror {mirror!r} is not a web address. Give one like http://127.0.0.1:8000.")
