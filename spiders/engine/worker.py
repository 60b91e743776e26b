"""The crawling process: one line of orders on standard input, progress and outcomes on standard output."""

import gc
import json
import os
import sys
import threading
from functools import partial
from importlib import import_module
from pathlib import Path

from footballrank.common.page import Page
from footballrank.spiders.crawl import MESSAGE_MARK, Job, Outcome, Progress
from footballrank.spiders.engine.settings import crawl_settings
from footballrank.spiders.registry import SOURCES


def _tell(source: str, news: object) -> None:
    print(MESSAGE_MARK + json.dumps([source, news]), flush=True)


def _leave_rows(path: Path, rows: bytes | None) -> bool:
    """A file, as a pipe is slow for so much. Without room for it, the pages are simply extracted again."""
    try:
        return bool(rows and path.write_bytes(rows))
    except OSError:
        return False


def _exit_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    # Imports and parsers make millions of objects and next to no garbage.
    gc.set_threshold(200_000)
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.utils.spider import iter_spider_classes

    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    folder = Path(order["page_folder"])
    process = AsyncCrawlerProcess(crawl_settings(order["mirror"]))
    waiting = {entry["source"] for entry in order["jobs"]}

    def report(source: str, news: Progress | Outcome) -> None:
        if isinstance(news, Progress):
            _tell(source, news)
            return
        has_rows = _leave_rows(Path(order["rows_folder"], source), news.pickled_rows)
        _tell(source, vars(news) | {"pages": [page.to_json() for page in news.pages], "pickled_rows": has_rows})
        waiting.remove(source)
        if not waiting:
            # An orderly shutdown would wait for name look-ups that hang.
            os._exit(0)

    for entry in order["jobs"]:
        job = Job(**entry | {"known": [Page.from_json(folder, page) for page in entry["known"]]})
        module = import_module(SOURCES[job.source].module)
        (spider,) = iter_spider_classes(module)
        process.crawl(spider, job=job, folder=folder, extract=module.extract, report=partial(report, job.source))
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
