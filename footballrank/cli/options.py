"""Options that several commands share."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from footballrank.common.errors import FootballRankError
from footballrank.common.files import output_path
from footballrank.pipelines.selection import as_date


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def day_option(name: str, description: str) -> typer.models.OptionInfo:
    return typer.Option(name, parser=_parse_day, metavar="YYYY-MM-DD", help=description)


def _parse_day(text: str) -> date:
    try:
        return as_date(text)
    except FootballRankError as error:
        raise typer.BadParameter(str(error)) from None


def _parse_home(text: str) -> Path:
    # An unset shell variable would otherwise make the working folder the home.
    if not text:
        raise typer.BadParameter("The folder's name is empty.")
    return Path(text)


def home_option(description: str) -> typer.models.OptionInfo:
    return typer.Option("--home", parser=_parse_home, metavar="FOLDER", help=description)


def _check_output(path: Path | None) -> Path | None:
    return path and output_path(path, (".csv", ".json", ".parquet"))


HomeOption = Annotated[
    Path | None, home_option("The folder that holds all state. Default: FOOTBALLRANK_HOME, else your data folder.")
]
MirrorOption = Annotated[
    str | None, typer.Option("--mirror", metavar="BASE", help="Fetch https://HOST/PATH from BASE/HOST/PATH.")
]
PoolOption = Annotated[str, typer.Option("--pool", help="The set of teams that are ranked together.")]
ModelsOption = Annotated[list[str] | None, typer.Option("--model", help="A model id. Repeatable; * matches anything.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a parameter and compute on demand.")
]
DateOption = Annotated[date | None, day_option("--date", "The day. Default: the latest.")]
CompetitiveOption = Annotated[
    bool, typer.Option("--competitive", help="For nations, leave out friendlies and minor tournaments.")
]
ShootoutsOption = Annotated[bool, typer.Option("--shootouts", help="Score a shoot-out for its winner.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", callback=_check_output, help="Write the result to a .csv, .json or .parquet file instead."
    ),
]


def assignments(pairs: list[str] | None) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option."""
    values: dict[str, str] = {}
    for pair in pairs or ():
        if "=" not in pair:
            raise FootballRankError(f"Expected NAME=VALUE, not {pair!r}.")
        name, value = (part.strip() for part in pair.split("=", 1))
        if values.setdefault(name, value) != value:
            raise FootballRankError(f"{name}={values[name]} and {name}={value} are both given. Give {name} once.")
    return values


def is_printed(form: Format, output: Path | None) -> bool:
    """Whether a result is a table for reading, which may leave out and round."""
    return form is Format.TABLE and not output
