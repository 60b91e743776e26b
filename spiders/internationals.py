"""martj42/international_results: every match of men's national teams since 1872, and their shoot-outs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from footballrank.common.page import Page, once_a_page
from footballrank.common.vocabulary import INTERNATIONAL, Status
from footballrank.spiders.engine.rows import Row, read_csv, report_table
from footballrank.spiders.engine.spider import Ask, SourceSpider
from footballrank.spiders.tables.cells import text
from footballrank.spiders.tables.dates import read_dates
from footballrank.spiders.tables.results import joined, with_columns
from footballrank.spiders.tables.text_table import open_table

SITE = "https://raw.githubusercontent.com/martj42/international_results/master"
RESULTS, SHOOTOUTS = f"{SITE}/results.csv", f"{SITE}/shootouts.csv"
_POOL = {"pool": INTERNATIONAL, "is_national": True}
_SHOOTOUT_KEYS = {"date", "hometeam", "awayteam", "winner"}


class InternationalsSpider(SourceSpider):
    name = "internationals"
    site = "raw.githubusercontent.com"
    offered_pools = (INTERNATIONAL,)
    pause_seconds = 0.25

    def first_pages(self) -> Iterator[Ask]:
        if self.job.first_season is not None:
            self.fail("All seasons are in one file. Remove first_season from [sources.internationals].")
        yield Ask(RESULTS)
        yield Ask(SHOOTOUTS)

    def count_results(self, page: Page) -> int:
        return len(_shootouts(page)) if page.url == SHOOTOUTS else super().count_results(page)


@once_a_page
def _shootouts(page: Page) -> list[Row]:
    name = "shootouts.csv"
    table = open_table(page.read(), name, _SHOOTOUT_KEYS).read(_SHOOTOUT_KEYS)
    if set(table.columns) != _SHOOTOUT_KEYS:
        raise ValueError("it is not a table of shoot-outs")
    columns = {
        "row_number": table.lines.tolist(),
        "match_date": read_dates(table.column("date"), table.lines, name, "dmy").tolist(),
        **{heading: table.column(heading).map(text) for heading in ("home_team", "away_team", "winner")},
    }
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True), url=page.url, **_POOL) for row in rows]


def _join_shootouts(results: pa.Table, shootouts: list[Row]) -> pa.Table:
    """The files share no key, and may list the sides in another order."""
    days = pa.array([shootout["match_date"] for shootout in shootouts], pa.date32())
    is_candidate = pc.and_(
        pc.is_in(results["match_date"], days.drop_null()), pc.equal(results["status"], Status.FINISHED)
    )
    scores = results.select(["row_number", "match_date", "home_team", "away_team", "home_score", "away_score"])
    candidates = defaultdict(list)
    for match in scores.filter(is_candidate).to_pylist():
        candidates[match["match_date"], frozenset((match["home_team"], match["away_team"]))].append(match)
    winners, unmatched = {}, []
    for shootout in shootouts:
        teams = frozenset((shootout["home_team"], shootout["away_team"]))
        found = candidates[shootout["match_date"], teams]
        if len(found) > 1:
            found = [match for match in found if match["home_score"] == match["away_score"]]
        if len(found) != 1:
            unmatched.append(shootout | {"problem": "a shoot-out that belongs to no single result"})
        elif shootout["winner"] not in teams:
            unmatched.append(shootout | {"problem": "a shoot-out won by neither side"})
        elif found[0]["row_number"] in winners:
            unmatched.append(shootout | {"problem": "a second shoot-out for one result"})
        else:
            winners[found[0]["row_number"]] = "home" if shootout["winner"] == found[0]["home_team"] else "away"
    places = pc.index_in(results["row_number"], pa.array(winners, pa.int32()))
    results = with_columns(results, shootout_winner=pa.array(winners.values(), pa.large_string()).take(places))
    return joined([results, report_table(unmatched)]) if unmatched else results


def extract(pages: Sequence[Page]) -> pa.Table:
    results = next((read_csv(page, **_POOL) for page in pages if page.url == RESULTS), report_table([]))
    shootouts = [shootout for page in pages if page.url == SHOOTOUTS for shootout in _shootouts(page)]
    return _join_shootouts(results, shootouts) if shootouts else results
