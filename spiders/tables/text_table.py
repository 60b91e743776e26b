"""The bytes of a CSV, Excel, Parquet or JSON file, gzipped or not, as columns of text under their header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from footballrank.common.errors import FootballRankError
from footballrank.spiders.tables.column import Cells
from footballrank.spiders.tables.delimited import Delimited
from footballrank.spiders.tables.formats import Row, readings

Lines = NDArray[np.int64]

MAX_LINES = 1_100_000
"""Just above what an Excel sheet holds."""
HEADER_WITHIN_ROWS = 50
SURE_HEADER = 4
"""A row with this many wanted headings is the header."""
_ROWS_AT_ONCE = 2_000


class TextColumns(Mapping[str, Cells[str]]):
    """Finds a column's distinct values when it is first used: most of a file's odds never are."""

    def __init__(self, texts: Mapping[str, pa.ChunkedArray]) -> None:
        self._texts = texts
        self._used: dict[str, Cells[str]] = {}

    def __getitem__(self, key: str) -> Cells[str]:
        if key not in self._used:
            self._used[key] = Cells.of(self._texts[key])
        return self._used[key]

    def __contains__(self, key: object) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    """Every heading, as the file spells it."""
    lines: Lines
    """Each row's line in the file, row in the sheet or place in the list, from 1."""
    columns: TextColumns
    """The wanted columns by `header_key`, untrimmed. A heading's second appearance is `key#2`."""

    def first_of(self, keys: Iterable[str]) -> str | None:
        return next((key for key in keys if key in self.columns), None)

    def column(self, heading: str | None) -> Cells[str]:
        """Empty cells if the table has no such column."""
        key = header_key(heading or "")
        return self.columns[key] if key in self.columns else Cells.repeat("", len(self.lines))


@dataclass(frozen=True)
class UnreadTable:
    name: str
    header: list[str]
    rows: Iterable[Row]
    rows_above: int = 0
    """How many of them are titles and the header."""

    def read(self, wanted: Set[str]) -> TextTable:
        """The columns whose `header_key` is wanted, without blank rows and repeats of the header."""
        headings = [heading.strip() for heading in self.header if heading.strip()]
        if not (places := _places(self.header, wanted)):
            return TextTable(headings, np.empty(0, np.int64), TextColumns({}))
        lines, columns = self._split_at_once(places) or self._split_by_row(places)
        return TextTable(headings, lines, columns)

    def _is_data(self, cells: list[str]) -> bool:
        return cells != self.header and any(map(str.strip, cells))

    def _check_length(self, line: int) -> None:
        if line > MAX_LINES:
            raise FootballRankError(f"{self.name} has more than {MAX_LINES:,} lines, the limit for one file. Split it.")

    def _split_at_once(self, places: Mapping[str, int]) -> tuple[Lines, TextColumns] | None:
        if not isinstance(self.rows, Delimited):
            return None
        if not (split := self.rows.columns(self.rows_above + 1, len(self.header), list(places.values()))):
            return None
        self._check_length(last := self.rows_above + len(split[0]))
        lines, texts = np.arange(self.rows_above, last) + 1, dict(zip(places, split, strict=True))
        columns = TextColumns(texts)
        # Only a row with nothing but blanks and headings in these columns needs a look at its other cells.
        is_doubtful = np.ones(len(lines), bool)
        for key, place in places.items():
            is_doubtful &= columns[key].map(str.strip).array({"", self.header[place].strip()}.__contains__, bool)
            if not is_doubtful.any():
                return lines, columns
        is_kept = ~is_doubtful
        is_kept[is_doubtful] = list(map(self._is_data, self.rows.rows_on(lines[is_doubtful].tolist())))
        return lines[is_kept], TextColumns({key: text.filter(is_kept) for key, text in texts.items()})

    def _split_by_row(self, places: Mapping[str, int]) -> tuple[Lines, TextColumns]:
        # The extra item makes itemgetter return a tuple even for one column.
        pick, width = itemgetter(*places.values(), 0), len(self.header)
        rows = islice(self.rows, self.rows_above, None)
        lines: list[int] = []
        parts: dict[str, list[pa.Array]] = {key: [] for key in places}
        for first in rows:
            kept: list[str] = []
            for line, cells in chain([first], islice(rows, _ROWS_AT_ONCE)):
                self._check_length(line)
                if self._is_data(cells):
                    lines.append(line)
                    kept += pick(cells if len(cells) >= width else cells + [""] * width)
            for start, part in enumerate(parts.values()):
                part.append(pa.array(kept[start :: len(places) + 1], pa.string()))
        texts = {key: pa.chunked_array(part, pa.string()) for key, part in parts.items()}
        return np.array(lines, np.int64), TextColumns(texts)


@lru_cache(maxsize=4096)
def header_key(heading: str) -> str:
    """A heading without case, spaces or punctuation: `Home Team`, `home_team` and `HomeTeam` are one."""
    return re.sub(r"[^\w<>#]|_|^\W*#(?=.)", "", heading.casefold())


def open_table(
    body: bytes, name: str, wanted: Set[str], *, sheet: str | None = None, encoding: str | None = None
) -> UnreadTable:
    """The header is the early row that names most of the wanted columns."""
    candidates = []
    for label, rows in readings(body, name, sheet, encoding):
        if found := _find_header(rows, wanted):
            candidates.append((*found, label, rows))
            if not label and found[0][0] >= SURE_HEADER:
                break
    if not candidates:
        raise FootballRankError(f"{name} is empty, or is not a table.")
    sheets = [label for (known, _), _, _, label, _ in candidates if label and known >= SURE_HEADER]
    if len(sheets) > 1:
        raise FootballRankError(f"{name} has several tables: {', '.join(map(repr, sheets))}. Choose one with --sheet.")
    _, place, header, _, rows = max(candidates, key=itemgetter(0))
    return UnreadTable(name, header, rows, place + 1)


def _find_header(rows: Iterable[Row], wanted: Set[str]) -> tuple[tuple[int, int], int, list[str]] | None:
    """The likeliest header's counts of wanted and of all headings, its place and its cells."""
    best, place, header = (0, 0), 0, []
    # With the wrong separator, quotes are malformed. With the right one, the full reading reports them.
    with suppress(FootballRankError):
        for index, (_, cells) in enumerate(islice(rows, HEADER_WITHIN_ROWS)):
            known = len({header_key(cell) for cell in cells if len(cell) < 100} & wanted)
            merit = (known, sum(map(bool, cells)))
            if known > best[0] or (not best[0] and merit > best):
                best, place, header = merit, index, cells
            if known >= SURE_HEADER:
                break
    return (best, place, header) if best[1] else None


def _places(header: Sequence[str], wanted: Set[str]) -> dict[str, int]:
    seen: Counter[str] = Counter()
    places = {}
    for place, heading in enumerate(map(header_key, header)):
        seen[heading] += 1
        key = heading if seen[heading] == 1 else f"{heading}#{seen[heading]}"
        if key in wanted:
            places[key] = place
    return places
