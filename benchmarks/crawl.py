"""A first and a repeated crawl of a simulated world of the real data's size, against fetching and parsing it all."""

import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pandas as pd

from footballrank.demo.pages import world_pages
from footballrank.demo.server import serve
from footballrank.spiders.crawl import Job, crawl
from footballrank.spiders.registry import SOURCES


def fetch_and_parse(mirror: str, urls: list[str]) -> int:
    """What a plain script does on every run. It archives and checks nothing."""
    opener, size = build_opener(ProxyHandler({})), 0
    for url in urls:
        with opener.open(url.replace("https:/", mirror, 1)) as response:
            body = response.read()
        size += len(body)
        if url.endswith(".csv"):
            pd.read_csv(io.BytesIO(body))
        else:
            json.loads(body)
    return size


def plain_spider_seconds(mirror: str, urls: list[str]) -> float:
    start = time.perf_counter()
    mirrored = "\n".join(url.replace("https:/", mirror, 1) for url in urls)
    subprocess.run([sys.executable, Path(__file__).with_name("plain_spider.py")], input=mirrored, text=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    pages = world_pages(nations=300, clubs=20, first_year=1993)
    jobs = [Job(name, []) for name, source in SOURCES.items() if source.is_default]
    with serve(pages) as mirror, tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        plain_bytes = fetch_and_parse(mirror, list(pages))
        plain_seconds = time.perf_counter() - start
        print(f"urllib and pandas  {plain_seconds:5.2f} s  {plain_bytes / 1e6:6.2f} MB  {len(pages)} requests")
        spider_seconds = plain_spider_seconds(mirror, list(pages))
        print(f"plain Scrapy       {spider_seconds:5.2f} s  {plain_bytes / 1e6:6.2f} MB  {len(pages)} requests")
        for label in ("first crawl", "nothing new"):
            start = time.perf_counter()
            outcomes = crawl(jobs, Path(folder), mirror, lambda source, count: None)
            seconds = time.perf_counter() - start
            assert not any(outcome.error for outcome in outcomes.values())
            size = sum(outcome.downloaded_bytes for outcome in outcomes.values())
            requests = sum(outcome.requests for outcome in outcomes.values())
            print(
                f"{label:17}  {seconds:5.2f} s  {size / 1e6:6.2f} MB  {requests} requests: "
                f"{plain_seconds / seconds:.2f}x the speed of urllib, {spider_seconds / seconds:.2f}x of plain Scrapy, "
                f"{size / plain_bytes:.3f}x the bytes"
            )
            jobs = [Job(source, outcome.pages) for source, outcome in outcomes.items()]


if __name__ == "__main__":
    main()
