"""Anyone's table of results, as match reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from footballrank.common.reports import MATCH_REPORT, STATISTICS
from footballrank.spiders.tables import cells
from footballrank.spiders.tables.column import Cells
from footballrank.spiders.tables.dates import DateOrder, kickoff, read_dates
from footballrank.spiders.tables.headers import USUAL_KEYS, column_of, find_fields, missing_field
from footballrank.spiders.tables.odds import ODDS_KEYS, odds_columns, read_odds
from footballrank.spiders.tables.outcomes import read_outcomes
from footballrank.spiders.tables.text_table import TextTable, header_key, open_table

if TYPE_CHECKING:
    import pandas as pd

MAX_NAME_LENGTH = 200

_WANTED = USUAL_KEYS | ODDS_KEYS
_TYPES = {column.name: column.type for column in MATCH_REPORT} | {"division": "VARCHAR"}
_TEXTS = (
    *("home_team", "away_team", "home_code", "away_code", "source_match_id"),
    *("competition", "division", "round", "group_name", "stadium", "city", "country"),
)
_ALWAYS = ("row_number", "match_date", "home_team", "away_team", "status", "home_score", "away_score", "problem")
ARROW_TYPES = {
    "VARCHAR": pa.large_string(),
    "INTEGER": pa.int32(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "TIMESTAMP": pa.timestamp("us"),
}


@dataclass(frozen=True)
class ReadOptions:
    """JSON values only: `ReadOptions(**asdict(options))` gives the same options."""

    date_order: DateOrder | None = None
    """For dates such as 01/02/2024. Without it the file must show its order."""
    columns: dict[str, str] = field(default_factory=dict)
    """The heading of each field whose heading is unusual."""
    where: dict[str, list[str]] = field(default_factory=dict)
    """Keep only the rows with one of these values under each of these headings."""
    sheet: str | None = None
    encoding: str | None = None


def read_reports(body: bytes, name: str, options: ReadOptions) -> pa.Table:
    """A file's rows in the columns of a match report, and `division`. Columns with no value are left out.

    An unusable row stays, with its `problem`. An unusable file raises FootballRankError, which mentions `name`.
    """
    return reports_of(open_results(body, name, options), name, options)


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    """One under the other, with null for the columns that some lack."""
    return pa.concat_tables(list(tables) or [pa.table({})], promote_options="default").combine_chunks()


def with_columns(table: pa.Table, **values: Any) -> pa.Table:
    """Set columns of a report, each to an Arrow array or to one value for all rows."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, value in values.items():
        is_array = isinstance(value, pa.Array | pa.ChunkedArray)
        columns[name] = value if is_array else pa.repeat(pa.scalar(value, ARROW_TYPES[_TYPES[name]]), len(table))
    return pa.table(columns)


def to_frame(table: pa.Table) -> pd.DataFrame:
    import pandas as pd  # A crawl that finds nothing new does without.

    nullable = {pa.int32(): pd.Int32Dtype(), pa.bool_(): pd.BooleanDtype()}
    return table.to_pandas(types_mapper=nullable.get, date_as_object=False, use_threads=False)


def open_results(body: bytes, name: str, options: ReadOptions) -> TextTable:
    named = {header_key(heading) for heading in (*options.columns.values(), *options.where) if heading}
    wanted = _WANTED | named if named else _WANTED
    return open_table(body, name, wanted, sheet=options.sheet, encoding=options.encoding).read(wanted)


def reports_of(table: TextTable, name: str, options: ReadOptions) -> pa.Table:
    fields = find_fields(table, options.columns, name)
    size = len(table.lines)
    report: dict[str, Any] = {"row_number": table.lines, **read_odds(fields, table.columns, size)}
    has_odds = len(report) > 1
    _require_fields(fields, has_odds, table, name)
    report |= {field: fields[field].map(cells.text) for field in _TEXTS if field in fields}
    report |= {column.name: fields[column.name].map(cells.count) for column in STATISTICS if column.name in fields}
    report |= read_outcomes(fields, size)
    if "season" in fields:
        report["season"] = cells.seasons(fields["season"])
    if "is_neutral" in fields:
        report["is_neutral"] = fields["is_neutral"].map(cells.flag)
    if "match_date" in fields:
        # football-data.co.uk, whose files these are, always puts the day first.
        is_day_first = any(
            layout <= table.columns.keys() for layout in ({"div", "hometeam"}, {"league", "avgh"}, {"league", "avgch"})
        )
        usual: DateOrder | None = "dmy" if is_day_first else None
        written = fields["match_date"]
        report["match_date"] = read_dates(written, table.lines, name, options.date_order, usual, report.get("season"))
        kickoffs = written.map(kickoff)
        # Midnight throughout is a plain date that some program gave a time.
        if any(moment.hour or moment.minute for moment in filter(None, kickoffs.values)):
            report["kickoff_utc"] = kickoffs
    else:
        report["match_date"] = report["status"] = Cells.repeat(None, size)
    report["problem"] = _problems(report, fields)
    return _to_arrow(report, _kept_rows(table, options.where, name))


