"""Small things that extraction needs in more than one source."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from footballrank.common.leagues import LEAGUES
from footballrank.common.page import Page, once_a_page
from footballrank.common.reports import MATCH_REPORT
from footballrank.common.table import Column
from footballrank.spiders.tables.results import ARROW_TYPES, ReadOptions, joined, read_reports, to_frame, with_columns

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def report_table(rows: Iterable[Row], columns: Sequence[Column] = MATCH_REPORT) -> pa.Table:
    """Rows in the declared types. A value of another type raises."""
    row_type = pa.struct([(column.name, ARROW_TYPES[column.type]) for column in columns])
    return pa.Table.from_struct_array(pa.array(list(rows), row_type))


def read_csv(page: Page, needs: str = "home_score", /, **constants: Any) -> pa.Table:
    """The match reports of a results file whose dates are ISO or day-first, with its URL and the given columns.

    It must have a usable row with a value for `needs`.
    """
    table = read_csv_with_division(page, needs, **constants)
    return table.drop_columns({"division"}.intersection(table.column_names))


@once_a_page
def read_csv_with_division(page: Page, needs: str = "home_score", /, **constants: Any) -> pa.Table:
    """Also a file's `Div`, which is no column of a report."""
    table = read_reports(page.read(), page.url.rpartition("/")[2], ReadOptions(date_order="dmy"))
    if not count_usable(table, needs):
        raise ValueError("it has no usable rows")
    return with_columns(table, **constants | {"url": page.url})


def count_usable(rows: pa.Table | pd.DataFrame, needs: str) -> int:
    """The rows that have no problem, and a value in that column."""
    values, problems = pa.table({name: rows[name] for name in (needs, "problem")}).columns
    return pc.count(values.filter(problems.is_null())).as_py()


def stack(tables: Iterable[pa.Table]) -> pd.DataFrame:
    return to_frame(joined(list(tables) or [report_table([])]))


def data_pages(pages: Sequence[Page]) -> list[Page]:
    return [page for page in pages if not page.context.get("is_index")]


def read_json(page: Page) -> Any:
    try:
        return json.loads(page.read())
    except ValueError:
        raise ValueError("it is not JSON") from None


def both(name: str, pair: Sequence[Any] | None) -> Row:
    """`both("score", (2, 1))` gives `home_score` and `away_score`."""
    home, away = pair or (None, None)
    return {f"home_{name}": home, f"away_{name}": away}


def shootout(kicks: Sequence[int]) -> Row:
    if kicks[0] == kicks[1]:
        return {"problem": f"a shoot-out cannot end {kicks[0]}-{kicks[1]}"}
    return both("shootout", kicks) | {"shootout_winner": "home" if kicks[0] > kicks[1] else "away"}


def league_columns(pool: str, season: int | None) -> Row:
    return {"pool": pool, "is_national": False, "competition": LEAGUES[pool].name, "season": season}


def season_of_code(code: str) -> int:
    """`9394` is 1993, `2627` is 2026. These sources begin in 1993."""
    year = int(code[:2])
    return year + (1900 if year >= 93 else 2000)


def season_on(day: date) -> int:
    """The European season, which turns over in July."""
    return day.year - (day.month < 7)
