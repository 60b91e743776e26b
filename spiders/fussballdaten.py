"""fussballdaten.de: a page for each match day of a league, in the layout of 2020 or that of 2026."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

import pyarrow as pa
from scrapy import Selector

from footballrank.common.page import Page, once_a_page
from footballrank.common.vocabulary import Status
from footballrank.spiders.engine.rows import Row, both, league_columns, report_table, season_on
from footballrank.spiders.engine.spider import Ask, SourceSpider

SITE = "https://www.fussballdaten.de"
LEAGUE_PATHS = {
    **{"bundesliga": "bundesliga", "bundesliga-2": "2liga", "3-liga": "3liga", "premier-league": "england"},
    **{"la-liga": "spanien", "serie-a": "italien", "ligue-1": "frankreich", "super-lig": "tuerkei"},
}
_USUAL_LAST_DAY = 38
_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4})")
_MATCH_DAY = re.compile(r"(\d+)\. Spieltag")


def day_url(pool: str, season: int, day: int) -> str:
    """The site names a season after the year in which it ends."""
    return f"{SITE}/{LEAGUE_PATHS[pool]}/{season + 1}/{day}/"


class FussballdatenSpider(SourceSpider):
    name = "fussballdaten"
    site = "fussballdaten.de"
    offered_pools = tuple(LEAGUE_PATHS)
    default_pools = ("bundesliga",)
    default_first_season = 2019
    pause_seconds = 2.0

    def first_pages(self) -> Iterator[Ask]:
        self._last_days: dict[tuple[str, int], int] = {}
        for pool in self.pools:
            for season in range(self.first_season, season_on(self.today) + 1):
                self._last_days[pool, season] = 0
                yield self._day(pool, season, 1)

    def _day(self, pool: str, season: int, day: int) -> Ask:
        context = {"pool": pool, "season": season, "day": day}
        look_further = partial(self.look_further, pool, season, day)
        return Ask(day_url(pool, season, day), context, self.other_days, look_further, date(season + 1, 8, 31))

    def other_days(self, page: Page) -> Iterator[Ask]:
        pool, season = key = page.context["pool"], page.context["season"]
        self._last_days[key] = max(self._last_days[key], _last_day(page))
        return (self._day(pool, season, day) for day in range(1, self._last_days[key] + 1))

    def look_further(self, pool: str, season: int, day: int) -> Iterator[Ask]:
        """Until one of its pages is found, a season's length is unknown."""
        if not self._last_days[pool, season] and day < _USUAL_LAST_DAY:
            yield self._day(pool, season, day + 1)

    def says_not_found(self, body: bytes) -> bool:
        return b"Not Found (#404)" in body

    def gaps(self) -> list[str]:
        gaps = []
        for (pool, season), last in self._last_days.items():
            found = sum(day_url(pool, season, day) in self.pages for day in range(1, last + 1))
            name = f"{pool} {season}/{(season + 1) % 100:02}"
            if not found or found < last:
                gaps.append(f"{last - found} of {last} match days of {name}" if found else f"all of {name}")
        return gaps


def _last_day(page: Page) -> int:
    """The last match day that the page links to, or that a double round-robin with its matches a day needs."""
    season_path = page.url.removeprefix(SITE).rstrip("/").rpartition("/")[0]
    linked = re.findall(rf"{re.escape(season_path)}/(\d\d?)/", page.read().decode(errors="replace"))
    matches = sum(row["round"] == f"{page.context['day']}. Spieltag" for row in _rows(page))
    return max(page.context["day"], 4 * matches - 2, *map(int, linked))


def _text(node: Selector, query: str) -> str:
    return " ".join("".join(node.css(query).getall()).split())


def _outcome(row: Selector, classes: list[str], goals: Sequence[str], has_result: bool) -> Row:
    ruling = _text(row, ".wertung-info ::text").casefold()
    if "abgesagt" in ruling:
        return {"status": Status.CANCELLED}
    if "live" in classes or "is-live" in classes:
        return {"status": Status.LIVE}
    # An unplayed match shows its kick-off time, and 18:30 looks like a score.
    if not has_result:
        return {"status": Status.SCHEDULED}
    if len(goals) != 2 or not all(map(str.isdecimal, goals)):
        return {"problem": f"unreadable score {':'.join(goals)!r}"}
    if ruling and "wertung" not in ruling and "gewertet" not in ruling:
        return {"problem": f"a score with the remark {ruling!r}"}
    return {"status": Status.AWARDED if ruling else Status.FINISHED} | both("score", [int(side) for side in goals])


