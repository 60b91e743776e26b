from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from footballrank.cli.options import Format, FormatOption, HomeOption, OutputOption, assignments, day_option, is_printed
from footballrank.cli.output import note, show
from footballrank.features.lineup import Venue, lineup
from footballrank.home import Home

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {
    "role": "What each role adds to the chance of winning, over the league's typical players",
    "attribute": "The attributes that help and hurt most",
    "training": "Where five more rating points would help most",
    "swap": "Swaps",
    "signing": "Signings: the best eleven with him, against the best without",
    "formation": "The best eleven in each formation",
    "best": "The best eleven",
}
_ENDS = 3


def command(
    squad: Annotated[str, typer.Argument(help="A squad file, or an imported team.")],
    opponent: Annotated[str | None, typer.Argument(help="The same. Default: an average side.")] = None,
    venue: Annotated[Venue, typer.Option(help="Where the squad plays.")] = "home",
    eleven: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="The starters, repeated or with commas. NAME=ROLE works.")
    ] = None,
    swap: Annotated[list[str] | None, typer.Option(metavar="OUT=IN", help="Try a swap. Repeatable.")] = None,
    sign: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Try an imported player, or all in a file. Repeatable.")
    ] = None,
    formation: Annotated[list[str] | None, typer.Option(help="Try these, as in 3-5-2. Default: the usual.")] = None,
    pool: Annotated[str | None, typer.Option(help="The league to learn from. Default: the teams' own.")] = None,
    day: Annotated[date | None, day_option("--date", "Use only what was known on that day.")] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Add the paper's own model. Needs the extra `lineup`.")
    ] = False,
    form: FormatOption = Format.TABLE,
    output: OutputOption = None,
    home: HomeOption = None,
) -> None:
    """An eleven's chances, what helps and hurts it, and what a swap, a signing or a formation would change.

    \b
    footballrank lineup squad.csv Arsenal
    footballrank lineup squad.csv rivals.csv --venue away --swap "Ada Reed=Bo Lund" --formation 3-5-2
    footballrank lineup Liverpool Chelsea --sign "Harry Kane" --sign targets.csv
    """
    place = Home(home)
    starters = eleven[0].split(",") if eleven and len(eleven) == 1 else eleven
    frame = lineup(
        place,
        squad,
        opponent,
        venue=venue,
        eleven=starters or (),
        swaps=assignments(swap),
        signings=sign or (),
        formations=formation or (),
        pool=pool,
        date=day,
        paper=paper,
    )
    if not is_printed(form, output):
        show(place, frame, form, output)
    else:
        _print(place, frame)
    if unusual := ", ".join(frame.loc[~frame["is_usual_formation"], "formation"].unique()):
        note(f"Hardly any side played {unusual}, so those answers are less sure than their intervals say.")


def _print(home: Home, frame: pd.DataFrame) -> None:
    first = frame.iloc[0]
    match = f"{first['team']} against {first['opponent']}, {first['venue']}"
    title = f"{match}. Learned from {first['trained_on']:,} matches of {first['pool']}; intervals are 95%"
    for question, rows in frame.groupby("question", sort=False):
        if question in ("attribute", "training"):
            rows = rows.iloc[[*range(_ENDS), *(range(-_ENDS, 0) if question == "attribute" else ())]]
        show(home, _readable(rows, str(question)), Format.TABLE, title=_TITLES.get(str(question), title))
        if question in ("chances", "best") or (question == "formation" and len(rows) == 1):
            for text in rows[["eleven", "detail"]].iloc[0].dropna():
                for line in filter(None, text.split("; ")):
                    print("  " + "".join(filter(str.isprintable, line)))
        print()


def _readable(rows: pd.DataFrame, question: str) -> pd.DataFrame:
    def shares(column: str) -> pd.Series:
        return rows[column].map("{:.1%}".format)

    def points(column: str) -> pd.Series:
        return (rows[column] * 100).map("{:+.1f}".format)

    table = rows[["option"]]
    if question not in ("role", "attribute", "training"):
        table = table if question == "formation" else table.assign(formation=rows["formation"])
        table = table.assign(win=shares("p_win"), draw=shares("p_draw"), loss=shares("p_loss"))
        if "paper_p_win" in rows:
            table = table.assign(paper_win=shares("paper_p_win"))
    if question == "chances":
        table = table.assign(win_interval=shares("win_low") + " to " + shares("win_high"))
        return table.join(rows.filter(regex="^paper_(shots|crosses)").map("{:.1f}".format))
    interval = points("change_low") + " to " + points("change_high")
    table = table.assign(change=points("change"), interval=interval)
    # Whole elevens would make these lines too long. The best is listed, and --format csv has them all.
    return table if question in ("formation", "best") else table.assign(detail=rows["detail"].replace("", None))
