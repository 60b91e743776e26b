"""The accuracy that the FootballRank thesis reports for leagues and for internationals."""

from collections.abc import Iterable, Iterator

import numpy as np

from footballrank.common.vocabulary import INTERNATIONAL, CompetitionType
from footballrank.ranking.engine import ask_all
from footballrank.ranking.fifa.official import FifaOfficial
from footballrank.ranking.history import Bools, Floats, History, to_day
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.model import Model, Pick, Sweep
from footballrank.ranking.models.footballrank import FootballRank, models
from footballrank.ranking.pagerank.predictors import home_chance
from footballrank.ranking.papers.paper import REFRESH, Figure, Histories

BUNDESLIGA = {
    "equality.homebonus.prd": 0.5183,
    "normal.homebonus.wpd": 0.5166,
    "normal.homebonus.rwp": 0.4733,
    "normal.pluspoint.wpd": 0.5188,
    "equality.combo.prd": 0.5208,
    "equality.neutral.prd": 0.4654,
    "normal.neutral.prd": 0.4624,
    "normal.twoteams.wpd": 0.5032,
    "equality.twoteams.prd": 0.5031,
    "normal.twoteams-pluspoint.wpd": 0.5054,
}
OTHER_LEAGUES = {"ligue-1": 0.4802, "premier-league": 0.5352, "la-liga": 0.5275, "serie-a": 0.5145}
OTHER_LEAGUES_VARIANT = "normal.pluspoint.wpd"
FIFA = "FIFA's ranking"
INTERNATIONALS = {  # All competitive matches, then World Cups.
    "normal.homebonus.wpd": (0.6151, 0.5938),
    "equality.homebonus.wpd": (0.6127, 0.5885),
    "normal.pluspoint.wpd": (0.6119, None),
    FIFA: (None, 0.5365),
}

_IMPORT_GERMANY = "footballrank import germany.csv.gz --pool germany --where tier=1"
_FIRST_BUNDESLIGA_DAY, _FIRST_LEAGUE_DAY, _LAST_LEAGUE_DAY = map(to_day, ("1975-07-01", "2002-07-01", "2014-06-30"))
_FIRST_INTERNATIONAL_DAY, _LAST_INTERNATIONAL_DAY = to_day("1999-01-01"), to_day("2014-06-11")
_WORLD_CUP_ENTRIES = [CompetitionType.WORLD_CUP.code, CompetitionType.WORLD_CUP_QUALIFIER.code]
_COMPETITIVE = [
    *_WORLD_CUP_ENTRIES,
    CompetitionType.CONTINENTAL.code,
    CompetitionType.CONFEDERATIONS_CUP.code,
    CompetitionType.CONTINENTAL_QUALIFIER.code,
]


def figures(histories: Histories) -> Iterator[Figure]:
    german = [history for pool in ("bundesliga", "germany") if (history := histories(pool))]
    yield from bundesliga_figures(min(german, key=lambda history: history.day[0], default=None))
    for pool, published in OTHER_LEAGUES.items():
        found = _league_accuracy(histories(pool), [OTHER_LEAGUES_VARIANT], _FIRST_LEAGUE_DAY)
        table = f"{OTHER_LEAGUES_VARIANT}, 2002/03 to 2013/14"
        yield Figure(table, pool, published, found.get(OTHER_LEAGUES_VARIANT), "" if found else REFRESH)
    yield from international_figures(histories(INTERNATIONAL))


def bundesliga_figures(history: History | None) -> Iterator[Figure]:
    """A history that starts too late gives no figures, since they would be those of other seasons."""
    found = _league_accuracy(history, BUNDESLIGA, _FIRST_BUNDESLIGA_DAY)
    for variant, published in BUNDESLIGA.items():
        lacks = "" if found else _IMPORT_GERMANY
        yield Figure("Bundesliga, 1975/76 to 2013/14", variant, published, found.get(variant), lacks)


def international_figures(history: History | None) -> Iterator[Figure]:
    """The thesis evidently counted a shoot-out for its winner, so that table comes first."""
    chances: dict[str, Floats] = {}
    if history is not None:
        history = _between_world_cup_entrants(history)
        history = history.take(history.day <= _LAST_INTERNATIONAL_DAY)
        chances = _pick_chances(history, _variants(history, INTERNATIONALS.keys() - {FIFA}) | {FIFA: FifaOfficial()})
    for shootouts in (True, False):
        table = f"Internationals, 1999 to June 2014, a shoot-out as a {'win' if shootouts else 'draw'}"
        for name, published in INTERNATIONALS.items():
            for label, types, share in zip(
                ("competitive matches", "World Cups"), (_COMPETITIVE, _WORLD_CUP_ENTRIES[:1]), published, strict=True
            ):
                ours = None
                if history is not None:
                    counted = (history.day >= _FIRST_INTERNATIONAL_DAY) & np.isin(history.competition_type, types)
                    ours = _accuracy(history, chances[name], counted, shootouts)
                yield Figure(table, f"{name}, {label}", share if shootouts else None, ours, "" if ours else REFRESH)


def _between_world_cup_entrants(history: History) -> History:
    entries = np.isin(history.competition_type, _WORLD_CUP_ENTRIES)
    entrants = np.union1d(history.home[entries], history.away[entries])
    return history.take(np.isin(history.home, entrants) & np.isin(history.away, entrants))


def _league_accuracy(history: History | None, variants: Iterable[str], first_day: int) -> dict[str, float | None]:
    if not history or history.day[0] > first_day or history.day[-1] < _LAST_LEAGUE_DAY - 90:
        return {}
    history = history.take(history.day <= _LAST_LEAGUE_DAY)
    chances = _pick_chances(history, _variants(history, variants))
    return {name: _accuracy(history, chance, history.day >= first_day) for name, chance in chances.items()}


def _variants(history: History, names: Iterable[str]) -> dict[str, Model]:
    built_in = models(history.pool)
    return {name: built_in[f"footballrank.{name}"] for name in names}


def _pick_chances(history: History, variants: dict[str, Model]) -> dict[str, Floats]:
    """Matches by outcomes: how likely each is to be picked. That scores `rwp` by its expectation."""

    def chances(model: Model, sweep: Sweep) -> Floats:
        if isinstance(model, FootballRank) and model.predictor == "rwp":
            home = home_chance(model, history, sweep.signals)
            return np.nan_to_num(np.column_stack([home, np.zeros_like(home), 1 - home]))
        return (model.forecast(history, sweep).pick[:, None] == [Pick.HOME, Pick.DRAW, Pick.AWAY]).astype(float)

    return ask_all(history, variants, chances)


def _accuracy(history: History, chances: Floats, counted: Bools, shootouts: bool = False) -> float | None:
    rows = np.flatnonzero(counted & history.is_played & chances.any(axis=1))
    outcome = outcomes(history.score, history.shootout_winner if shootouts else None)
    return float(chances[rows, outcome[rows]].mean()) if len(rows) else None
