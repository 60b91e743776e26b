"""An analyst's spider for `crawl.py`: Scrapy's defaults, pandas, no archive and no checks. URLs on standard input."""

import io
import sys
from collections.abc import Iterator

import pandas as pd
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response, TextResponse


class PlainSpider(Spider):
    name = "plain"

    def parse(self, response: Response) -> Iterator[dict[str, int]]:
        assert isinstance(response, TextResponse)
        is_csv = response.url.endswith(".csv")
        yield {"size": len(pd.read_csv(io.BytesIO(response.body)) if is_csv else response.json())}


if __name__ == "__main__":
    urls = sys.stdin.read().split()
    # The two consoles would each open a port.
    settings = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess(settings | {"HTTPPROXY_ENABLED": False})
    crawler = process.create_crawler(PlainSpider)
    process.crawl(crawler, start_urls=urls)
    process.start()
    sys.exit(crawler.stats.get_value("item_scraped_count") != len(urls))
