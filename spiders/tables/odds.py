"""One set of prices a market for each row, from the sharpest bookmaker that the row has in full."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footballrank.spiders.tables.cells import Floats, number, numbers, text
from footballrank.spiders.tables.column import Cells

Columns = Mapping[str, Cells[str]]

# football-data.co.uk's prefixes. A `c` after one marks closing odds. Best-of-market odds come last: they are no book.
_PREFIXES = {
    "pinnacle": "ps p pinny",
    "average": "avg bbav",
    "betfair_exchange": "bfe betfairexch",
    "bet365": "b365 bet365",
    "william_hill": "wh",
    "bwin": "bw",
    "ladbrokes": "lb",
    "interwetten": "iw",
    "gamebookers": "gb",
    "sportingbet": "sb",
    "betvictor": "vc bv",
    "stan_james": "sj",
    "stanleybet": "sy",
    "sporting_odds": "so",
    "blue_square": "bs",
    "maximum": "max bbmx",
}
_BOOKS = sorted(
    (
        (bookmaker + "_closing" * is_closing, prefix + "c" * is_closing, is_closing)
        for is_closing in (True, False)
        for bookmaker, prefixes in _PREFIXES.items()
        for prefix in prefixes.split()
    ),
    key=lambda book: book[0].startswith("maximum"),
)
_RESULT_KEYS = [
    (bookmaker, tuple(pattern.format(prefix, outcome) for outcome in "hda"))
    for bookmaker, prefix, _ in _BOOKS
    for pattern in (("{0}{1}", "{1}{0}") if prefix in ("avg", "max") else ("{0}{1}",))
]
_TOTAL_KEYS = [(f"{prefix}>25", f"{prefix}<25") for _, prefix, _ in _BOOKS]
# The market's line goes with that market's prices. `BbAH` is a count of bookmakers, and `BbAHh` the line.
_HANDICAP_KEYS = [
    (line, f"{prefix}ahh", f"{prefix}aha")
    for _, prefix, is_closing in _BOOKS
    for line in (["ahch"] if is_closing else ["bbahh"] if prefix.startswith("bb") else [f"{prefix}ah", "ahh"])
]
ODDS_KEYS = frozenset(
    key for keys in (*(keys for _, keys in _RESULT_KEYS), *_TOTAL_KEYS, *_HANDICAP_KEYS) for key in keys
)

PLAUSIBLE_BOOK = (0.9, 1.3)
"""Prices whose implied chances sum to less or more than this hold a typing error."""

_RESULT = ("home_odds", "draw_odds", "away_odds")
_HANDICAP = ("handicap", "home_handicap_odds", "away_handicap_odds")
_TOTAL = ("goal_line", "over_odds", "under_odds")
_PRICES = (*_RESULT, *_HANDICAP[1:], *_TOTAL[1:])
_LINES = {"handicap", "goal_line", "expected_margin", *(keys[0] for keys in _HANDICAP_KEYS)}


def read_odds(fields: Columns, columns: Columns, size: int) -> dict[str, Any]:
    """The odds columns of a report: from the plainly named `fields`, else from bookmakers' `columns`."""
    odds: dict[str, Any] = {
        field: numbers(fields[field], _line) for field in ("handicap", "goal_line") if field in fields
    }
    if "expected_margin" in fields and "handicap" not in odds:
        odds["handicap"] = 0 - numbers(fields["expected_margin"], _line)
    odds |= {field: _prices(fields[field]) for field in _PRICES if field in fields}
    if odds and "bookmaker" in fields:
        odds["bookmaker"] = fields["bookmaker"].map(_bookmaker)

    keys_present = ODDS_KEYS.intersection(columns)
    if not keys_present:
        return odds

    def offers(choices: Sequence[tuple[str, ...]], lines: int = 0) -> Iterator[tuple[int, list[Floats]]]:
        for choice, keys in enumerate(choices):
            if keys_present.issuperset(keys):
                cells = [columns[key] for key in keys]
                prices = np.array(list(map(_prices, cells[lines:])))
                chances = (1 / prices).sum(axis=0)
                prices[:, (chances < PLAUSIBLE_BOOK[0]) | (chances > PLAUSIBLE_BOOK[1])] = np.nan
                yield choice, [*(numbers(line, _line) for line in cells[:lines]), *prices]

    if "home_odds" not in odds and (best := _first_whole(offers([keys for _, keys in _RESULT_KEYS]), 3, size)):
        odds |= dict(zip(_RESULT, best[1], strict=True))
        odds["bookmaker"] = Cells([None, *(bookmaker for bookmaker, _ in _RESULT_KEYS)], best[0] + 1)
    if "handicap" not in odds and (best := _first_whole(offers(_HANDICAP_KEYS, lines=1), 3, size)):
        odds |= dict(zip(_HANDICAP, best[1], strict=True))
    if "goal_line" not in odds and (best := _first_whole(offers(_TOTAL_KEYS), 2, size)):
        odds |= dict(zip(_TOTAL, [np.where(np.isnan(best[1][0]), np.nan, 2.5), *best[1]], strict=True))
    return odds


def odds_columns(fields: Columns, columns: Columns) -> Iterator[tuple[Cells[str], Callable[[str], float]]]:
    """Every column of lines or prices, and what reads its cells."""
    for name, cells in (*fields.items(), *((key, columns[key]) for key in sorted(ODDS_KEYS.intersection(columns)))):
        if name in _LINES:
            yield cells, _line
        elif name in ODDS_KEYS or name in _PRICES:
            yield cells, _price


def _first_whole(
    offers: Iterator[tuple[int, list[Floats]]], width: int, size: int
) -> tuple[NDArray[np.int_], Floats] | None:
    """For each row, the first offer with all its values, and those values."""
    chosen, values = np.full(size, -1), np.full((width, size), np.nan)
    for choice, offer in offers:
        stacked = np.array(offer)
        taken = (chosen < 0) & ~np.isnan(stacked).any(axis=0)
        chosen[taken] = choice
        np.copyto(values, stacked, where=taken)
        if (chosen >= 0).all():
            break
    return (chosen, values) if (chosen >= 0).any() else None


def _prices(cells: Cells[str]) -> Floats:
    """Decimal odds. A column is American if most of it is 100 or more in size, as no decimal column is."""
    values = numbers(cells, _price)
    size = np.abs(values)
    if np.count_nonzero(size >= 100) > np.count_nonzero(size < 100):
        size[size < 100] = np.nan
        return 1 + np.where(values > 0, size / 100, 100 / size)
    return np.where(values > 1, values, np.nan)


@lru_cache(maxsize=2**16)
def _price(cell: str) -> float:
    if fraction := re.fullmatch(r"(\d{1,4})/([1-9]\d{0,3})", cell.strip()):
        return 1 + int(fraction[1]) / int(fraction[2])
    return 2.0 if cell.strip().lower() in ("evs", "evens") else number(cell)


@lru_cache(maxsize=2**12)
def _line(cell: str) -> float:
    """A number, `PK` for level, or a split line such as `-0.5,-1`."""
    if cell.strip().lower() in ("pk", "pick", "even"):
        return 0.0
    if math.isnan(value := number(cell)) and len(halves := re.split("[,/]", cell)) == 2:
        first, second = map(number, halves)
        return (first + (-abs(second) if halves[0].strip().startswith("-") else second)) / 2
    return value


def _bookmaker(cell: str) -> str | None:
    return re.sub(r"\W+", "_", (text(cell) or "").lower()).strip("_") or None
