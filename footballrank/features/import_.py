"""Importing the user's own results, odds, players and line-ups."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.files import user_path
from footballrank.common.lineups import SOURCE as LINEUP_SOURCE
from footballrank.common.page import Page
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.home import Home

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.spiders.lineups.imported import LineupFile
    from footballrank.spiders.tables.dates import DateOrder

FilePath = str | os.PathLike[str]
_SOURCE = "imports"
_SUMMARY = ("kind", "pool", "path", "rows", "first_date", "last_date", "odds_only")
_UNLESS_STATED = {"kind": "results", "odds_only": False}


def import_files(
    home: Home,
    files: FilePath | Sequence[FilePath],
    *,
    pool: str | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, object] | None = None,
    date_order: DateOrder | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    national: bool | None = None,
    odds_only: bool = False,
) -> pd.DataFrame:
    """Add CSV, Excel, Parquet or JSON files of results to a pool, and rank and score it. One row a file.

    `columns` names unusual headings, as in `{"home_team": "Hosts"}`. `where` keeps some rows: `{"tier": 1}` or
    `{"tier": [1, 2]}`. `date_order` settles dates such as 01/02/2024. `national` says whether the sides are national
    teams, which is otherwise told from their names. With `odds_only`, rows add odds to known matches and create none.
    Files of players and line-ups, for `lineup`, are told by their headings and need no pool.
    If any file cannot be used, nothing changes. `remarks` says what was assumed, left empty or dropped.
    """
    from footballrank.features.refresh import amend_archive
    from footballrank.spiders.imported_file import ImportedFile, read_file
    from footballrank.spiders.lineups.imported import LineupFile
    from footballrank.spiders.tables.checks import check_teams
    from footballrank.spiders.tables.results import ReadOptions

    _check_options(home, pool, date_order, encoding, national)
    kept_values = {heading: _texts(values) for heading, values in (where or {}).items()}
    options = ReadOptions(date_order, dict(columns or {}), kept_values, sheet, encoding)
    results, lineups = [], []
    for path in _paths(files):
        body = read_file(path)
        if not odds_only and (recognised := LineupFile.from_bytes(body, path, pool, options)):
            lineups.append((body, recognised))
        elif pool is None:
            raise FootballRankError(f"{path} is not a file of players or line-ups. For results, give --pool POOL.")
        else:
            results.append((body, ImportedFile.from_bytes(body, path, pool, options, national, odds_only)))
    outcomes: list[tuple[Page, str]] = []
    remarks: dict[str, Sequence[str]] = {}

    def with_results(pages: list[Page]) -> list[Page]:
        current = {page.url: page for page in pages}
        files = {page.url: ImportedFile.from_page(page) for page in pages if page.context["pool"] == pool}
        for number, (body, file) in enumerate(results, _next_number(home)):
            if repeated := next((url for url, earlier in files.items() if file.repeats(earlier)), None):
                outcomes.append(_mend(home, current[repeated], body))
                remarks[repeated] = file.remarks
                continue
            replaced = [current.pop(url) for url, earlier in files.items() if file.replaces(earlier)]
            page = _store(home, _SOURCE, number, body, file.context)
            current[page.url] = page
            remarks[page.url] = [
                *file.remarks,
                *(
                    f"It lacks {lost:,} of the matches of import {_number(old)}. To keep both, save them as two files."
                    for old in replaced
                    if (lost := file.lacks(files[old.url]))
                ),
            ]
            files = {url: earlier for url, earlier in files.items() if url in current} | {page.url: file}
            outcomes.append((page, _action(replaced)))
        check_teams(len(set().union(*(file.teams for file in files.values()))), str(pool))
        return list(current.values())

    def with_lineups(pages: list[Page]) -> list[Page]:
        current, added = add_lineup_files(home, pages, lineups)
        outcomes.extend(added)
        return current

    if results:
        check_teams(len(set().union(*(file.teams for _, file in results))), str(pool))
        amend_archive(home, _SOURCE, with_results)
    if lineups:
        amend_archive(home, LINEUP_SOURCE, with_lineups)
    return _with_set_aside(home, [page for page, _ in outcomes]).assign(
        action=[action for _, action in outcomes],
        remarks=[" ".join(remarks.get(page.url, ())) or None for page, _ in outcomes],
    )


def add_lineup_files(
    home: Home, pages: list[Page], files: Sequence[tuple[bytes, LineupFile]]
) -> tuple[list[Page], list[tuple[Page, str]]]:
    """Store the files. Returns the source's new pages, and what became of each file."""
    outcomes = []
    for number, (body, file) in enumerate(files, _next_number(home)):
        checksum = hashlib.sha256(body).hexdigest()
        if repeated := next((page for page in pages if file.repeats(page, checksum)), None):
            outcomes.append(_mend(home, repeated, body))
            continue
        replaced = [page for page in pages if file.replaces(page)]
        page = _store(home, LINEUP_SOURCE, number, body, file.context)
        pages = [*(kept for kept in pages if kept not in replaced), page]
        outcomes.append((page, _action(replaced)))
    return pages, outcomes


def imports(home: Home, *, pool: str | None = None) -> pd.DataFrame:
    """The imported files, oldest first."""
    return _with_set_aside(home, _of_pool(_all_pages(home), pool))


