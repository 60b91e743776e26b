"""Every release of FIFA's men's ranking, under both families of release ids."""

from collections.abc import Iterator, Sequence
from datetime import date
from urllib.parse import quote

import pyarrow as pa

from footballrank.common.page import Page, once_a_page
from footballrank.common.reports import RANKING_REPORT
from footballrank.spiders.engine.fifa import API, FifaSpider, english, read_answer
from footballrank.spiders.engine.rows import Row, data_pages, report_table
from footballrank.spiders.engine.spider import Ask
from footballrank.spiders.tables.results import joined, with_columns

NUMERIC_LIST = f"{API}/rankingschedules/all?type=0&gender=1&language=en"
NUMERIC_TABLE = API + "/rankingsbyschedule?rankingScheduleId={}&language=en"
FRS_LIST = f"{API}/fifarankings/rankingschedules/all?type=0&gender=1&sportType=0&language=en"
FRS_TABLE = API + "/fifarankings/rankings/rankingsbyschedule?rankingScheduleId={}&count=300&language=en"
# The two families date one release up to three days apart. Different releases are weeks apart.
_SAME_RELEASE_DAYS = 5


class FifaRankingSpider(FifaSpider):
    name = "fifa-ranking"
    counted_column = "points"

    def first_pages(self) -> Iterator[Ask]:
        yield Ask(NUMERIC_LIST, {"is_index": True}, self.numeric_releases)
        yield Ask(FRS_LIST, {"is_index": True}, self.frs_releases)

    def numeric_releases(self, page: Page) -> Iterator[Ask]:
        for entry in _results(page):
            yield from self._release(NUMERIC_TABLE, entry["IdRankingSchedule"], entry["OfficialDate"])

    def frs_releases(self, page: Page) -> Iterator[Ask]:
        for entry in _results(page):
            if entry["RankingApproved"] and entry["PublicationDateUTC"]:
                yield from self._release(FRS_TABLE, entry["IdRankingSchedule"], entry["PublicationDateUTC"])

    def _release(self, table: str, release_id: str, published: str) -> Iterator[Ask]:
        """An FRS table does not say which release it is, and the digits of its id are not its date."""
        day = date.fromisoformat(published[:10])
        if day <= self.today:
            context = {"release_id": release_id, "release_date": day.isoformat(), "season": day.year}
            yield Ask(table.format(quote(release_id, safe="")), context, ended=day)


def _results(page: Page) -> list[Row]:
    answer = read_answer(page)
    if not answer["Results"]:
        raise ValueError("the table is empty")
    if answer.get("ContinuationToken"):
        raise ValueError("it is only the first part of the table")
    return answer["Results"]


def _release_date(page: Page) -> date:
    return date.fromisoformat(page.context["release_date"])


def _rows(page: Page) -> Iterator[Row]:
    release_id, day = page.context["release_id"], _release_date(page)
    listed = set()
    for number, entry in enumerate(_results(page), 1):
        if entry.get("IdSchedule") not in (None, release_id):
            raise ValueError(f"it is release {entry['IdSchedule']}")
        team, code = english(entry["TeamName"]), entry["IdCountry"]
        # Where both are given, TotalPoints is rounded.
        points = entry["TotalPoints"] if entry.get("DecimalTotalPoints") is None else entry["DecimalTotalPoints"]
        problem = None
        if not team or points is None:
            problem = "no team or no points"
        elif (code or team) in listed:
            problem = "listed twice in this release"
        listed.add(code or team)
        yield {
            "url": page.url,
            "row_number": number,
            "release_id": release_id,
            "release_date": day,
            "team": team,
            "code": code,
            "confederation": entry.get("ConfederationName"),
            "rank": entry["Rank"],
            "points": points,
            "problem": problem,
        }


@once_a_page
def _table(page: Page) -> pa.Table:
    return report_table(_rows(page), RANKING_REPORT)


def extract(pages: Sequence[Page]) -> pa.Table:
    """Of a release in both families the FRS copy counts: it has the true publication date and unrounded points."""
    tables = data_pages(pages)
    frs = {page.context["release_id"]: _release_date(page) for page in tables if "/fifarankings/" in page.url}

    def table(page: Page) -> pa.Table:
        close = (name for name, day in frs.items() if abs(day - _release_date(page)).days <= _SAME_RELEASE_DAYS)
        if page.context["release_id"] not in frs and (twin := next(close, None)):
            return with_columns(_table(page), problem=f"the same release as {twin}")
        return _table(page)

    return joined(map(table, tables))
