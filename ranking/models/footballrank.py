"""FootballRank: PageRank on the graph of points that teams have taken from each other."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Literal, get_args

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.ranking.history import History, Pool, to_day
from footballrank.ranking.model import Forecasts, Model, Sweep
from footballrank.ranking.pagerank.predictors import picks, probabilities

Graph = Literal["normal", "equality", "knowing"]
Treatment = Literal["neutral", "homebonus", "pluspoint", "combo", "twoteams", "twoteams-pluspoint"]
Predictor = Literal["prd", "wpd", "prd-tie", "wpd-tie", "rwp"]

_WITHOUT_BONUS: dict[Treatment, Treatment] = {"homebonus": "neutral", "combo": "pluspoint"}
_RANGES = {
    "win": (0.01, 100),
    "years": (0.01, 500),
    "beta": (0.01, 100),
    "damping": (0.01, 0.99),
    "min_matches": (1, 100_000),
    "bonus": (-2, 2),
    "tie": (0, 2),
}
_GAMMA_RANGE = (0.01, 100)
_TUNING_PERIODS = {
    "bundesliga": ("1975-07-01", "2014-06-30"),
    "germany": ("1975-07-01", "2014-06-30"),
    INTERNATIONAL: ("1900-01-01", "1998-12-31"),
}


@dataclass(frozen=True)
class FootballRank(Model):
    """Affolter (2014). docs/footballrank.md has the rules, and where they depart from the thesis."""

    source: ClassVar[str] = "Affolter (2014), FootballRank, ETH Zürich"
    decimals: ClassVar[int] = 12
    is_distribution: ClassVar[bool] = True

    graph: Graph = "normal"
    treatment: Treatment = "neutral"
    predictor: Predictor = "prd"
    win: float = 2.0
    """Points for a win. A draw earns 1."""
    years: float = 2.5
    """How long a match counts."""
    beta: float = 1.0
    """Each quarter of `years` weighs this much less than the one after it."""
    gamma: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    """Weights of the World Cup, continental finals, qualifiers, and all other matches."""
    damping: float = 0.9
    min_matches: int = 1
    """Teams with fewer in the window are left out, with their matches."""
    bonus: float = 0.0
    """Added to the host's margin."""
    tie: float = 0.0
    """The widest margin that is picked as a draw."""
    tolerance: float | None = None
    """Abstain if a win would raise either side's rating by more than this share."""

    def __post_init__(self) -> None:
        for name, kind in (("graph", Graph), ("treatment", Treatment), ("predictor", Predictor)):
            if getattr(self, name) not in get_args(kind):
                raise unknown(name, getattr(self, name), get_args(kind))
        for name, (low, high) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise FootballRankError(f"{name} must be from {low} to {high}, not {getattr(self, name)}.")
        low, high = _GAMMA_RANGE
        if len(self.gamma) != 4 or not all(low <= weight <= high for weight in self.gamma):
            raise FootballRankError(f"gamma must be four weights from {low} to {high}, such as 4,3,2.5,1.")
        if self.tolerance is not None and not self.tolerance > 0:
            raise FootballRankError(f"tolerance must be above 0, or none, not {self.tolerance}.")
        if self.bonus and self.treatment not in _WITHOUT_BONUS:
            raise FootballRankError(f"A {self.treatment} variant has no bonus. Choose a homebonus or combo variant.")
        if self.tie and not self.predicts_draws:
            raise FootballRankError(f"A {self.predictor} variant has no tie. Choose a prd-tie or wpd-tie variant.")

    @property
    def inert_parameters(self) -> set[str]:
        uses = {"bonus": self.treatment in _WITHOUT_BONUS, "tie": self.predicts_draws}
        return {name for name, is_used in uses.items() if not is_used}

    @property
    def span(self) -> int:
        """The window, in days."""
        return round(365.25 * self.years)

    @property
    def has_pluspoint(self) -> bool:
        return self.treatment in ("pluspoint", "combo", "twoteams-pluspoint")

    @property
    def has_two_teams(self) -> bool:
        return self.treatment.startswith("twoteams")

    @property
    def uses_rises(self) -> bool:
        return not self.predictor.startswith("prd")

    @property
    def predicts_draws(self) -> bool:
        return self.predictor.endswith("-tie")

    def series(self) -> FootballRank:
        treatment = _WITHOUT_BONUS.get(self.treatment, self.treatment)
        return replace(self, treatment=treatment, predictor="prd", bonus=0.0, tie=0.0, tolerance=None)

    def tuned_on(self, history: History) -> tuple[int, int] | None:
        period = _TUNING_PERIODS.get(history.pool.name)
        return (to_day(period[0]), to_day(period[1])) if period else None

    def sweep(self, history: History) -> Sweep:
        # Imported here so that listing models and explaining a rating do not load Numba.
        from footballrank.ranking.pagerank.sweep import sweep_history

        return sweep_history(self, history)

    def forecast(self, history: History, sweep: Sweep) -> Forecasts:
        return Forecasts(picks(self, history, sweep.signals), probabilities(self, history, sweep.signals))


# The thesis's values. A variant that it did not tune takes those of the nearest one that it did.
_LEAGUE_WINS: dict[Treatment, tuple[float, float]] = {  # For `normal` and `knowing`, then for `equality`.
    "neutral": (2.35, 1.20),
    "homebonus": (2.51, 1.82),
    "pluspoint": (3.06, 1.56),
    "combo": (3.06, 1.56),
    "twoteams": (2.66, 2.54),
    "twoteams-pluspoint": (1.05, 1.05),
}
_NATIONAL_WINS: dict[Treatment, float] = {"neutral": 1.8, "homebonus": 1.8, "pluspoint": 1.04, "combo": 1.04}


def models(pool: Pool) -> dict[str, Model]:
    return dict(_variants(pool.is_national))


@cache
def _variants(is_national: bool) -> dict[str, Model]:
    return {
        f"footballrank.{graph}.{treatment}.{predictor}": _variant(
            is_national, FootballRank(graph, treatment, predictor)
        )
        for graph in get_args(Graph)
        for treatment in (_NATIONAL_WINS if is_national else _LEAGUE_WINS)
        for predictor in get_args(Predictor)
    }


def _variant(is_national: bool, model: FootballRank) -> FootballRank:
    if is_national:
        model = replace(model, win=_NATIONAL_WINS[model.treatment], years=8.0, beta=1.5, gamma=(4.0, 3.0, 2.5, 2.5))
        bonus = 0.42 if model.uses_rises else 0.0045
    else:
        is_equality = model.graph == "equality"
        years = 3.0 if is_equality and model.treatment == "neutral" else 2.5
        model = replace(model, win=_LEAGUE_WINS[model.treatment][is_equality], years=years)
        bonus = 0.30 if model.uses_rises else 0.035 if model.treatment == "combo" else 0.030
    # The thesis found no draw band that helps, and so names none.
    tie = round(bonus / 10, 6) if model.predicts_draws else 0.0
    return replace(model, bonus=bonus if model.treatment in _WITHOUT_BONUS else 0.0, tie=tie)
