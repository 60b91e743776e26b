"""File formats, told apart by their bytes, as numbered rows of text."""

import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from w3lib.encoding import html_to_unicode, resolve_encoding

from footballrank.common.errors import FootballRankError, unknown
from footballrank.spiders.tables.delimited import SEPARATORS, Delimited

MAX_BYTES = 400 * 2**20
"""The largest file, packed or unpacked. The European Soccer Database has 300 MB."""
MAX_SHEET_CELLS = 30_000_000
# Nothing is fetched: a British origin only tips the guess for Latin letters to Windows-1252, which the sources use.
_ORIGIN = "https://example.co.uk"
# JSON under a comment or in a Markdown fence is to be refused as JSON, not as a CSV file without headings.
_JSON_START = re.compile(r"((//|```).*\n\s*)*(\{|\[\s*([][{]|$))")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')

Row = tuple[int, list[str]]
Reading = tuple[str | None, Iterable[Row]]
"""A sheet's name, if it is a sheet, and its rows, which can be gone through again and again."""


def readings(body: bytes, name: str, sheet: str | None, encoding: str | None) -> list[Reading]:
    """The tables that a file may hold: one a sheet, or one a separator."""
    body = unpacked(body, name)
    if body.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheets(body, name, sheet)
    if body.startswith(b"PAR1"):
        return [(None, _parquet_rows(body, name))]
    text = _as_text(body, encoding)
    start = text[:1000].lstrip()
    if start.count("\0") > 2 or start.startswith("%PDF"):
        raise FootballRankError(f"{name} is not a CSV, Excel, Parquet or JSON file. If it is text, give --encoding.")
    if start.startswith("<"):
        raise FootballRankError(f"{name} is a web page or XML, not a table. Download the data file itself.")
    if _JSON_START.match(start):
        return [(None, _json_rows(text, name))]
    # StringIO would take four bytes a letter.
    content = text.encode()
    return [(None, Delimited(content, separator, name)) for separator in SEPARATORS]


def unpacked(body: bytes, name: str) -> bytes:
    if body.startswith(b"\x1f\x8b"):
        body = _gunzip(body, name)
    check_size(len(body), name)
    return body


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise FootballRankError(f"{name} holds more than {MAX_BYTES >> 20} MB, the limit for one file. Split it.")


def _gunzip(body: bytes, name: str) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FootballRankError(f"{name} is a damaged gzip file ({error}). Download it again.") from None


def _as_text(body: bytes, encoding: str | None) -> str:
    """As a browser reads it: by its byte-order mark, else in the given encoding, else as UTF-8, else by a guess."""
    if encoding and resolve_encoding(encoding) in (None, "replacement"):  # Browsers lack it.
        return body.decode(encoding, "replace").removeprefix("\ufeff")
    return html_to_unicode(encoding and f"charset={resolve_encoding(encoding)}", body, url=_ORIGIN)[1]


def guessed_encoding(body: bytes, name: str) -> str | None:
    """Of text that is not Unicode."""
    body = unpacked(body, name)
    # Workbooks and Parquet hold zero bytes.
    if body.isascii() or b"\0" in body:
        return None
    (western, text), (open_minded, other_text) = html_to_unicode(None, body, url=_ORIGIN), html_to_unicode(None, body)
    if text != other_text:
        words = zip(*(re.findall(r"[^,;\t\n]*", reading) for reading in (text, other_text)), strict=False)
        one, other = next(pair for pair in words if pair[0] != pair[1])
        raise FootballRankError(
            f"{name} is not Unicode, and may be {western} ({one[:40]!r}) or {open_minded} ({other[:40]!r}). "
            "Say which with --encoding."
        )
    return None if western.startswith("utf") else western


def _text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return text if (text := str(value)).isascii() else _SURROGATE.sub("\ufffd", text)


@dataclass(frozen=True)
class _Numbered:
    rows: Iterable[Iterable[Any]]
    first: int

    def __iter__(self) -> Iterator[Row]:
        return ((number, [_text(value) for value in row]) for number, row in enumerate(self.rows, self.first))


@dataclass(frozen=True)
class _ArrowRows:
    table: pa.Table

    def __iter__(self) -> Iterator[Iterable[Any]]:
        yield self.table.column_names
        for batch in self.table.to_batches(10_000):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _sheets(body: bytes, name: str, sheet: str | None) -> list[Reading]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if body.startswith(b"PK"):
            _check_workbook_size(zipfile.ZipFile(io.BytesIO(body)), name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(body))
        if sheet and sheet not in workbook.sheet_names:
            raise unknown(f"sheet of {name}:", sheet, workbook.sheet_names)
        titles = [sheet] if sheet else workbook.sheet_names
        sheets = (workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
        return [(sheet.name, _Numbered(sheet.to_python(skip_empty_area=False), 1)) for sheet in sheets]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise FootballRankError(f"{name} is not a readable workbook ({error}). If it is a zip, unpack it.") from None


def _check_workbook_size(workbook: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    check_size(sum(part.file_size for part in workbook.infolist()), name)
    for part in workbook.namelist():
        if part.startswith("xl/worksheets/") and (corner := _LAST_CELL.search(workbook.open(part).read(4096))):
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
            if width * int(corner[2]) > MAX_SHEET_CELLS:
                raise FootballRankError(
                    f"A sheet of {name} reaches to {corner[1].decode()}{int(corner[2])}, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete its stray rows and columns, or save it as CSV."
                )


def _parquet_rows(body: bytes, name: str) -> Iterable[Row]:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(body))
        about = file.metadata
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_size(max(size, about.num_rows * about.num_columns), name)
        table = file.read().flatten()
    except (pa.ArrowException, OSError) as error:
        raise FootballRankError(f"{name} is a damaged Parquet file ({str(error).splitlines()[0]})") from None
    return _Numbered(_ArrowRows(table), 0)


def _json_rows(text: str, name: str) -> Iterable[Row]:
    lines = [line for line in text.split("\n") if line.strip()]
    is_one_a_line = len(lines) > 1 and all(line.startswith("{") and line.rstrip().endswith("}") for line in lines)
    try:
        records = _records(json.loads(f"[{','.join(lines)}]" if is_one_a_line else text))
        if records and all(isinstance(record, list) for record in records):
            return _Numbered(records, 1)
        flat = [dict(_flatten(record)) for record in records]
    except (ValueError, RecursionError) as error:
        raise FootballRankError(f"{name} is not valid JSON: {error}.") from None
    header = list(dict.fromkeys(key for record in flat for key in record))
    check_size(len(header) * len(flat), name)
    return _Numbered([header, *([*map(record.get, header)] for record in flat)], 0)


def _records(document: Any) -> list[Any]:
    """The rows of a document: itself, its longest list of objects, or its columns as pandas writes them."""
    if isinstance(document, list):
        return document
    if {"columns", "data"} <= document.keys():
        return [document["columns"], *document["data"]]
    values = list(document.values())
    if lists := [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]:
        return max(lists, key=len)
    if all(isinstance(value, dict) for value in values):
        rows = dict.fromkeys(row for column in values for row in column)
        return [{heading: column.get(row) for heading, column in document.items()} for row in rows]
    if all(isinstance(value, list) for value in values):
        return [list(document), *map(list, zip(*values, strict=True))]
    return [document]


def _flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and len(value) == 2 and all(isinstance(item, int) for item in value):
        yield path, f"{value[0]}-{value[1]}"
    else:
        yield path, value
