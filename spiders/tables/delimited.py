"""CSV. Arrow splits a well-formed file; the csv module numbers lines, finds headers and judges quotation marks."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.csv

from footballrank.common.errors import FootballRankError

SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Delimited:
    content: bytes
    """In UTF-8."""
    separator: str
    name: str

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line, and its cells."""
        lines = io.TextIOWrapper(io.BytesIO(self.content), "utf-8", newline="")
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise FootballRankError(f"{self.name}, line {line}: {error}. Check the quotation marks there.") from None

    def rows_on(self, lines: Sequence[int]) -> list[list[str]]:
        texts = self.content.splitlines() if lines else []
        chosen = Delimited(b"".join(texts[line - 1] + b"\n" for line in lines), self.separator, self.name)
        return [cells for _, cells in chosen]

    def columns(self, first_line: int, width: int, places: Sequence[int]) -> list[pa.ChunkedArray] | None:
        """Those columns from that line on, or None unless each line is empty or one row of that width."""
        if b'"' in self.content and not self._has_plain_quotes():
            return None
        names = [str(place) for place in places]
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(self.content),
                pyarrow.csv.ReadOptions(
                    use_threads=False, skip_rows=first_line - 1, column_names=[str(place) for place in range(width)]
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, include_columns=names, column_types=dict.fromkeys(names, pa.string())
                ),
            ).columns
        except pa.ArrowInvalid:
            return None

    def _has_plain_quotes(self) -> bool:
        """Whether quotation marks only enclose whole cells within a line. Arrow reads any other without complaint."""
        inner = f"[^{self.separator}\r\n]"
        plain = f'(?:[^"]++|(?<!{inner})(?:"[^"\r\n]*+")++(?!{inner}))*+'
        return re.fullmatch(plain.encode(), self.content) is not None
