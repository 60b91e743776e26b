"""Options that several commands share."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from footballrank.common.errors import FootballRankError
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


HomeOption = Annotated[
    Path | None,
    typer.Option("--home", help="The folder that holds all state. Default: FOOTBALLRANK_HOME, else your data folder."),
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
    bool, typer.Option("--competitive", help="Only World Cups, continental finals and their qualifiers.")
]
ShootoutsOption = Annotated[bool, typer.Option("--shootouts", help="Score a shoot-out for its winner.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
OutputOption = Annotated[
    Path | None, typer.Option("--output", help="Write the result to a .csv, .json or .parquet file instead.")
]


def assignments(pairs: list[str] | None) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option."""
    for pair in pairs or ():
        if "=" not in pair:
            raise FootballRankError(f"Expected NAME=VALUE, not {pair!r}.")
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs or ())}
