"""Choosing a model's parameters on one period, and reporting on a later one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.files import output_path
from footballrank.common.vocabulary import INTERNATIONAL, CompetitionType
from footballrank.pipelines.selection import Patterns, as_date, find_models, find_pool, instantiate

if TYPE_CHECKING:
    import pandas as pd

    from footballrank.home import Home
    from footballrank.ranking.history import Bools, History
    from footballrank.ranking.model import Model
    from footballrank.ranking.tuning import Study

SELECTION_SHARE = 0.75


def tune(
    home: Home,
    grid: Mapping[str, Any],
    *,
    pool: str = INTERNATIONAL,
    model: Patterns = None,
    start: date | str | None = None,
    split: date | str | None = None,
    end: date | str | None = None,
    competitive: bool = False,
    shootouts: bool = False,
    metric: str = "accuracy",
    parameters: Mapping[str, Any] | None = None,
    plot: Path | str | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda message: None,
) -> pd.DataFrame:
    """Score every setting of a grid, such as `{"win": "1:3:0.1", "years": [2, 3]}`. One row a setting, best first.

    The `select_` columns cover the days from `start` to before `split`, and alone decide the order. The `report_`
    columns cover `split` to `end`: by default the last quarter of the results. `is_default` marks each model as it
    stands, which is listed last if the grid lacks it, and `was_tuned` those whose defaults saw the report period.

    `parameters` holds others fixed, `plot` names a .png, .svg or .pdf file, and `scheduler` a Dask cluster. Scores
    are saved in the home, so an interrupted run resumes.

    `attrs` has the two `periods`, the number of settings `resumed`, and as `gap` the first row's `metric` less its
    default's in the report period, with a paired 95% interval.
    """
    import pandas as pd

    from footballrank.pipelines.histories import load_history
    from footballrank.ranking.grid import Setting, grid_settings
    from footballrank.ranking.scoring import METRICS
    from footballrank.ranking.tuning import best_first, score_table
    from footballrank.tuning.scores import score_all

    plot_path = output_path(plot, (".png", ".svg", ".pdf")) if plot else None
    for name in grid.keys() & (parameters or {}).keys():
        raise FootballRankError(f"{name} is both in the grid and fixed. Give it once.")
    if scheduler is not None and not scheduler.strip():
        raise FootballRankError("--scheduler needs an address, such as tcp://HOST:8786.")
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    with home.reading() as connection:
        pool = find_pool(connection, pool).name
        stored = find_models(connection, pool, model)
        history = load_history(connection, pool)
    defaults = instantiate(home, history.pool, stored)
    settings = grid_settings(instantiate(home, history.pool, stored, parameters), grid)
    grid_size = len(settings)
    settings += [one for name, usual in defaults.items() if (one := Setting(name, usual)) not in settings]
    study, periods = _study(history, start, split, end, competitive, shootouts)

    totals, resumed = score_all(home, study, [setting.model for setting in settings], scheduler, progress)
    names = [*grid, *(parameters or {})]
    described = pd.DataFrame(
        {"model": setting.name, **{name: _shown(getattr(setting.model, name, None)) for name in names}}
        | {"is_default": setting.model == defaults[setting.name]}
        for setting in settings
    )
    table = described.join(score_table([totals[setting.model] for setting in settings]))
    table["was_tuned"] = table["model"].map({name: study.reports_on_tuning_days(one) for name, one in defaults.items()})
    ranked = best_first(table[:grid_size], metric)
    if not ranked["select_matches"].iloc[0]:
        raise FootballRankError(f"No setting predicts any match from {periods['select']}. Choose a later --split.")
    if plot_path:
        from footballrank.tuning.plot import save_plot

        title = f"SIMULATED DATA. {pool}" if home.config.simulated else pool
        save_plot(ranked, list(grid), metric, periods, title, plot_path)

    best = settings[ranked.index[0]]
    table = pd.concat([ranked, table[grid_size:]], ignore_index=True)
    table.attrs = {"periods": periods, "resumed": resumed, "gap": _gap(study, best.model, defaults[best.name], metric)}
    return table


def _study(
    history: History,
    start: date | str | None,
    split: date | str | None,
    end: date | str | None,
    competitive: bool,
    shootouts: bool,
) -> tuple[Study, dict[str, str]]:
    """The matches of each period, and the days that it spans."""
    import numpy as np

    from footballrank.ranking.history import to_date, to_day
    from footballrank.ranking.metrics import outcomes
    from footballrank.ranking.tuning import PERIODS, UNSCORED, Study

    history = history.take(history.is_played & (history.day <= to_day(as_date(end or date.max))))
    is_scored: Bools = history.day >= to_day(as_date(start or date.min))
    if competitive and history.pool.is_national:
        is_scored &= np.isin(history.competition_type, [kind.code for kind in CompetitionType if kind.is_competitive])
    days = history.day[is_scored]
    if not len(days):
        raise FootballRankError(f"{history.pool.name} has no such results between --from and --to.")
    first_reported = to_day(as_date(split)) if split else days[int(SELECTION_SHARE * len(days))]
    if not days[0] < first_reported <= days[-1]:
        span = f"{to_date(days[0])} to {to_date(days[-1])}"
        raise FootballRankError(f"Both periods need results, and these run from {span}. Choose --split between them.")
    period = np.where(is_scored, history.day >= first_reported, UNSCORED).astype(np.intp)
    ends = {name: history.day[period == number][[0, -1]] for number, name in enumerate(PERIODS)}
    study = Study(history, outcomes(history.score, history.shootout_winner if shootouts else None), period)
    return study, {name: f"{to_date(first)} to {to_date(last)}" for name, (first, last) in ends.items()}


def _shown(value: Any) -> Any:
    """As `--set` takes it."""
    return ",".join(str(part).removesuffix(".0") for part in value) if isinstance(value, tuple) else value


def _gap(study: Study, best: Model, default: Model, metric: str) -> tuple[float, float, float] | None:
    import numpy as np

    from footballrank.ranking.engine import forecast_all
    from footballrank.ranking.metrics import paired_interval
    from footballrank.ranking.scoring import is_predicted, match_scores

    if best == default:
        return None
    both = forecast_all(study.history, {"best": best, "default": default}).values()
    rows = np.flatnonzero(np.logical_and.reduce([study.is_reported, *map(is_predicted, both)]))
    scores = [match_scores(one, rows, study.outcome[rows])[metric] for one in both]
    return paired_interval(*scores) if len(rows) > 1 else None