def remove_import(
    home: Home, files: FilePath | int | Sequence[FilePath | int] = (), *, pool: str | None = None
) -> pd.DataFrame:
    """Take imports out again, each named by its number, path or file name. With only `pool`, all of that pool's."""
    from footballrank.features.refresh import amend_archive

    wanted = _texts(files)
    if not wanted and pool is None:
        raise FootballRankError("Name the import to remove, or give --pool to remove all of a pool's. See --list.")
    choices = _of_pool(_all_pages(home), pool)
    removed = {page.url: page for page in ([_find(choices, name) for name in wanted] or choices)}
    for source in sorted({url.partition("/")[0] for url in removed}):
        amend_archive(home, source, lambda pages: [page for page in pages if page.url not in removed])
    return _describe(list(removed.values())).assign(action="removed")


def _check_options(
    home: Home, pool: str | None, date_order: str | None, encoding: str | None, national: bool | None
) -> None:
    if pool is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}", pool):
        raise FootballRankError(
            f"{pool!r} cannot name a pool. Use up to 50 letters, digits, hyphens and underscores, as in `women-u20`."
        )
    for other in {INTERNATIONAL, *(page.context["pool"] for page in home.archive.pages(_SOURCE))}:
        if pool and other != pool and other.lower() == pool.lower():
            raise FootballRankError(f"There is already a pool {other!r}. Spell it that way, or choose another name.")
    if pool == INTERNATIONAL and national is False:
        raise FootballRankError(f"The pool {pool!r} holds national teams. Choose another --pool for clubs.")
    if date_order not in (None, "dmy", "mdy", "ymd"):
        raise FootballRankError(f"--date-order is dmy, mdy or ymd, not {date_order!r}.")
    try:
        b"a".decode(encoding or "ascii", "replace")
    except LookupError:
        raise FootballRankError(f"Unknown --encoding {encoding!r}. Examples: utf-8, cp1250, cp1251.") from None


def _texts(values: Any) -> list[str]:
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value) for value in (values if is_many else [values])]


def _paths(files: FilePath | Sequence[FilePath]) -> list[Path]:
    if hasattr(files, "columns"):
        raise FootballRankError("Only files are imported. Save the frame with `to_parquet`, and give that path.")
    if paths := [user_path(name) for name in _texts(files)]:
        return paths
    raise FootballRankError("Name at least one file to import.")


def _all_pages(home: Home) -> list[Page]:
    return sorted(home.archive.pages(_SOURCE) + home.archive.pages(LINEUP_SOURCE), key=_number)


def _next_number(home: Home) -> int:
    return max(map(_number, _all_pages(home)), default=0) + 1


def _store(home: Home, source: str, number: int, body: bytes, context: dict[str, Any]) -> Page:
    url = f"{source}/{number:06}/{Path(context['path']).name}"
    return Page.store(home.archive.page_folder, url, body, context=context)


def _mend(home: Home, page: Page, body: bytes) -> tuple[Page, str]:
    """Storing the same bytes mends a damaged copy."""
    Page.store(home.archive.page_folder, page.url, body)
    return page, "unchanged"


def _action(replaced: list[Page]) -> str:
    return f"replaced {', '.join(str(_number(page)) for page in replaced)}" if replaced else "added"


def _number(page: Page) -> int:
    return int(page.url.split("/")[1])


def _of_pool(pages: list[Page], pool: str | None) -> list[Page]:
    chosen = [page for page in pages if pool in (None, page.context["pool"])]
    if pool is not None and not chosen:
        raise unknown("imported pool", pool, {page.context["pool"] for page in pages} - {None})
    return chosen


def _find(pages: list[Page], name: str) -> Page:
    path = str(user_path(name).resolve())
    found = (
        [page for page in pages if name == str(_number(page))]
        or [page for page in pages if path == page.context["path"]]
        or [page for page in pages if name == Path(page.context["path"]).name]
    )
    if not found:
        raise FootballRankError(f"No import is called {name!r}. `footballrank import --list` shows them.")
    if len(found) > 1:
        numbers = ", ".join(str(_number(page)) for page in found)
        raise FootballRankError(
            f"{name!r} could be import {numbers}. Give its number from `footballrank import --list`."
        )
    return found[0]


def _with_set_aside(home: Home, pages: list[Page]) -> pd.DataFrame:
    """Counted in the warehouse, since merging also sets rows aside: odds for no known match, for instance."""
    found = {}
    if home.warehouse_path.exists():
        query = """SELECT url, count(*), arg_min(format('{} {}: {}', coalesce(nullif(part, '') || ', row', 'Line'),
                       row_number, reason), (part, row_number))
                   FROM (FROM core.set_aside WHERE source = ? UNION ALL BY NAME FROM core.lineup_set_aside)
                   GROUP BY url"""
        with home.reading() as connection:
            found = {url: rest for url, *rest in connection.execute(query, [_SOURCE]).fetchall()}
    aside = [found.get(page.url, [0, None]) for page in pages]
    return _describe(pages).assign(set_aside=[count for count, _ in aside], first_reason=[why for _, why in aside])


def _describe(pages: list[Page]) -> pd.DataFrame:
    import pandas as pd

    rows = [(_number(page), *map((_UNLESS_STATED | page.context).get, _SUMMARY), page.fetched_at) for page in pages]
    return pd.DataFrame(rows, columns=["number", *_SUMMARY, "imported_at"])
