"""A column of dates, in any common spelling. The order of day and month is decided for the whole column."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from footballrank.common.errors import FootballRankError
from footballrank.spiders.tables.cells import Floats, text
from footballrank.spiders.tables.column import Cells
from footballrank.spiders.tables.text_table import Lines

DateOrder = Literal["dmy", "mdy", "ymd"]
CENTURY_PIVOT = 40
"""Without a season to go by, a two-digit year below this is 20xx."""

_MONTH_NAMES = (
    "jan ene gen",
    "feb fev fév",
    "mar mär mrz",
    "apr abr avr",
    "may mai mag mei",
    "jun giu juin",
    "jul lug juil",
    "aug ago aoû aou",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_TIME = re.compile(r"(?:T|\b)\d{1,2}:\d\d.*")
_ZONE = re.compile(r"\d\d:\d\d.*(Z|[+-]\d\d(:?\d\d)?)$")
_EXCEL_EPOCH = date(1899, 12, 30)
_NUMBER = r"\d(?:\d(?:\d\d)?)?"
_PLAIN = rf"^(?P<first>{_NUMBER})[-/.](?P<middle>{_NUMBER})[-/.](?P<last>{_NUMBER})(?:[T ]\d\d?:\d\d|$)"
"""Three numbers of one, two or four digits. Four at the start put the year first."""


def read_dates(
    cells: Cells[str],
    lines: Lines,
    name: str,
    order: DateOrder | None = None,
    usual: DateOrder | None = None,
    seasons: Floats | None = None,
) -> NDArray[np.datetime64]:
    """Each row's day, or NaT. `usual` is the layout's own order, for when the dates do not show one."""
    numbers, is_open = _numbers(cells)
    if is_open.any():
        order = order or _decide_order(numbers, is_open, cells, lines, name, usual)
        numbers[:, is_open] = numbers[[order.index(part) for part in "ymd"]][:, is_open]
    if seasons is None:
        return _days(*numbers, near=np.nan).take(cells.places)
    return _days(*numbers.take(cells.places, axis=1), near=seasons)


def _numbers(cells: Cells[str]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The three numbers of each distinct cell as they stand, zeros if it has none, and whether their order is open."""
    parts = pc.extract_regex(pa.array(cells.values, pa.string()), _PLAIN)
    if parts.null_count:
        is_plain = parts.is_valid().to_pylist()
        respelt = [cell if plain else _respelt(cell) for cell, plain in zip(cells.values, is_plain, strict=True)]
        parts = pc.extract_regex(pa.array([cell or "0000-0-0" for cell in respelt], pa.string()), _PLAIN)
    digits = parts.flatten()
    return np.array([part.cast(pa.int64()).to_numpy() for part in digits]), pc.binary_length(digits[0]).to_numpy() < 4


def _days(*numbers: NDArray[np.int64], near: Floats | float) -> NDArray[np.datetime64]:
    """A two-digit year takes the century that brings it nearest."""
    year, month, day = numbers
    centuries = np.round((np.where(np.isnan(near), CENTURY_PIVOT + 1949.5, near) - year) / 100).astype(np.int64)
    year = np.where(year < 100, year + 100 * centuries, year)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    is_real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(is_real, days, np.datetime64("NaT", "D"))


def kickoff(cell: str) -> datetime | None:
    """In UTC, for a time that states its zone."""
    if ":" not in cell or not _ZONE.search(cell):
        return None
    try:
        moment = datetime.fromisoformat(cell.strip())
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else None
    except (ValueError, OverflowError):
        return None


def _respelt(cell: str) -> str | None:
    """A date as `_PLAIN` takes it, with the year first if the spelling shows the order."""
    day = _TIME.sub("", text(cell) or "").lower()
    if re.fullmatch(r"\d{8}", day):
        return f"{int(day[:4]):04}-{int(day[4:6])}-{int(day[6:])}"
    if re.fullmatch(r"\d{5}([.,]\d+)?", day):
        return str(_EXCEL_EPOCH + timedelta(int(day[:5])))
    if re.fullmatch(r"-?\d{9,13}", day):
        # Since 1970, in seconds or, as pandas writes JSON, in milliseconds.
        is_milliseconds = abs(int(day)) > 4e9 or (int(day) % 86_400_000 == 0 and abs(int(day)) < 1e9)
        return str(date(1970, 1, 1) + timedelta(seconds=int(day) / (1000 if is_milliseconds else 1)))
    digits = re.findall(r"\d+", day)
    if any(len(part) not in (1, 2, 4) for part in digits):
        return None
    digits = [str(int(part)).zfill(len(part)) for part in digits]
    words = re.findall(r"[^\W\d]+", day)
    months = [month for word in words if (month := _MONTHS.get(word[:4]) or _MONTHS.get(word[:3]))]
    if months and len(digits) == 2 and max(map(len, digits)) > 1:
        year, day = digits if len(digits[0]) == 4 else reversed(digits)
        return f"{year.zfill(4)}-{months[-1]}-{day}"
    return "-".join(digits) if len(digits) == 3 else None


def _decide_order(
    numbers: NDArray[np.int64],
    is_open: NDArray[np.bool_],
    cells: Cells[str],
    lines: Lines,
    name: str,
    usual: DateOrder | None,
) -> DateOrder:
    def example(is_such: NDArray[np.bool_]) -> str | None:
        if not (is_such := is_such & is_open).any():
            return None
        row = int(is_such.take(cells.places).argmax())
        return f"{cells[row].strip()!r} on line {lines[row]}"

    first, middle, _ = numbers
    day_first = example((first > 12) & (first <= 31) & (middle <= 12))
    month_first = example((middle > 12) & (middle <= 31) & (first <= 12))
    if day_first and month_first:
        raise FootballRankError(
            f"{name} mixes day-first dates ({day_first}) with month-first ones ({month_first}). "
            "Correct them, or give --date-order dmy or mdy to set the others aside."
        )
    firsts, middles, lasts = map(set, numbers[:, is_open].tolist())
    # 24-08-16, 24-08-17, ...: the part that changes least is more likely the year.
    may_be_year_first = max(lasts) <= 31 and max(middles) <= 12 and (len(firsts) < len(lasts) or max(firsts) > 31)
    if (day_first or month_first) and not may_be_year_first:
        return "dmy" if day_first else "mdy"
    doubtful = example((first != middle) | may_be_year_first)
    if usual or not doubtful:
        return usual or "dmy"
    raise FootballRankError(
        f"The dates in {name} do not show their order, as with {doubtful}. "
        f"Give --date-order {'dmy, mdy or ymd' if may_be_year_first else 'dmy or --date-order mdy'}."
    )