def _old_row(row: Selector) -> tuple[Row, str]:
    """A match, and the text that gives its date and perhaps its match day."""
    home, link, away = row.xpath("a")
    classes = link.attrib.get("class", "").split()
    goals = link.xpath("normalize-space(span[1])").get("").split(":")
    teams = [side.attrib["title"].removeprefix("Details zu ").strip() for side in (home, away)]
    heading = row.xpath("preceding-sibling::div[contains(@class, 'datum-row')][1]//text()").getall()
    match = {"source_match_id": link.attrib.get("id"), **both("team", teams)}
    return match | _outcome(row, classes, goals, "ergebnis" in classes), " ".join(heading)


def _new_row(row: Selector) -> tuple[Row, str]:
    (link,) = row.css("a.srv2-ergebnis")
    classes = link.attrib["class"].split()
    names = [f".srv2-{side} a.srv2-team-name" for side in ("heim", "gast")]
    teams = [_text(row, f"{name}::attr(title)") or _text(row, f"{name} ::text") for name in names]
    goals = [_text(row, f"span.srv2-score-{side} ::text") for side in "hg"]
    match = both("team", [team.removeprefix("Details zu ") for team in teams])
    return match | _outcome(row, classes, goals, "has-result" in classes), link.attrib.get("title", "")


@once_a_page
def _rows(page: Page) -> list[Row]:
    pool, season, day = (page.context[key] for key in ("pool", "season", "day"))
    document = Selector(text=page.read().decode(errors="replace"))
    if (titled := _MATCH_DAY.search(_text(document, "head title::text"))) and int(titled[1]) != day:
        raise ValueError(f"it is match day {titled[1]}")
    matches = [*map(_new_row, document.css("div.spiel-row-v2"))]
    matches = matches or [*map(_old_row, document.css("div.content-spiele > div.spiele-row"))]
    if not matches:
        raise ValueError("it has neither of the two known layouts")
    rows = []
    for number, (match, caption) in enumerate(matches, 1):
        row = match | league_columns(pool, season) | {"url": page.url, "row_number": number}
        # Rearranged matches of other match days are listed too, under their own number.
        row["round"] = own[0] if (own := _MATCH_DAY.search(caption)) else f"{day}. Spieltag"
        if not (dated := _DATE.search(caption)) or not (row["home_team"] and row["away_team"]):
            row["problem"] = "no date or no team"
        else:
            row["match_date"] = played = date(int(dated[3]), int(dated[2]), int(dated[1]))
            if not date(season, 7, 1) <= played <= date(season + 1, 8, 31):
                raise ValueError(f"it has a match on {played}, in another season")
        rows.append(row)
    if all("problem" in row for row in rows):
        raise ValueError(rows[0]["problem"])
    return rows


def _missing_days(pages: Sequence[Page]) -> Iterator[Row]:
    """A row for each absent page, so that a part of a season does not pass for the whole."""
    seasons = defaultdict(list)
    for page in pages:
        seasons[page.context["pool"], page.context["season"]].append(page)
    for (pool, season), found in seasons.items():
        days = {page.context["day"] for page in found}
        for day in sorted(set(range(1, _last_day(found[0]) + 1)) - days):
            row = {"url": day_url(pool, season, day), "row_number": 1, "round": f"{day}. Spieltag"}
            yield row | league_columns(pool, season) | {"problem": "the site has no page for this match day"}


def extract(pages: Sequence[Page]) -> pa.Table:
    """Of a rearranged match that is on several pages, the copy with a score counts, then the one dated latest."""
    rows = [dict(row) for page in pages for row in _rows(page)]
    usable = sorted(
        (row for row in rows if "problem" not in row), key=lambda row: ("home_score" in row, row["match_date"])
    )
    seen = set()
    for row in reversed(usable):
        key = tuple(row[name] for name in ("pool", "season", "round", "home_team", "away_team"))
        if key in seen:
            row["problem"] = "also listed on another page"
        seen.add(key)
    return report_table([*rows, *_missing_days(pages)])
