"""FIFA's match feed: men's senior national teams, by competition and calendar year."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from urllib.parse import urldefrag, urlencode

import pyarrow as pa

from footballrank.common.page import Page, once_a_page
from footballrank.common.vocabulary import INTERNATIONAL, Status
from footballrank.spiders.engine.fifa import API, FifaSpider, english, read_answer
from footballrank.spiders.engine.rows import Row, both, report_table, shootout
from footballrank.spiders.engine.spider import Ask

WORLD_CUP = "17"
# Unfiltered, the feed has hundreds of club matches a day.
OTHER_COMPETITIONS = {
    "520": "World Cup qualifiers",
    "cesdwwnxbc5fmajgroc0hqzy2": "Friendlies",
    "10017": "FIFA Series",
    "504": "UEFA Nations League",
    "8tddm56zbasf57jkkay4kbf11": "European Championship",
    "gfskxsdituog2kqp9yiu7bzi": "European Championship qualifiers",
    "400132623": "Africa Cup of Nations",
    "400132628": "Asian Cup",
    "10012": "Asian Cup qualifiers",
    "emy1ibc8fu2l0fukh4vlu5xl5": "Asian Cup qualifiers",
    "400125862": "Copa América",
    "400132627": "Gold Cup",
    "cu0rmpyff5692eo06ltddjo8a": "Concacaf Nations League",
    "10013": "Arab Cup",
    "10015": "Arab Cup qualifiers",
    "6yeu4m8ey7hcaa5wuf6oe81iw": "Gulf Cup",
    "8dxsd8xnjm9n1ogo37yomgl3p": "ASEAN Championship",
}
FIRST_YEAR_OF_OTHERS = 2019
_LOOK_AHEAD = timedelta(days=180)

_STATUSES = {
    0: Status.FINISHED,
    1: Status.SCHEDULED,
    3: Status.LIVE,
    4: Status.ABANDONED,
    7: Status.POSTPONED,
    8: Status.CANCELLED,
    9: Status.AWARDED,
    10: Status.SCHEDULED,
    11: Status.LIVE,
    12: Status.SCHEDULED,
    13: Status.POSTPONED,
    99: Status.ABANDONED,
}
_AWARDED_TYPES = {11, 12}
# A shoot-out does not tell whether extra time was played, so its type is in neither set.
_TYPES_WITH_EXTRA_TIME, _TYPES_WITHOUT = {3, 5, 7, 8, 9}, {1, 4, 6}

_read_answer = once_a_page(read_answer)


def windows(today: date) -> list[tuple[str, int]]:
    """Each competition and calendar year that is worth asking for."""
    end = (today + _LOOK_AHEAD).year + 1
    world_cups = [(WORLD_CUP, year) for year in range(1930, end, 4) if not 1938 < year < 1950]
    return world_cups + [(other, year) for other in OTHER_COMPETITIONS for year in range(FIRST_YEAR_OF_OTHERS, end)]


def window_url(competition: str, year: int) -> str:
    """FIFA answers `null` to windows of much more than a year."""
    window = f"from={year}-01-01T00:00:00Z&to={year}-12-31T23:59:59Z"
    return f"{API}/calendar/matches?idCompetition={competition}&{window}&count=500&language=en"


class FifaMatchesSpider(FifaSpider):
    name = "fifa-matches"

    def first_pages(self) -> Iterator[Ask]:
        self._not_found: list[tuple[str, int]] = []
        for competition, year in windows(self.today):
            window = Ask(window_url(competition, year), {"season": year}, ended=date(year, 12, 31))
            # FIFA may retire an id of the smaller competitions. Without the World Cup, the feed is broken.
            if_missing = None if competition == WORLD_CUP else partial(self.note_gap, competition, year)
            yield replace(window, then=partial(self.next_part, window, 2, frozenset()), if_missing=if_missing)

    def says_not_found(self, body: bytes) -> bool:
        """A window without matches is an empty list instead."""
        return body.strip() == b"null"

    def note_gap(self, competition: str, year: int) -> Iterable[Ask]:
        self._not_found.append((OTHER_COMPETITIONS[competition], year))
        return ()

    def gaps(self) -> list[str]:
        return [f"{name} {year}" for name, year in sorted(set(self._not_found))]

    def next_part(self, window: Ask, number: int, seen: frozenset[str], page: Page) -> Iterator[Ask]:
        answer = _read_answer(page)
        ids = {match["IdMatch"] for match in answer["Results"]}
        if not ids or not answer.get("ContinuationToken"):
            return
        if ids <= seen:
            raise ValueError("FIFA repeats a part of the list instead of giving the next")
        yield replace(
            window,
            url=f"{urldefrag(page.url).url}#part={number}",
            query="&" + urlencode({"continuationhash": answer["ContinuationHash"]}),
            headers={"x-mdp-continuation-token": answer["ContinuationToken"]},
            then=partial(self.next_part, window, number + 1, seen | ids),
        )


def _is_mens_senior_side(side: Row) -> bool:
    """Age type 0 is unknown, which some senior competitions use."""
    return (side["Gender"], side["TeamType"], side["FootballType"]) == (1, 1, 0) and side["AgeType"] in (0, 7)


def _result(match: Row) -> Row:
    status, kind = _STATUSES.get(match["MatchStatus"]), match["ResultType"]
    score = match["HomeTeamScore"], match["AwayTeamScore"]
    if status is None:
        return {"problem": f"unknown match status {match['MatchStatus']}"}
    if status not in (Status.FINISHED, Status.AWARDED):
        return {"status": status}
    if None in score:
        return {"status": status, "problem": "over, but without a score"}
    if status is Status.AWARDED or kind in _AWARDED_TYPES:
        problem = "awarded, but the score names no winner" if score[0] == score[1] else None
        return {"status": Status.AWARDED, "problem": problem} | both("score", score)
    row = {"status": status} | both("score", score)
    # Without a shoot-out the kicks are null in some seasons and 0 in others.
    kicks = match["HomeTeamPenaltyScore"] or 0, match["AwayTeamPenaltyScore"] or 0
    if any(kicks):
        row |= shootout(kicks)
    if kind in _TYPES_WITH_EXTRA_TIME:
        row["has_extra_time"] = True
    elif kind in _TYPES_WITHOUT and not any(kicks):
        row |= {"has_extra_time": False} | both("score_90", score)
    return row


def _row(match: Row) -> Row:
    sides = match["Home"], match["Away"]
    stadium = match.get("Stadium") or {}
    row = {
        "pool": INTERNATIONAL,
        "is_national": True,
        "source_match_id": match["IdMatch"],
        # LocalDate is the clock at the venue, although it ends in Z.
        "match_date": date.fromisoformat((match.get("LocalDate") or match["Date"])[:10]),
        "kickoff_utc": datetime.fromisoformat(match["Date"]) if match.get("TimeDefined") else None,
        "competition": english(match["CompetitionName"]),
        "round": english(match.get("StageName")),
        "group_name": english(match.get("GroupName")),
        "stadium": english(stadium.get("Name")),
        "city": english(stadium.get("CityName")),
        "country": stadium.get("IdCountry"),
        **both("team", [side and english(side["TeamName"]) for side in sides]),
        **both("code", [side and side["IdCountry"] for side in sides]),
        **_result(match),
    }
    if not row["home_team"] or not row["away_team"]:
        row["problem"] = "the teams are not decided yet"
    elif not all(map(_is_mens_senior_side, sides)):
        row["problem"] = "not a match of men's senior national teams"
    return row


def extract(pages: Sequence[Page]) -> pa.Table:
    """A match that moved to another year can be in two windows. The copy that got further counts, then the later."""
    rows = [
        _row(match) | {"url": page.url, "row_number": number}
        for page in pages
        for number, match in enumerate(_read_answer(page)["Results"], 1)
    ]
    by_progress = sorted(rows, key=lambda row: (row.get("home_score") is not None, row["match_date"]))
    counted = {row["source_match_id"]: row for row in by_progress}
    for row in rows:
        if counted[row["source_match_id"]] is not row:
            row["problem"] = "FIFA lists this match twice"
    return report_table(rows)
