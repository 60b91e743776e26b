from typing import Annotated

import typer

from footballrank.cli import options
from footballrank.cli.options import Format, is_printed
from footballrank.cli.output import show
from footballrank.features.models import models
from footballrank.home import Home


def command(
    pool: Annotated[str | None, typer.Option(help="Only this pool.")] = None,
    model: options.ModelsOption = None,
    form: options.FormatOption = Format.TABLE,
    output: options.OutputOption = None,
    home: options.HomeOption = None,
) -> None:
    """List every model with its parameters and source.

    Example: footballrank models --pool bundesliga --model 'footballrank.normal.*'
    """
    listing = models(Home(home), pool=pool, model=model)
    if is_printed(form, output):
        listing = listing.groupby(["model", "source", "parameters"], as_index=False).agg(pools=("pool", ", ".join))
        listing["parameters"] = listing["parameters"].str.strip("{}").str.replace('": ', "=").str.replace('"', "")
    show(Home(home), listing, form, output)
