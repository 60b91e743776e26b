"""What an eleven, a swap, a signing or a formation does to a match's chances."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date as Date
from typing import TYPE_CHECKING, Literal

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.lineups import ROLES, STATISTICS
from footballrank.home import Home
from footballrank.pipelines.selection import as_date, pool_named

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from footballrank.features.clubs import Club
    from footballrank.ranking.lineups.advice import Option
    from footballrank.ranking.lineups.matches import RatedMatches
    from footballrank.ranking.lineups.regularised import Regularised
    from footballrank.ranking.lineups.squad import Eleven, Player, Side

Named = str | os.PathLike[str]
Venue = Literal["home", "away", "neutral"]
_VENUES = {"home": 1, "away": -1, "neutral": 0}
_IMPORT = "`footballrank import` the European Soccer Database or the authors' data_LR file, or try `footballrank demo`."


def lineup(
    home: Home,
    squad: Named,
    opponent: Named | None = None,
    *,
    venue: Venue = "home",
    eleven: Sequence[str] | str = (),
    swaps: Mapping[str, str] | None = None,
    signings: Sequence[Named] | Named = (),
    formations: Sequence[str] | str = (),
    pool: str | None = None,
    date: Date | str | None = None,
    paper: bool = False,
) -> pd.DataFrame:
    """An eleven's chances, its strengths, and what would change them. One row an answer, grouped by `question`.

    `squad` and `opponent` are each a squad file or an imported team. With no opponent, it is the league's average.
    `eleven` names the starters, each as `NAME` or `NAME=ROLE`. `swaps` maps who goes out to who comes in. `signings`
    are imported players or files of them. `pool` is the league that the model learns from, and `date` hides everything
    from that day on. `paper` adds the forecasts of the paper's own two stages, which need the extra `lineup`.

    `change` is that in `p_win`. The columns ending in `_low` and `_high` are 95% intervals.
    """
    import pandas as pd

    from footballrank.features.clubs import Club, find_club, find_targets
    from footballrank.ranking.lineups.advice import Coach, Match, Option, average_side, strengths
    from footballrank.ranking.lineups.regularised import Regularised
    from footballrank.ranking.lineups.squad import formation_name, parse_formation
    from footballrank.ranking.lineups.two_stage import require_extra

    if venue not in _VENUES:
        raise unknown("venue", venue, _VENUES)
    if paper:
        require_extra()
    if not home.warehouse_path.exists():
        raise FootballRankError(f"There are no line-ups to learn from. {_IMPORT}")
    day = Date.max if date is None else as_date(date)
    asked = list(dict.fromkeys(map(parse_formation, _listed(formations))))
    with home.reading() as connection:
        pools = _known_pools(connection)
        ours = find_club(connection, str(squad), day)
        theirs = None if opponent is None else find_club(connection, str(opponent), day)
        usual = (theirs and theirs.pool) or ours.pool or pools[0]
        pool = pool_named(usual if pool is None else pool, pools, "pool with line-ups:")
        matches = _training_matches(connection, pool, day)
        model = Regularised.fit(matches)
        theirs = theirs or Club("an average side", side=average_side(model))
        if ours.side and (eleven or swaps or signings or asked):
            raise FootballRankError(f"Only team ratings are known for {ours.name}, and no players. Give a squad file.")
        targets = [one for text in _listed(signings) for one in find_targets(connection, ours, text, day)]
        pairs = _find_swaps(connection, ours, swaps or {}, targets, day)

    chosen = None if ours.side else _starting(model, ours, _listed(eleven))
    side = chosen.side if chosen else ours.side
    assert side
    options = [Option("chances", "this eleven", side, chosen), *strengths(model, side)]
    if chosen:
        coach = Coach(model, ours.squad, chosen)
        options += [*coach.swaps(pairs), *coach.signings(targets), *coach.formations(asked), coach.best()]
    other = theirs.side or _starting(model, theirs).side
    match = Match(model, other, _VENUES[venue])
    frame = pd.DataFrame(
        {
            "question": option.question,
            "option": option.label,
            "formation": formation_name(option.side.formation),
            "is_usual_formation": option.side.formation in model.formations,
            **match.judge(option),
            "detail": option.detail,
            "eleven": option.eleven and str(option.eleven),
        }
        for option in options
    )
    if paper:
        frame = frame.join(_by_the_paper(matches, options, other, venue))
    questions = {question: place for place, question in enumerate(frame["question"].unique())}
    frame = frame.sort_values("change", ascending=False, kind="stable")
    frame = frame.sort_values("question", key=lambda names: names.map(questions), kind="stable", ignore_index=True)
    return frame.assign(team=ours.name, opponent=theirs.name, venue=venue, pool=pool, trained_on=len(matches))


def _listed(values: Iterable[Named] | Named) -> list[str]:
    return [str(values)] if isinstance(values, str | os.PathLike) else list(map(str, values))


def _known_pools(connection: DuckDBPyConnection) -> list[str]:
    """The leagues with rated matches, those that can train a forecast first."""
    from footballrank.pipelines.rated_matches import trainable_pools

    rated = connection.execute(
        "SELECT DISTINCT pool FROM core.lineup_matches SEMI JOIN core.team_ratings USING (source_match_id) ORDER BY 1"
    ).fetchall()
    if not rated:
        raise FootballRankError(f"No imported match has rated line-ups to learn from. {_IMPORT}")
    return list(dict.fromkeys([*trainable_pools(connection), *(pool for (pool,) in rated)]))


def _training_matches(connection: DuckDBPyConnection, pool: str, day: Date) -> RatedMatches:
    from footballrank.pipelines.rated_matches import rated_rows, to_rated_matches, trainable_pools

    rows = rated_rows(connection, pool, day)
    if rows.empty:
        drawless = connection.execute(
            """SELECT min(r.url) FROM core.team_ratings AS r JOIN core.lineup_matches USING (source_match_id)
               WHERE pool = ? AND NOT is_trainable""",
            [pool],
        ).fetchall()[0][0]
        usable = trainable_pools(connection)
        if drawless and pool not in usable:
            raise FootballRankError(
                f"{drawless.rpartition('/')[2]} has no drawn matches, so it cannot train a forecast for {pool}. "
                + (f"Use --pool {usable[0]}, or import all of its line-ups." if usable else _IMPORT)
            )
    return to_rated_matches(rows)


def _find_swaps(
    connection: DuckDBPyConnection, club: Club, swaps: Mapping[str, str], targets: list[Player], day: Date
) -> dict[Player, Player]:
    from footballrank.features.clubs import among, find_player, imported_player

    pairs = {}
    for out, new in swaps.items():
        leaving = find_player(club, out)
        if leaving in pairs:
            raise FootballRankError(f"{leaving.name} is swapped out twice. Ask about one swap for him at a time.")
        pairs[leaving] = among(club.squad, new) or among(targets, new) or imported_player(connection, club, new, day)
    return pairs


def _starting(model: Regularised, club: Club, named: Sequence[str] = ()) -> Eleven:
    """Those named, else the club's own starters, else its best eleven."""
    from footballrank.features.clubs import find_player
    from footballrank.ranking.lineups.squad import Eleven, best_eleven, cannot_field

    places = []
    for name, _, role in (text.partition("=") for text in named):
        player = find_player(club, name.strip())
        roles = {ROLES[one]: one for one in player.roles}
        if (role := role.strip().lower()) and role not in roles:
            raise FootballRankError(f"{player.name} plays as {' or '.join(roles)}, not as {role}.")
        places.append((player, roles.get(role, player.roles[0])))
    if places or club.starters:
        return Eleven(tuple(places or club.starters))
    if best := best_eleven(model, club.squad, model.formations):
        return best
    raise cannot_field(club.squad, f"a usual formation for {club.name}")


def _by_the_paper(matches: RatedMatches, options: list[Option], opponent: Side, venue: Venue) -> pd.DataFrame:
    """For the options that are whole elevens. On neutral ground, the mean of both venues."""
    import numpy as np
    import pandas as pd

    from footballrank.ranking.lineups.two_stage import flat, forecast_next

    rows = [row for row, option in enumerate(options) if option.eleven or not option.against]
    hosting = np.array([[options[row].side.ratings, opponent.ratings] for row in rows])
    statistics, chances = forecast_next(matches, np.concatenate([hosting, hosting[:, ::-1]]))
    at_home = np.column_stack([chances, flat(statistics)])[: len(rows)]
    away = np.column_stack([chances[:, ::-1], flat(statistics[:, ::-1])])[len(rows) :]
    share = (1 + _VENUES[venue]) / 2
    columns = ["p_win", "p_draw", "p_loss", *STATISTICS, *(f"opponent_{name}" for name in STATISTICS)]
    return pd.DataFrame(share * at_home + (1 - share) * away, rows, columns).add_prefix("paper_")
