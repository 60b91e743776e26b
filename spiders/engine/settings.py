"""Scrapy's settings. They are given in full here, so that a scrapy.cfg in the working folder has no say."""

from typing import Any

MAX_PAGE_BYTES = 64 * 2**20
_TRANSPORT = "footballrank.spiders.engine.transport"
_BUILT_IN = "scrapy.downloadermiddlewares"
# In Scrapy's own order. Left out are cookies, logins, caching and meta refreshes.
_MIDDLEWARES = (
    f"{_BUILT_IN}.offsite.OffsiteMiddleware",
    f"{_BUILT_IN}.robotstxt.RobotsTxtMiddleware",
    f"{_BUILT_IN}.downloadtimeout.DownloadTimeoutMiddleware",
    f"{_BUILT_IN}.defaultheaders.DefaultHeadersMiddleware",
    f"{_BUILT_IN}.useragent.UserAgentMiddleware",
    f"{_TRANSPORT}.PatientRetryMiddleware",
    f"{_BUILT_IN}.httpcompression.HttpCompressionMiddleware",
    f"{_BUILT_IN}.redirect.RedirectMiddleware",
    f"{_BUILT_IN}.httpproxy.HttpProxyMiddleware",
    f"{_BUILT_IN}.stats.DownloaderStats",
)


def crawl_settings(mirror: str | None) -> dict[str, Any]:
    handler = (
        f"{_TRANSPORT}.MirrorHandler" if mirror else "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
    )
    return {
        "MIRROR": mirror,
        "PAUSES_ENABLED": not mirror,
        "USER_AGENT": "FootballRank (open-source football rankings; Scrapy)",
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*"},
        "ROBOTSTXT_OBEY": True,
        # With one request at a time, a request that waits out a Retry-After holds back the whole source.
        "CONCURRENT_REQUESTS": 64 if mirror else 1,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 2 if mirror else 1,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
        "DOWNLOAD_TIMEOUT": 60,
        "DOWNLOAD_HANDLERS_BASE": {"http": handler, "https": handler},
        "DOWNLOADER_MIDDLEWARES_BASE": {name: place for place, name in enumerate(_MIDDLEWARES)},
        "REDIRECT_MAX_TIMES": 5,
        # Proxies would be chosen by the live address, which a mirror's requests never go to.
        "HTTPPROXY_ENABLED": not mirror,
        # Pages of a list can differ in a header alone, which the duplicate filter does not see.
        "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
        "EXTENSIONS": {} if mirror else {f"{_TRANSPORT}.CrawlDelay": 0},
        # None of Scrapy's own extensions is needed, and two of them open a port that runs Python.
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        "WARN_ON_GENERATOR_RETURN_VALUE": False,
        "LOG_LEVEL": "ERROR",
        "LOG_VERSIONS": [],
    }
