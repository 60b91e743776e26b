"""The base of every spider: it asks only for what can have changed, archives each page and judges the result."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urldefrag

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.settings import BaseSettings

from footballrank.common.errors import unknown
from footballrank.common.page import Page
from footballrank.spiders.crawl import Job, Outcome, Progress
from footballrank.spiders.engine.faults import TRY_LATER, exception_fault, status_fault
from footballrank.spiders.engine.rows import count_usable

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from twisted.python.failure import Failure

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_SETTLES_AFTER = timedelta(days=14)
# Sources do delete the odd duplicate. A page may lose this share of its results, or this number if that is more.
_TOLERATED_SHARE, _TOLERATED_ROWS = 0.01, 3


@dataclass(frozen=True)
class Ask:
    """A page that a spider wants."""

    url: str
    """Its address in the archive. Pages that differ only after `#` are parts of one list."""
    context: dict[str, Any] = field(default_factory=dict)
    """Kept with the page. `pool` and `season` decide whether a job wants it; `is_index` marks a page of links."""
    then: Callable[[Page], Iterable[Ask]] | None = None
    """Gives the pages that this one leads to."""
    if_missing: Callable[[], Iterable[Ask]] | None = None
    """Called if the site lacks the page, which without it fails the source."""
    ended: date | None = None
    """The last day that the page is about, for sites that cannot say whether a page has changed."""
    query: str = ""
    """Added to the request, though not to the address in the archive."""
    headers: dict[str, str] = field(default_factory=dict)


def nothing() -> Iterable[Ask]:
    """The `if_missing` of a page that need not exist."""
    return ()


def _by_list(pages: Iterable[Page]) -> defaultdict[str, list[Page]]:
    lists = defaultdict(list)
    for page in pages:
        lists[urldefrag(page.url).url].append(page)
    return lists


class SourceSpider(Spider):
    """A source names its pages in `first_pages`. Its module's `extract` must accept a page before it is kept."""

    site: ClassVar[str]
    """The domain that the spider stays on."""
    pause_seconds: ClassVar[float]
    offered_pools: ClassVar[Sequence[str]]
    default_pools: ClassVar[Sequence[str] | None] = None
    default_first_season: ClassVar[int] = 0
    has_broken_robots: ClassVar[bool] = False
    """Whether robots.txt has answered with a server error for so long that RFC 9309 lets it count as absent."""
    counted_column: ClassVar[str] = "home_score"
    """What a row must have to count as a result."""

    def __init__(
        self,
        job: Job,
        folder: Path,
        extract: Callable[[Sequence[Page]], pa.Table | pd.DataFrame],
        report: Callable[[Progress | Outcome], None],
    ) -> None:
        super().__init__()
        self.allowed_domains = [self.site]
        self.job, self.folder, self.extract, self.report = job, folder, extract, report
        self.pools = (self.default_pools or self.offered_pools) if job.pools is None else job.pools
        self.first_season = self.default_first_season if job.first_season is None else job.first_season
        self.today = date.today()
        self.error: str | None = None
        self.pages: dict[str, Page] = {}
        self._is_unreachable = False
        self._known = {page.url: page for page in job.known if page.is_intact()}
        self._is_whole = len(self._known) == len(job.known)
        self._asked: set[str] = set()
        self._unanswered: set[str] = set()

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings.set("DOWNLOAD_DELAY", cls.pause_seconds if settings["PAUSES_ENABLED"] else 0, priority="spider")

    def first_pages(self) -> Iterable[Ask]:
        raise NotImplementedError

    def count_results(self, page: Page) -> int:
        """The usable results or ranks on a page. Raises if the page is not what the source should serve."""
        return 0 if page.context.get("is_index") else count_usable(self.extract([page]), self.counted_column)

    def annotate(self, page: Page, earlier: dict[str, Any]) -> dict[str, Any]:
        """More context, for what extraction must know about today. `earlier` is that of the same bytes, if known."""
        return {}

    def says_not_found(self, body: bytes) -> bool:
        """Whether this is a 404 that the site sends with status 200."""
        return False

    def gaps(self) -> list[str]:
        """What a finished crawl should have found and did not."""
        return []

    def wants(self, context: dict[str, Any]) -> bool:
        is_late_enough = context.get("season", self.first_season) >= self.first_season
        return is_late_enough and ("pool" not in context or context["pool"] in self.pools)

    def fail(self, message: str, is_unreachable: bool = False) -> None:
        """The first fault is the one reported."""
        if not self.error:
            self.error, self._is_unreachable = " ".join(message.split()), is_unreachable

    def fail_on_status(self, response: Response) -> None:
        self.fail(status_fault(response.url, response.status))

    def fail_on_exception(self, url: str, error: BaseException, is_first_contact: bool = False) -> None:
        self.fail(*exception_fault(url, error, self.settings["MIRROR"], is_first_contact))

    async def start(self) -> AsyncIterator[Request]:
        for pool in self.pools:
            if pool not in self.offered_pools:
                self.fail(f"{unknown('pool', pool, self.offered_pools)} Correct pools under [sources.{self.name}].")
                return
        for request in self._requests(self.first_pages()):
            yield request

    def _requests(self, asks: Iterable[Ask]) -> Iterator[Request]:
        for ask in asks:
            if self.error or ask.url in self._asked or not self.wants(ask.context):
                continue
            self._asked.add(ask.url)
            self._unanswered.add(ask.url)
            known = self._known.get(ask.url)
            if known and self._is_fresh(known):
                with self._judging(ask.url):
                    yield from self._accept(ask, known)
                continue
            validators = known.validators if known else {}
            conditions = {header: validators[name] for name, header in _CONDITIONS.items() if name in validators}
            yield Request(
                urldefrag(ask.url).url + ask.query,
                self._answered,
                errback=self._failed,
                headers=ask.headers | conditions,
                cb_kwargs={"ask": ask},
            )

    def _is_fresh(self, page: Page) -> bool:
        """A mirror's copy never stands in for the live page, and a damaged archive is fetched anew."""
        return self._is_whole and page.validators.get(self._expiry_key, "") > self.today.isoformat()

    @property
    def _expiry_key(self) -> str:
        return "Mirror-Expires" if self.settings["MIRROR"] else "Expires"

    def _expiry(self, ask: Ask) -> dict[str, str]:
        """Like an HTTP cache, trust a settled page for a tenth of its age."""
        if ask.ended and (age := self.today - ask.ended) >= _SETTLES_AFTER:
            return {self._expiry_key: (self.today + age / 10).isoformat()}
        return {}

    def _answered(self, response: Response, ask: Ask) -> Iterator[Request]:
        if self.error:
            return
        is_missing = response.status == 404 or (response.status == 200 and self.says_not_found(response.body))
        known = self._known.get(ask.url)
        with self._judging(ask.url):
            if is_missing and ask.if_missing:
                self._unanswered.remove(ask.url)
                yield from self._requests(ask.if_missing())
            elif response.status == 304 and known:
                validators = {name: value for name, value in known.validators.items() if name in _CONDITIONS}
                yield from self._accept(ask, replace(known, validators=validators | self._expiry(ask)))
            elif response.status == 200:
                headers = {name: response.headers.get(name) for name in _CONDITIONS}
                validators = {name: value.decode("latin-1") for name, value in headers.items() if value}
                page = Page.store(self.folder, ask.url, response.body, validators=validators | self._expiry(ask))
                is_same = known and known.checksum == page.checksum
                yield from self._accept(ask, replace(page, fetched_at=known.fetched_at) if known and is_same else page)
            else:
                self.fail_on_status(response)

    def _failed(self, failure: Failure) -> None:
        self.fail_on_exception(failure.request.cb_kwargs["ask"].url, failure.value)  # type: ignore[attr-defined]

    def _accept(self, ask: Ask, page: Page) -> Iterator[Request]:
        known = self._known.get(page.url)
        earlier = known.context if known and known.checksum == page.checksum else {}
        page = replace(page, context=ask.context | self.annotate(page, earlier))
        if not known or known.checksum != page.checksum:
            self.report(Progress(len(self.pages), has_news=True))
            self.count_results(page)
        following = list(ask.then(page)) if ask.then else []
        self.pages[page.url] = page
        self._unanswered.remove(page.url)
        self.report(Progress(len(self.pages), has_news=False))
        yield from self._requests(following)

    @contextmanager
    def _judging(self, url: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.fail(f"Cannot write to {self.folder} ({error.strerror}). Make room or allow it, and refresh again.")
        # Whatever an unexpected page makes a parser raise, the cause is the page.
        except Exception as error:
            detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")[:200]
            self.fail(f"{url} is not the expected data ({detail}). {TRY_LATER}")

    def _check_size(self) -> None:
        """Compare each list that changed or vanished with its last good copy."""
        after = _by_list(self.pages.values())
        for url, old in _by_list(page for page in self._known.values() if self.wants(page.context)).items():
            if {page.checksum for page in old} == {page.checksum for page in after[url]}:
                continue
            with self._judging(url):
                context = (after[url] or old)[0].context
                had = sum(self.count_results(replace(page, context=context)) for page in old)
                has = sum(map(self.count_results, after[url]))
                if had - has > max(_TOLERATED_ROWS, _TOLERATED_SHARE * had) or had > has == 0:
                    self.fail(
                        f"{url} shrank from {had:,} to {has:,} results. "
                        "Refresh again later or, if that is right, with --accept-shrinking."
                    )

    def closed(self, reason: str) -> None:
        if reason != "finished":
            self.fail(f"The crawl stopped early ({reason}). Refresh again.")
        # Scrapy drops such a request without calling back.
        for url in sorted(self._unanswered):
            self.fail(f"{url} redirects to another site. {TRY_LATER}")
        if not self.error and not self.job.accept_shrinking:
            self._check_size()
        pages = sorted(self.pages.values(), key=lambda page: page.url)
        rows = None if self.error else self._extract_if_changed(pages)
        stats = self.crawler.stats
        gaps = [] if self.error else self.gaps()
        more = f" and {len(gaps) - 3} more" if len(gaps) > 3 else ""
        self.report(
            Outcome(
                list(self.job.known) if self.error else pages,
                self.error,
                self._is_unreachable,
                stats.get_value("downloader/request_count", 0),
                stats.get_value("downloader/response_bytes", 0),
                f"The site lacks {', '.join(gaps[:3])}{more}. What it has was kept." if gaps else None,
                None if self.error else rows,
            )
        )

    def _extract_if_changed(self, pages: list[Page]) -> bytes | None:
        if pages and [page.content for page in pages] == [page.content for page in self.job.known]:
            return None
        with self._judging(self.site):
            if pages and len(rows := self.extract(pages)):
                return pickle.dumps(rows, pickle.HIGHEST_PROTOCOL)
        self.fail(f"Nothing was found. Check pools and first_season under [sources.{self.name}], or refresh later.")
        return None
