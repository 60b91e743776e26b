"""Scores as people write them. A shoot-out never ends up in the score."""

import re
from functools import lru_cache
from typing import NamedTuple

from footballrank.common.vocabulary import Status
from footballrank.spiders.tables.cells import number, text

_STATUS_WORDS = {
    Status.FINISHED: "finished|ft|fulltime|final|post|played|complete|completed|matchfinished",
    Status.AWARDED: "awarded|awd|wo|walkover|forfeit|forfeited",
    Status.SCHEDULED: "scheduled|pre|timed|ns|notstarted|upcoming|fixture|tbd|tba|v|vs|x",
    Status.LIVE: "live|in|inplay|inprogress|paused|ht|halftime",
    Status.POSTPONED: "postponed|pp|p|ppd|pst|postp",
    Status.ABANDONED: "abandoned|aa|abd|aban|suspended",
    Status.CANCELLED: "cancelled|canceled|cc|canc|void|annulled",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split("|")}
_PAIR = re.compile(r"(?<![\d.,])(\d{1,3})(?:[.,]0+)? ?[-:x] ?(\d{1,3})(?:[.,]0+)?(?!\d|[.,]\d)")
_KICKS_BESIDE = re.compile(r"(?:\((\d+)\) ?(\d+)|(\d+) ?\((\d+)\)) ?[-:] ?(?:(\d+) ?\((\d+)\)|\((\d+)\) ?(\d+))")
_SHOOTOUT = re.compile(r"(?:won|win|wins|on|after|ft)*(?:p|pens?|penalty|penalties|pks?|pso|so|shootout|ie|ne|tab|ap)")
_EXTRA_TIME = re.compile(r"aet|(?:after)?extratime|et|ot|overtime|nv")


class Score(NamedTuple):
    status: Status | None = None
    home_score: int | None = None
    away_score: int | None = None
    has_extra_time: bool | None = None
    home_shootout: int | None = None
    away_shootout: int | None = None
    problem: str | None = None


def _letters(cell: str) -> str:
    return re.sub(r"[\W\d_]", "", cell.lower())


def read_status(cell: str) -> Status | None:
    return _STATUSES.get(_letters(cell))


def went_to_extra_time(cell: str) -> bool | None:
    """From a note on how a match was decided. A shoot-out does not say: some follow the 90 minutes directly."""
    word = _letters(cell)
    return True if _EXTRA_TIME.fullmatch(word) else False if word in ("regulation", "minutes") else None


def read_sides(home_cell: str, away_cell: str) -> Score:
    """A score in two cells."""
    home, away = text(home_cell), text(away_cell)
    if home and away:
        sides = (f"{value:g}" if (value := number(side)) >= 0 else side for side in (home, away))
        return read_score("-".join(sides))
    if (only := home or away) and not read_status(only):
        return Score(problem=f"only one side has a score: {only!r}")
    return read_score(only or "")


@lru_cache(maxsize=2**14)
def read_score(cell: str) -> Score:
    """`2-1`, `2:1 (1:0)`, `2-1 aet`, `1-1 (4-3 pens)`, `(4) 1-1 (3)`, `postponed` and the like."""
    written = re.sub("[‐-―−]", "-", (text(cell) or "").lower()).lstrip("'")
    unreadable = Score(problem=f"unreadable score {cell.strip()[:40]!r}")
    # 15:00 is a kick-off time.
    if len(written) > 80 or re.fullmatch(r"\d\d:00", written):
        return unreadable
    if not re.search(r"\d", written):
        status = read_status(written.partition("-")[0]) or read_status(written)
        status = status if _letters(written) else Status.SCHEDULED
        return unreadable if status in (None, Status.FINISHED) else Score(status)
    if beside := _KICKS_BESIDE.fullmatch(written):
        home, away = beside[2] or beside[3], beside[5] or beside[8]
        return read_score(f"{home}-{away} ({beside[1] or beside[4]}-{beside[6] or beside[7]} pens)")
    pairs = [(int(home), int(away)) for home, away in _PAIR.findall(written)]
    rest = _PAIR.sub(" ", written)
    if not pairs or re.search(r"\d(?!ot)", rest) or written.startswith("-"):
        return unreadable
    words = re.findall(r"[^\W\d]+", rest.replace(".", "").replace("/", "").replace("extra time", "extratime"))
    has_extra_time = any(map(_EXTRA_TIME.fullmatch, words)) or None
    if any(map(_SHOOTOUT.fullmatch, words)) or _is_unmarked_shootout(pairs):
        return _with_shootout(pairs, written, has_extra_time)
    notes = [word for word in words if not _EXTRA_TIME.fullmatch(word) and word not in ("ht", "after")]
    status = read_status("".join(notes)) if notes else Status.FINISHED
    if status is None or any(home > pairs[0][0] or away > pairs[0][1] for home, away in pairs[1:]):
        return unreadable
    return Score(status, *pairs[0], has_extra_time)


def _is_unmarked_shootout(pairs: list[tuple[int, int]]) -> bool:
    """In `1-1 (4-3)` the second pair cannot be the half-time score."""
    return len(pairs) == 2 and pairs[0][0] == pairs[0][1] < max(pairs[1]) and pairs[1][0] != pairs[1][1]


def _with_shootout(pairs: list[tuple[int, int]], written: str, has_extra_time: bool | None) -> Score:
    first, last = pairs[0], pairs[-1]
    if len(pairs) == 1 and first[0] == first[1]:
        return Score(Status.FINISHED, *first, has_extra_time)
    # The kicks lead in `4-3 pens (1-1)`. They follow in `1-1 (4-3 pens)`, and in `2-1 (4-3 pens)` after a second leg.
    label = _letters(re.split("[(,]", _PAIR.split(written)[3])[0])
    kicks_lead = first[0] != first[1] and _SHOOTOUT.fullmatch(label)
    if kicks_lead and len(pairs) > 1 and pairs[1][0] == pairs[1][1]:
        if label in ("ie", "ne"):
            # German usage adds the kicks to the goals, or does not.
            return Score(Status.FINISHED, *max(pairs[1:]), has_extra_time)
        return Score(Status.FINISHED, *pairs[1], has_extra_time, *first)
    if len(pairs) > 1 and not kicks_lead and last[0] != last[1]:
        return Score(Status.FINISHED, *first, has_extra_time, *last)
    return Score(problem=f"the score {written!r} does not tell the goals from the shoot-out")
