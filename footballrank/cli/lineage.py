from typing import TYPE_CHECKING, Annotated

import typer

from footballrank.cli import options
from footballrank.cli.options import Format, is_printed
from footballrank.cli.output import show
from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import INTERNATIONAL, THESIS_MODEL
from footballrank.features.explain import explain
from footballrank.features.lineage import lineage, ranking_lineage
from footballrank.features.verify import verify
from footballrank.home import Home

if TYPE_CHECKING:
    import pandas as pd


def command(
    subject: Annotated[str | None, typer.Argument(help="An asset, a column or a match_id.")] = None,
    team: Annotated[str | None, typer.Option(help="Explain this team's FootballRank.")] = None,
    by: Annotated[str | None, typer.Option(help="With --team: opponent (the default) or match.")] = None,
    date: options.DateOption = None,
    pool: options.PoolOption = INTERNATIONAL,
    model: Annotated[str | None, typer.Option(help="A model id.")] = None,
    is_verify: Annotated[bool, typer.Option("--verify", help="Check the archive, and rebuild to compare.")] = False,
    form: options.FormatOption = Format.TABLE,
    output: options.OutputOption = None,
    home: options.HomeOption = None,
) -> None:
    """Trace an asset, a column, a match, a ranking or a rating to where it came from.

    \b
    Examples:
      footballrank lineage core.matches.is_neutral
      footballrank lineage MATCH_ID
      footballrank lineage --model elo --date 2014-06-11
      footballrank lineage --team Germany --date 2014-06-11
      footballrank lineage --verify
    """
    place = Home(home)
    if (subject is not None) + (team is not None) + is_verify > 1:
        raise FootballRankError("Give only one of a subject, --team and --verify.")
    if by is not None and team is None:
        raise FootballRankError("--by splits a team's rating. Give --team too.")
    is_of_a_ranking = bool(date or model or pool != INTERNATIONAL)
    if is_of_a_ranking and (is_verify or subject not in (None, "daily_rankings")):
        raise FootballRankError("--date, --model and --pool choose a ranking. Give them alone, or with --team.")
    if is_verify:
        found = verify(place)
    elif team is not None:
        found = explain(place, team, date, pool=pool, model=model or THESIS_MODEL, by=by or "opponent")
    elif is_of_a_ranking:
        found = ranking_lineage(place, date, pool=pool, model=model)
    else:
        found = lineage(place, subject)
    show(place, _for_reading(found) if is_printed(form, output) else found, form, output)
    if is_verify and not found["is_ok"].all():
        raise FootballRankError(
            "The archive does not give this warehouse. Run `footballrank refresh`; "
            "if that does not help, delete warehouse.duckdb and refresh again."
        )


def _for_reading(found: "pd.DataFrame") -> "pd.DataFrame":
    if "checksum" in found:
        # A page's address and checksum are too wide to stand beside its row.
        page = found["url"].astype("str") + ", row " + found["row_number"].astype("str")
        fetched = "fetched " + found["fetched_at"].astype("str") + " UTC, sha256 " + found["checksum"].astype("str")
        lines = found[["aspect", "source"]].assign(detail=[*zip(found["detail"], page, fetched, strict=True)])
        lines = lines.explode("detail").dropna(subset="detail")
        lines.loc[lines.index.duplicated(), ["aspect", "source"]] = None
        return lines
    if "relation" in found and found["name"].str.count(r"\.").max() == 2:
        parts = found["name"].str.rpartition(".")
        by_table = found.assign(table=parts[0], column=parts[2]).groupby(["relation", "distance", "table"], sort=False)
        return by_table.agg(columns=("column", lambda names: ", ".join(sorted(names)))).reset_index()
    return found
