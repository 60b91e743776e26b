from pathlib import Path
from typing import Annotated

import typer

from footballrank.cli.options import (
    DateOption,
    Format,
    FormatOption,
    HomeOption,
    ModelsOption,
    OutputOption,
    SetOption,
    assignments,
    is_printed,
)
from footballrank.cli.output import note, show
from footballrank.features.simulate import DEFAULT_RUNS, MAX_RUNS, simulate
from footballrank.home import Home


def command(
    tournament: Annotated[
        str, typer.Argument(help="world-cup-2014 to -2026, euro-2020, euro-2024, a league's pool, or a .toml file.")
    ],
    date: DateOption = None,
    runs: Annotated[int, typer.Option(help=f"How often to play it out, up to {MAX_RUNS:,}.")] = DEFAULT_RUNS,
    seed: Annotated[int, typer.Option(help="The same seed gives the same answer.")] = 0,
    model: ModelsOption = None,
    what_if: Annotated[
        list[str] | None, typer.Option(metavar="RESULT", help="Fix a result, such as 'Spain 2-1 Brazil'. Repeatable.")
    ] = None,
    deduct: Annotated[
        list[str] | None, typer.Option(metavar="TEAM=POINTS", help="Take points from a team. Repeatable.")
    ] = None,
    allocation: Annotated[Path | None, typer.Option(help="A CSV table that sends the best thirds to matches.")] = None,
    pool: Annotated[str | None, typer.Option(help="Apply the format to another pool than its own.")] = None,
    settings: SetOption = None,
    form: FormatOption = Format.TABLE,
    output: OutputOption = None,
    home: HomeOption = None,
) -> None:
    """Play out a tournament or a league season from any day: each team's chance of every place, round and title.

    footballrank simulate world-cup-2026 --date 2026-06-10 --runs 1000000

    footballrank simulate euro-2024 --date 2024-06-13 --model elo --what-if "Germany 0-1 Scotland"

    footballrank simulate premier-league --date 2024-01-01 --deduct Everton=8
    """
    opened = Home(home)
    frame = simulate(
        opened,
        tournament,
        date=date,
        runs=runs,
        seed=seed,
        model=model,
        pool=pool,
        what_if=what_if or (),
        deductions=assignments(deduct),
        allocation=allocation,
        parameters=assignments(settings),
    )
    about = frame.attrs
    count = about["matches_left"]
    left = {0: "finished (try an earlier --date)", 1: "1 match left"}.get(count, f"{count} matches left")
    title = f"{about['title']} after {about['date']}, {left}. {runs:,} runs of {', '.join(about['models'])}."
    if is_printed(form, output):
        title += f" Monte Carlo error up to {frame.filter(regex='^se_(?!expected_points)').max(axis=None):.4f}."
        frame = frame.filter(regex="^(?!se_|p_place_)")
        # One width for every chance keeps the columns easy to scan.
        frame = frame.assign(**frame.filter(regex="^p_").map("{:.4f}".format))
    show(opened, frame, form, output, title)
    for pair in about["if_they_meet"]:
        note(f"{pair} have no group match left, so that what-if holds only where they meet in a knock-out round.")
