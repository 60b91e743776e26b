from typing import Annotated, Literal

import typer

from footballrank.cli.options import Format, FormatOption, HomeOption, assignments
from footballrank.cli.output import note, show
from footballrank.common.errors import FootballRankError
from footballrank.features.import_ import import_files, imports, remove_import
from footballrank.home import Home

_TABLE_COLUMNS = ["number", "action", "kind", "pool", "path", "rows", "set_aside", "first_date", "last_date"]


def command(
    files: Annotated[list[str] | None, typer.Argument(help="CSV, Excel, Parquet, JSON or SQLite files.")] = None,
    pool: Annotated[str | None, typer.Option(help="The pool that the matches join. A new name starts one.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADING", help="Name an unusual heading. Repeatable.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING=VALUE", help="Keep only these rows. Repeat a heading to allow more values."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(help="For dates such as 01/02/2024, if the file does not show it."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook with several tables.")] = None,
    encoding: Annotated[str | None, typer.Option(help="For text that is not Unicode. Default: guessed.")] = None,
    national: Annotated[
        bool | None, typer.Option("--national/--clubs", help="What the sides are. Default: told from their names.")
    ] = None,
    odds_only: Annotated[bool, typer.Option("--odds-only", help="Add odds to known matches, and create none.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the imports with these numbers or names, or all of --pool.")
    ] = False,
    list_: Annotated[bool, typer.Option("--list", help="List the imports.")] = False,
    form: FormatOption = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Import your own results or odds, of any league or sport, and rank them. Or players and line-ups, for `lineup`.

    \b
    footballrank import results.csv --pool women
    footballrank import germany.csv.gz --pool germany --where tier=1
    footballrank import games.xlsx --pool office --column home_team=Hosts
    footballrank import database.sqlite squad.csv
    footballrank import --list
    footballrank import --remove results.csv
    """
    place = Home(home)
    if list_:
        if files or remove:
            raise FootballRankError("--list takes no files, and cannot go with --remove.")
        frame = imports(place, pool=pool)
    elif remove:
        frame = remove_import(place, files or (), pool=pool)
    else:
        kept: dict[str, list[str]] = {}
        for condition in where or ():
            [(heading, value)] = assignments([condition]).items()
            kept.setdefault(heading, []).append(value)
        frame = import_files(
            place,
            files or (),
            pool=pool,
            columns=assignments(column),
            where=kept,
            date_order=date_order,
            sheet=sheet,
            encoding=encoding,
            national=national,
            odds_only=odds_only,
        )
        for file in frame[frame["set_aside"] > 0].itertuples():
            table = "core.set_aside" if file.kind == "results" else "core.lineup_set_aside"
            note(f"{file.path}: {file.set_aside:,} set aside (see {table}). {file.first_reason}.")
        for file in frame.dropna(subset="remarks").itertuples():
            note(f"{file.path}: {file.remarks}")
    show(place, frame.filter(_TABLE_COLUMNS) if form is Format.TABLE else frame, form)
