"""Printing and exporting a result. Results go to standard output, everything else to standard error."""

from __future__ import annotations

import json
import sys
from math import inf, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footballrank.cli.options import Format, is_printed
from footballrank.common.errors import FootballRankError

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home


def note(message: str) -> None:
    print(message, file=sys.stderr)


def show(
    home: Home,
    frame: pd.DataFrame,
    form: Format,
    output: Path | None = None,
    title: str | None = None,
    heading_columns: tuple[str, ...] = (),
) -> None:
    """In a printed table, those of `heading_columns` that hold one value move into the title."""
    if is_printed(form, output):
        constant = [name for name in heading_columns if frame[name].nunique() == 1]
        values = _with_text_dates(frame[constant].head(1))
        title = title or ", ".join(f"{name} {values[name].iloc[0]}" for name in constant)
        frame = frame.drop(columns=constant)
    if (home.path / "footballrank.toml").exists() and home.config.simulated:
        title = f"SIMULATED DATA. {title or ''}".strip()
        frame = frame if is_printed(form, output) else frame.assign(is_simulated=True)
    if output:
        export(frame, output)
    elif form is Format.TABLE:
        print(f"{title}\n{_as_table(frame)}" if title else _as_table(frame))
    else:
        print(_as_csv(frame) if form is Format.CSV else _as_json(frame), end="")


def export(frame: pd.DataFrame, path: Path) -> None:
    try:
        if path.suffix.lower() == ".parquet":
            path.write_bytes(frame.to_parquet(index=False))
        else:
            path.write_bytes((_as_csv(frame) if path.suffix.lower() == ".csv" else _as_json(frame)).encode())
    except (OSError, TypeError) as error:
        # Arrow raises the second for a column that it has no type for.
        raise FootballRankError(f"{path} could not be written: {getattr(error, 'strerror', error)}.") from None


def _plain(value: Any) -> Any:
    """DuckDB gives a list as an array, whose own text has no commas and leaves out the middle of a long one."""
    return value.tolist() if hasattr(value, "tolist") else value


def _as_csv(frame: pd.DataFrame) -> str:
    def as_text(value: object) -> object:
        # A spreadsheet would run these as a formula.
        return (
            f"'{value}"
            if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
            else _plain(value)
        )

    texts = frame.select_dtypes(["object", "str", "category"])
    safe = frame.assign(**{name: texts[name].map(as_text) for name in texts})
    return safe.to_csv(index=False, lineterminator="\n")


def _with_text_dates(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(dict.fromkeys(frame.select_dtypes(["datetime", "datetimetz"]), "str"))


def _as_json(frame: pd.DataFrame) -> str:
    # DataFrame.to_json would round to ten decimals. JSON has no infinity.
    frame = frame.assign(**frame.select_dtypes("float").replace([inf, -inf], nan))
    values = _with_text_dates(frame).astype(object).where(frame.notna(), None)
    return json.dumps(values.to_dict("records"), ensure_ascii=False, default=_json_value) + "\n"


def _json_value(value: object) -> object:
    return _plain(value) if hasattr(value, "tolist") else str(value)


def _as_table(frame: pd.DataFrame) -> str:
    from tabulate import tabulate

    if frame.empty:
        return "(no rows)"
    shown = _with_text_dates(frame.dropna(axis="columns", how="all") if frame.notna().any(axis=None) else frame)
    alignment = ["right" if dtype.kind in "iuf" else "left" for dtype in shown.dtypes]
    columns = [_cells(column) for _, column in shown.items()]
    return tabulate(zip(*columns, strict=True), list(shown.columns), colalign=alignment, disable_numparse=True)


def _cells(column: pd.Series) -> list[str]:
    form = ""
    if column.dtype.kind == "f":
        size = column.abs().max()
        is_whole = size > 1 and (column.dropna() % 1 == 0).all()
        form = ".0f" if is_whole else ".1f" if size >= 100 else ".3f" if size >= 2 else ".4f" if size >= 0.1 else ".5f"
    texts = (
        "" if is_missing else format(_plain(value), form)
        for value, is_missing in zip(column, column.isna(), strict=True)
    )
    # Control characters in a name could steer the terminal.
    return [text if text.isprintable() else repr(text)[1:-1] for text in texts]
