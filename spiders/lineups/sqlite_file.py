"""The tables of a SQLite database, as it is or in the zip file in which Kaggle delivers it."""

import io
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Set
from contextlib import closing
from pathlib import Path

from footballrank.common.errors import FootballRankError
from footballrank.spiders.tables.formats import check_size
from footballrank.spiders.tables.text_table import TextTable, UnreadTable, header_key

_SIGNATURE = b"SQLite format 3\0"


def database_in(body: bytes, name: str) -> bytes | None:
    if body.startswith(_SIGNATURE):
        return body
    if not zipfile.is_zipfile(io.BytesIO(body)):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
        for member in archive.infolist():
            if member.filename.endswith(".sqlite"):
                check_size(member.file_size, name)
                return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise FootballRankError(f"{name} cannot be unpacked ({error}). Download it again.") from None
    return None


def read_database(database: bytes, name: str, wanted: Set[str]) -> Iterator[tuple[str, TextTable]]:
    """Each table by name, with its rows numbered from 1."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "imported.sqlite")).write_bytes(database)
        try:
            with closing(sqlite3.connect(path)) as connection:
                listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY 1"
                for (table,) in connection.execute(listing).fetchall():
                    yield table, _read(connection, table, name, wanted)
        except sqlite3.Error as error:
            raise FootballRankError(f"{name} is a damaged SQLite file ({error}). Download it again.") from None


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def _read(connection: sqlite3.Connection, table: str, name: str, wanted: Set[str]) -> TextTable:
    header = [column for (column,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])]
    # The first column keeps a row from looking blank.
    texts = [
        f"coalesce(CAST({_quoted(column)} AS TEXT), '')" if place == 0 or header_key(column) in wanted else "''"
        for place, column in enumerate(header)
    ]
    rows = connection.execute(f"SELECT {', '.join(texts)} FROM {_quoted(table)}")
    return UnreadTable(name, header, enumerate(map(list, rows), 1)).read(wanted)
