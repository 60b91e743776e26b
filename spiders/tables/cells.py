"""Single cells, and columns of numbers."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from footballrank.spiders.tables.column import Cells

Floats = NDArray[np.float64]

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "-", "--", "–", "—", "?", "\\n"})
_TRUE = frozenset(
    {"true", "t", "yes", "y", "1", "1.0", "x", "neutral", "wahr", "ja", "vrai", "oui", "verdadero", "si", "sí"}
)
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0", "falsch", "nein", "faux", "non", "falso"})
_PLAIN = {
    **dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff")),
    **dict.fromkeys(map(ord, "‘’"), "'"),
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
}
"""Invisible marks, curly apostrophes and full-width ASCII."""


@lru_cache(maxsize=2**16)
def text(cell: str) -> str | None:
    """Trimmed, with single spaces and composed accents. None for the usual ways of writing nothing."""
    tidy = unicodedata.normalize("NFC", " ".join(cell.translate(_PLAIN).split()))
    return None if tidy.lower() in MISSING else tidy


def flag(cell: str) -> bool | None:
    word = (text(cell) or "").lower()
    return True if word in _TRUE else False if word in _FALSE else None


@lru_cache(maxsize=2**16)
def number(cell: str) -> float:
    """With a decimal point or comma. NaN for anything else."""
    tidy = (text(cell) or "").replace(",", ".").replace("−", "-").replace("–", "-")
    tidy = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", tidy)
    is_number = re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", tidy)
    return float(tidy) if is_number and abs(float(tidy)) < 1e9 else math.nan


@lru_cache(maxsize=2**12)
def count(cell: str) -> int | None:
    value = number(cell)
    return int(value) if value >= 0 and value.is_integer() else None


def numbers(cells: Cells[str], parse: Callable[[str], float | None] = number) -> Floats:
    return cells.array(parse, np.float64)


def counts(cells: Cells[str]) -> Floats:
    return numbers(cells, count)


def seasons(cells: Cells[str]) -> Floats:
    """The starting year of `2012`, `2012/13` or `2012-2013`. Beside codes such as `2122`, `1920` is not a year."""

    def first_digits(cell: str) -> float:
        digits = re.match(r"\d{3,4}(?!\d)", text(cell) or "")
        return float(digits[0]) if digits else math.nan

    years = numbers(cells, first_digits)
    return np.full_like(years, np.nan) if ((years < 1850) | (years > 2099)).any() else years
