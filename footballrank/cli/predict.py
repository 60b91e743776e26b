from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from footballrank.cli import options
from footballrank.cli.options import Format, is_printed
from footballrank.cli.output import note, show
from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.features.fixtures import FORECAST_COLUMNS
from footballrank.features.pairing import LIKELIEST_SCORES
from footballrank.features.predict import predict, score_grid
from footballrank.features.track_record import track_record
from footballrank.home import Home

if TYPE_CHECKING:
    import pandas as pd


def command(
    home_team: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="The host, unless --neutral.")] = None,
    away_team: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="Its opponent.")] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Neither side is at home.")] = False,
    date: options.DateOption = None,
    pool: options.PoolOption = INTERNATIONAL,
    model: options.ModelsOption = None,
    changes: options.SetOption = None,
    handicap: Annotated[float | None, typer.Option(help="Price this home handicap. Default: the most even.")] = None,
    goal_line: Annotated[float | None, typer.Option(help="Price this goal line. Default: the most even.")] = None,
    scores: Annotated[bool, typer.Option("--scores", help="List the chance of every score instead.")] = False,
    record: Annotated[bool, typer.Option("--track-record", help="Score the forecasts kept before kick-off.")] = False,
    form: options.FormatOption = Format.TABLE,
    output: options.OutputOption = None,
    home: options.HomeOption = None,
) -> None:
    """Forecast a match, with likeliest scores and fair odds. With one team or none, list the upcoming fixtures.

    Example: footballrank predict Spain Argentina --neutral

    Example: footballrank predict Germany Argentina --neutral --date 2014-07-13 --model dynamic --model elo

    Example: footballrank predict --pool premier-league
    """
    place = Home(home)
    is_priced = handicap is not None or goal_line is not None
    asked: dict[str, Any] = {"neutral": neutral, "date": date, "parameters": options.assignments(changes)}
    if record:
        if home_team or scores or is_priced or any(asked.values()):
            raise FootballRankError("--track-record takes only --pool and --model.")
        frame = track_record(place, pool=pool, model=model)
        show(place, frame, form, output, heading_columns=("pool",))
        if frame.empty:
            note("No forecast has been kept yet. Each refresh keeps those of the fixtures still to come.")
    elif scores:
        if home_team is None or away_team is None or is_priced:
            raise FootballRankError("--scores needs two teams, and takes no --handicap or --goal-line.")
        frame = score_grid(place, home_team, away_team, pool=pool, model=model, **asked)
        shown = (
            frame.loc[frame["probability"] >= 0.001, ["model", *frame.columns[-3:]]]
            if is_printed(form, output)
            else frame
        )
        show(place, shown, form, output, _title(frame))
    else:
        frame = predict(
            place, home_team, away_team, pool=pool, model=model, handicap=handicap, goal_line=goal_line, **asked
        )
        if not is_printed(form, output):
            show(place, frame, form, output)
        elif away_team is not None:
            _print_match(place, frame)
        else:
            show(place, frame.drop(columns=["match_id", "spread"]), form, heading_columns=("pool", "model"))
            if frame.empty:
                note(f"No {'match is listed on that day' if date else 'fixture is listed'}. Name two teams instead.")


def _title(frame: pd.DataFrame) -> str:
    match = frame.iloc[0]
    ground = "on neutral ground" if match["is_neutral"] else f"with {match['home_team']} at home"
    return f"{match['home_team']} v {match['away_team']} {ground}, from results before {match['match_date']:%Y-%m-%d}"


def _print_match(home: Home, frame: pd.DataFrame) -> None:
    show(home, frame[["model", *FORECAST_COLUMNS]], Format.TABLE, title=_title(frame))
    prices = frame.set_index("model").filter(regex="odds$|^handicap$|^goal_line$").dropna(how="all")
    if len(prices):
        print()
        show(home, prices.map("{:.2f}".format, na_action="ignore").reset_index(), Format.TABLE, title="Fair odds")
    if "score_1" in frame:
        scored = frame.dropna(subset="score_1")
        places = {
            str(place): scored[f"score_{place}"] + scored[f"p_score_{place}"].map(" ({:.1%})".format)
            for place in range(1, LIKELIEST_SCORES + 1)
        }
        print()
        show(home, scored[["model"]].assign(**places), Format.TABLE, title="Likeliest scores")
