from typing import Annotated

import typer

from footballrank.cli.options import Format, FormatOption, HomeOption, OutputOption, is_printed
from footballrank.cli.output import note, show
from footballrank.features.reproduce import reproduce
from footballrank.home import Home
from footballrank.ranking.papers.paper import PAPERS

_NUMBERS = ["published", "ours", "difference"]


def command(
    paper: Annotated[str | None, typer.Argument(help=f"One of {', '.join(PAPERS)}. Default: all.")] = None,
    form: FormatOption = Format.TABLE,
    output: OutputOption = None,
    home: HomeOption = None,
) -> None:
    """Print each paper's tables beside ours, and name any import that they lack.

    \b
    footballrank reproduce
    footballrank reproduce lazova --format csv
    """
    place = Home(home)
    frame = reproduce(place, paper)
    if not is_printed(form, output):
        show(place, frame, form, output)
    else:
        for (name, table), rows in frame.dropna(subset=_NUMBERS, how="all").groupby(["paper", "table"], sort=False):
            shown = rows[["item", *_NUMBERS]]
            if (shown[_NUMBERS].fillna(0) % 1 == 0).all(axis=None):
                shown = shown.astype(dict.fromkeys(_NUMBERS, "Int64"))
            show(place, shown, form, title=f"{PAPERS[str(name)]}\n{table}")
            print()
    for (name, lacks), rows in frame[frame["lacks"] != ""].groupby(["paper", "lacks"], sort=False):
        note(f"{name}: data is lacking for {len(rows)} of its figures. Run: {lacks}")