def unreadable_cells(table: TextTable, name: str, options: ReadOptions) -> list[tuple[int, str]]:
    """The line and text of each price or statistic that is left empty because it is no number."""
    fields = find_fields(table, options.columns, name)
    numeric: list[tuple[Cells[str], Callable[[str], float]]] = [
        *((fields[column.name], cells.number) for column in STATISTICS if column.name in fields),
        *odds_columns(fields, table.columns),
    ]
    found = []
    for column, parse in numeric:
        is_unreadable = column.rows_where(cells.text) & np.isnan(cells.numbers(column, parse))
        found += [(int(table.lines[row]), column[row].strip()) for row in np.flatnonzero(is_unreadable).tolist()]
    return sorted(found)


def _require_fields(fields: Mapping[str, Cells[str]], has_odds: bool, table: TextTable, name: str) -> None:
    needed = ["home_team", "away_team"]
    if not (has_odds and "source_match_id" in fields):
        needed.append("match_date")
    if "home_score" in fields or "away_score" in fields:
        needed += ["home_score", "away_score"]
    for missing in needed:
        if missing not in fields:
            raise missing_field(missing, table, name)


def _problems(report: dict[str, Any], fields: Mapping[str, Cells[str]]) -> Cells[str | None]:
    """Each rule overrules those before it, and all of them a problem with the score."""
    problems: Cells[str | None] = report["problem"]
    if "match_date" not in fields:
        problems = report["source_match_id"].map(lambda known: None if known else "neither a date nor a match id")
    else:
        if flags := fields.get("is_neutral"):
            is_unreadable = flags.rows_where(lambda cell: cells.text(cell) and cells.flag(cell) is None)
            problems = problems.replaced(is_unreadable, lambda row: _unreadable("neutral flag", flags[row]))
        is_undated = np.isnat(report["match_date"])
        problems = problems.replaced(is_undated, lambda row: _unreadable("date", fields["match_date"][row]))
    teams = report["home_team"], report["away_team"]
    numbers = {team: number for number, team in enumerate([*teams[0].values, *teams[1].values])}
    home, away = (side.array(numbers.get, np.int32) for side in teams)
    lengths = np.array([side.array(lambda team: len(team or ""), np.int32) for side in teams])
    too_long = f"a team's name has more than {MAX_NAME_LENGTH} characters"
    problems = problems.replaced(lengths.max(axis=0) > MAX_NAME_LENGTH, lambda row: too_long)
    problems = problems.replaced(home == away, lambda row: "a team plays itself")
    return problems.replaced(lengths.min(axis=0) == 0, lambda row: "a team is missing")


def _unreadable(what: str, cell: str) -> str:
    written = cells.text(cell)
    return f"unreadable {what} {written[:40]!r}" if written else f"the {what} is missing"


def _kept_rows(table: TextTable, where: Mapping[str, Sequence[str]], name: str) -> np.ndarray | None:
    def comparable(cell: str) -> float | str:
        value = cells.number(cell)
        return (cells.text(cell) or "").casefold() if np.isnan(value) else value

    tests = [
        column_of(table, heading, name).map(comparable).rows_where(set(map(comparable, values)).__contains__)
        for heading, values in where.items()
    ]
    return np.all(tests, axis=0) if tests else None


def _to_arrow(report: dict[str, Any], kept: np.ndarray | None) -> pa.Table:
    columns = {}
    for name, type_ in _TYPES.items():
        values = report.get(name)
        if isinstance(values, Cells):
            if name not in _ALWAYS and values.values.count(None) == len(values.values):
                continue
            column = values.to_arrow(ARROW_TYPES[type_])
        elif values is None:
            continue
        else:
            column = pa.array(values, from_pandas=True).cast(ARROW_TYPES[type_])
        if name in _ALWAYS or column.null_count < len(column):
            columns[name] = column
    table = pa.table(columns)
    return table if kept is None else table.filter(pa.array(kept, pa.bool_()))
