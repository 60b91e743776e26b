from typing import Annotated

import typer

from footballrank.cli import options
from footballrank.cli.options import Format, is_printed
from footballrank.cli.output import show
from footballrank.features.changes import changes, refreshes
from footballrank.home import Home

_ROWS_A_KIND = 15


def command(
    before: Annotated[
        int | None, typer.Argument(help="The earlier refresh's number. Default: the last but one.")
    ] = None,
    after: Annotated[int | None, typer.Argument(help="The later one's. Default: the last.")] = None,
    is_list: Annotated[bool, typer.Option("--list", help="List the refreshes and their numbers.")] = False,
    pool: Annotated[str | None, typer.Option(help="Only this pool.")] = None,
    model: options.ModelsOption = None,
    form: options.FormatOption = Format.TABLE,
    output: options.OutputOption = None,
    home: options.HomeOption = None,
) -> None:
    """Show what a refresh added, corrected and removed, and how the rankings moved.

    Examples: footballrank changes; footballrank changes 3 7 --pool bundesliga --format csv
    """
    if is_list:
        return show(Home(home), refreshes(Home(home)), form, output)
    found = changes(Home(home), before, after, pool=pool, model=model)
    if not is_printed(form, output):
        return show(Home(home), found, form, output)
    counts = found["change"].value_counts(sort=False)
    title = ", ".join(f"{count} {change}" for change, count in counts.items()) or "Nothing changed"
    if counts.max() > _ROWS_A_KIND:
        title += f". The first {_ROWS_A_KIND} of each follow; --format csv gives all"
    shown = found.groupby("change").head(_ROWS_A_KIND)[
        ["change", "pool", "date", "match_id", "model", "subject", "detail"]
    ]
    return show(Home(home), shown, form, title=f"{title}.")
