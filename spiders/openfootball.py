"""openfootball's JSON files: fixtures, stages and 90-minute scores of World Cups, Euros and five leagues."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Any

import pyarrow as pa

from footballrank.common.page import Page, once_a_page
from footballrank.common.vocabulary import INTERNATIONAL, Status
from footballrank.spiders.engine.rows import Row, both, league_columns, read_json, report_table, shootout
from footballrank.spiders.engine.spider import Ask, SourceSpider, nothing
from footballrank.spiders.tables.results import joined

SITE = "https://raw.githubusercontent.com/openfootball"
LEAGUE_CODES = {"premier-league": "en.1", "bundesliga": "de.1", "la-liga": "es.1", "serie-a": "it.1", "ligue-1": "fr.1"}
FIRST_LEAGUE_SEASON = 2010
_TOURNAMENTS = {"worldcup": ("FIFA World Cup", 1930), "euro": ("UEFA Euro", 2020)}
_STATUSES = {status.value: status for status in Status} | {"canceled": Status.CANCELLED}
_OVERDUE_AFTER = timedelta(days=7)
# An open slot of a knock-out match, such as W101, 1A or 3A/B/C, or the winner of a play-off.
_PLACEHOLDER = re.compile(r"[WL]\d+|\d[A-L](/[A-L])*|.*\b(winners?|losers?|runners?-up)\b.*|N\.N\.", re.IGNORECASE)
_ZONED_TIME = re.compile(r"(\d\d?):(\d\d) UTC([+-]\d\d?)")


def league_url(pool: str, season: int) -> str:
    return f"{SITE}/football.json/master/{season}-{(season + 1) % 100:02}/{LEAGUE_CODES[pool]}.json"


def tournament_url(name: str, year: int) -> str:
    return f"{SITE}/{name}.json/master/{year}/{name}.json"


class OpenfootballSpider(SourceSpider):
    name = "openfootball"
    site = "raw.githubusercontent.com"
    offered_pools = (INTERNATIONAL, *LEAGUE_CODES)
    pause_seconds = 0.25

    def first_pages(self) -> Iterator[Ask]:
        """There is no index, and not every season has a file."""
        for name, (competition, first_year) in _TOURNAMENTS.items():
            for year in range(first_year, self.today.year + 2, 4):
                context = {"pool": INTERNATIONAL, "season": year, "competition": competition}
                yield Ask(tournament_url(name, year), context, if_missing=nothing)
        for pool in LEAGUE_CODES:
            for season in range(FIRST_LEAGUE_SEASON, (self.today - timedelta(days=150)).year + 1):
                yield Ask(league_url(pool, season), {"pool": pool, "season": season}, if_missing=nothing)

    def annotate(self, page: Page, earlier: dict[str, Any]) -> dict[str, Any]:
        """Files get abandoned in mid-season. Their fixtures must not pass for matches still to come."""
        unplayed = earlier["unplayed_days"] if "unplayed_days" in earlier else _unplayed_days(page)
        limit = (self.today - _OVERDUE_AFTER).isoformat()
        return {"unplayed_days": unplayed, "stale_until": max((day for day in unplayed if day < limit), default="")}


def _unplayed_days(page: Page) -> list[str]:
    days = {match.get("date") for match in _matches(page) if not match.get("score") and "status" not in match}
    return sorted(filter(None, days))


def _matches(page: Page) -> list[Row]:
    file = read_json(page)
    if "rounds" in file:
        return [{"round": part["name"]} | match for part in file["rounds"] for match in part["matches"]]
    return file["matches"]


def _has_goal_after_90(match: Row) -> bool:
    """Stoppage time is written `90+2`, or as minute 90 with an offset."""
    goals = (match.get("goals1") or []) + (match.get("goals2") or [])
    return any(int(re.sub(r"\D.*", "", str(goal.get("minute"))) or 0) > 90 for goal in goals)


def _result(match: Row) -> Row:
    score = match.get("score") or {}
    if isinstance(score, list):
        score = {"ft": score}
    final = score.get("et") or score.get("ft")
    status = _STATUSES.get(match.get("status") or (Status.FINISHED if final else Status.SCHEDULED))
    if status is None:
        return {"problem": f"unknown status {match['status']!r}"}
    if status not in (Status.FINISHED, Status.AWARDED):
        return {"status": status}
    if not final:
        return {"status": status, "problem": "over, but without a score"}
    row = {"status": status} | both("score", final)
    # Some files give the score after extra time as `ft`. A late goal betrays them, and leaves the 90 minutes unknown.
    if status is Status.FINISHED and (score.get("et") or not _has_goal_after_90(match)):
        row |= both("score_90", score.get("ft")) | {"has_extra_time": bool(score.get("et"))}
    return row | shootout(score["p"]) if score.get("p") else row


def _venue(ground: str) -> Row:
    """`Wembley Stadium, London`, `Boston (Foxborough)`, `Toronto`, or rarely a stadium alone."""
    stadium, _, place = ground.rpartition(", ")
    if not stadium and re.search(r"stadi|estádio|stade\b|arena", place, re.IGNORECASE):
        return {"stadium": place}
    return {"stadium": stadium or None, "city": place.rpartition("(")[2].rstrip(")") or None}


def _row(match: Row, context: dict[str, Any]) -> Row:
    sides = [side if isinstance(side, dict) else {"name": side} for side in (match["team1"], match["team2"])]
    day = date.fromisoformat(match["date"]) if match.get("date") else None
    row = {
        "match_date": day,
        "round": match.get("round"),
        "group_name": match.get("group"),
        **both("team", [side["name"] for side in sides]),
        **_venue(match.get("ground") or ""),
        **_result(match),
    }
    if context["pool"] == INTERNATIONAL:
        row |= {"pool": INTERNATIONAL, "is_national": True, "competition": context["competition"]}
        row |= both("code", [side.get("code") for side in sides])
    else:
        row |= league_columns(context["pool"], context["season"])
    if day and (time := _ZONED_TIME.fullmatch(match.get("time") or "")):
        hour, minute, offset = map(int, time.groups())
        row["kickoff_utc"] = datetime(day.year, day.month, day.day) + timedelta(hours=hour - offset, minutes=minute)
    if not day:
        row["problem"] = "no date"
    elif any(not side["name"] or _PLACEHOLDER.fullmatch(side["name"]) for side in sides):
        row["problem"] = "the teams are not decided yet"
    elif row.get("status") is Status.SCHEDULED and match["date"] <= context.get("stale_until", ""):
        row["problem"] = "the file is stale: the date has passed and there is no score"
    return row


@once_a_page
def _table(page: Page) -> pa.Table:
    if not (matches := _matches(page)):
        raise ValueError("it lists no matches")
    return report_table(
        _row(match, page.context) | {"url": page.url, "row_number": number} for number, match in enumerate(matches, 1)
    )


def extract(pages: Sequence[Page]) -> pa.Table:
    return joined(map(_table, pages))
