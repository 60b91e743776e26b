from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from footballrank.cli import options
from footballrank.cli.options import Format, day_option, is_printed
from footballrank.cli.output import note, show
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.features.progress import progress_display
from footballrank.features.tune import tune
from footballrank.home import Home

_TABLE_ROWS = 10


def command(
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUES", help="A list (1,2,4) or a range (FIRST:LAST:STEP). Repeatable."),
    ] = None,
    start: Annotated[date | None, day_option("--from", "The first day selected on.")] = None,
    split: Annotated[
        date | None, day_option("--split", "The first day reported on. Default: the last quarter of the results.")
    ] = None,
    end: Annotated[date | None, day_option("--to", "The last day reported on.")] = None,
    competitive: options.CompetitiveOption = False,
    shootouts: options.ShootoutsOption = False,
    metric: Annotated[str, typer.Option(help="Select by accuracy, rps, log_loss or brier.")] = "accuracy",
    plot: Annotated[
        Path | None, typer.Option(help="A .png, .svg or .pdf file. Default: tuning/plot.png in the home.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    pool: options.PoolOption = INTERNATIONAL,
    model: options.ModelsOption = None,
    changes: options.SetOption = None,
    form: options.FormatOption = Format.TABLE,
    output: options.OutputOption = None,
    home: options.HomeOption = None,
) -> None:
    """Try a grid of parameters: select on one period, and report on a later one.

    An interrupted run resumes when you repeat it. A table shows the best ten settings; CSV and JSON hold them all.

    \b
    footballrank tune --pool bundesliga --model footballrank.normal.homebonus.wpd \\
        --grid win=1:4:0.1 --grid bonus=0:0.6:0.05 --split 2014-07-01
    footballrank tune --model footballrank.normal.pluspoint.wpd --grid gamma=4,3,2.5,1/4,3,3,2
    """
    place, axes = Home(home), options.assignments(grid)
    if plot is None and place.warehouse_path.exists():
        plot = place.path / "tuning" / "plot.png"
        plot.parent.mkdir(exist_ok=True)
    with progress_display() as progress:
        table = tune(
            place,
            axes,
            pool=pool,
            model=model,
            start=start,
            split=split,
            end=end,
            competitive=competitive,
            shootouts=shootouts,
            metric=metric,
            parameters=options.assignments(changes),
            plot=plot,
            scheduler=scheduler,
            progress=progress,
        )
    periods, resumed, gap = (table.attrs[name] for name in ("periods", "resumed", "gap"))
    note(f"{len(table):,} settings ({resumed:,} saved earlier), selected by {metric} on {periods['select']}.")
    shown = table
    if is_printed(form, output):
        scores = [f"{period}_{name}" for period in periods for name in dict.fromkeys((metric, "accuracy", "rps"))]
        described = table.columns[: table.columns.get_loc("is_default")]
        shown = table.loc[(table.index < _TABLE_ROWS) | table["is_default"]].astype(dict.fromkeys(described, "str"))
        shown = shown[[*described, "is_default", "select_coverage", *scores]]
    show(place, shown, form, output, heading_columns=("model",))
    note(f"Reported on {periods['report']}.")
    if gap:
        note("There, the first row's {} less its default's is {:+.4f} (95%: {:+.4f} to {:+.4f}).".format(metric, *gap))
    if table["was_tuned"].any():
        note("The defaults were themselves chosen on some of those days.")
    note(f"Plot: {plot}")
