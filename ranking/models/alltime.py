"""All-time PageRank: one graph of every World Cup match so far, in which a team points to those that beat it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import CompetitionType
from footballrank.ranking.bookmark import bookmark
from footballrank.ranking.growing_graph import Links, growing_pagerank
from footballrank.ranking.history import Floats, History, Ints, Pool
from footballrank.ranking.model import Forecasts, Model, Ratings, Sweep
from footballrank.ranking.outcome import margin_forecasts
from footballrank.ranking.snapshots import ratings_before, sides


class Record(NamedTuple):
    """A team's totals against one opponent."""

    won: Floats
    drawn: Floats
    lost: Floats
    scored: Floats
    conceded: Floats
    games: Floats
    most_games: Floats
    """Between any two teams."""


def _over(numerator: Floats, count: Floats) -> Floats:
    return numerator / np.where(count == 0, 1, count)


# Table I of the paper: the weight of the link from a team to its opponent.
WEIGHTS: dict[int, Callable[[Record], Floats]] = {
    1: lambda r: r.lost / r.games / (r.most_games - r.games + 1),
    2: lambda r: r.lost / r.games,
    3: lambda r: r.lost / r.games + _over(r.conceded, r.conceded + r.scored),
    4: lambda r: r.lost,
    5: lambda r: _over(r.conceded, r.scored),
    6: lambda r: _over(r.lost, r.won),
    7: lambda r: (r.lost + 0.5 * r.drawn) / r.games,
    8: lambda r: _over(r.conceded, r.conceded + r.scored),
    9: lambda r: r.conceded / r.games,
    10: lambda r: r.conceded,
}


@dataclass(frozen=True)
class AllTime(Model):
    """The paper ranks but does not predict, so the pick is the higher rating."""

    source = "Lazova and Basnarkov (2015), PageRank Approach to Ranking National Football Teams"
    decimals = 8
    is_distribution = True
    retires_teams = False

    function: int = 1
    """The weight function, by its number in the paper's Table I."""
    restart: float = 0.05
    """The chance of a jump to any team, which the paper calls damping."""
    competitions: tuple[CompetitionType, ...] = (CompetitionType.WORLD_CUP, CompetitionType.WORLD_CUP_QUALIFIER)

    def __post_init__(self) -> None:
        if self.function not in WEIGHTS:
            raise FootballRankError(f"function must be from 1 to {len(WEIGHTS)}.")
        if not 0.001 <= self.restart <= 1:
            raise FootballRankError("restart must be from 0.001 to 1.")

    def sweep(self, history: History) -> Sweep:
        codes = [CompetitionType(kind).code for kind in self.competitions]
        counted = history.is_played & np.isin(history.competition_type, codes)
        days, rows = np.unique(history.day[counted], return_inverse=True)
        nodes, teams = pd.factorize(sides(history)[counted].ravel())
        links = self._links(rows.repeat(2).astype(np.int32), nodes.reshape(-1, 2), history.score[counted])
        values = np.full((len(days), history.team_count), np.nan)
        with bookmark(history, self) as mark:
            values[:, teams] = growing_pagerank(links, days, len(teams), 1.0 - self.restart, mark)
            ratings = Ratings(days, values)
            # Rounded, so that teams with equal records are equal whatever the order of the updates.
            home, away = np.log(ratings_before(history, ratings).round(12)).T
            return Sweep(ratings, mark.complete({"margin": home - away}))

    def forecast(self, history: History, sweep: Sweep) -> Forecasts:
        return margin_forecasts(history, sweep.signals["margin"])

    def _links(self, row: Ints, nodes: Ints, score: Floats) -> Links:
        source, target = nodes.ravel(), nodes[:, ::-1].ravel()
        scored, conceded = score.ravel(), score[:, ::-1].ravel()
        pair = source * len(source) + target
        tallies = np.column_stack([scored > conceded, scored == conceded, scored < conceded, scored, conceded])
        totals = pd.DataFrame(tallies).groupby(pair).cumsum().to_numpy()
        games = totals[:, :3].sum(axis=1)
        most_games = np.maximum.accumulate(games)

        entry = moment = np.arange(len(pair))
        if self.function == 1:  # A new record for most games changes every link.
            replaced = pd.Series(entry).groupby(pair).shift(-1, fill_value=len(pair)).to_numpy()
            records = np.flatnonzero(np.diff(most_games)) + 1
            standing = [np.flatnonzero(replaced[:record] > record) for record in records]
            entry = np.concatenate([entry, *standing])
            moment = np.concatenate([moment, records.repeat([len(links) for links in standing])])
            order = np.argsort(moment, kind="stable")
            entry, moment = entry[order], moment[order]
        weight = WEIGHTS[self.function](Record._make([*totals[entry].T, games[entry], most_games[moment]]))
        return Links(row[moment], source[entry], target[entry], np.ascontiguousarray(weight))


def models(pool: Pool) -> dict[str, Model]:
    return {f"alltime.f{function}": AllTime(function) for function in WEIGHTS} if pool.is_national else {}
