"""1,000 FootballRank settings for a league, on all cores, against a NumPy solve of each match day and rise.

It uses the Bundesliga in your home if it has been refreshed, and otherwise a generated league of the same size.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from footballrank.demo.world import simulate_matches
from footballrank.home import Home
from footballrank.pipelines.histories import load_history
from footballrank.ranking.grid import grid_settings
from footballrank.ranking.history import History
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.models.footballrank import models
from footballrank.ranking.parallel import core_count
from footballrank.ranking.tuning import Study, score_series
from footballrank.tuning.scores import score_all

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.plain_footballrank import PlainFootballRank

MODEL = "footballrank.normal.homebonus.wpd"
GRIDS = {
    "each with its own graph": {"win": "1:4.96:0.04", "years": "0.5:5:0.5"},
    "40 graphs, 25 bonuses each": {"win": "1:4.9:0.1", "bonus": "0:0.48:0.02"},
}


def league_history() -> tuple[str, History]:
    if Home().warehouse_path.exists():
        with Home().connect() as connection:
            return "the home's Bundesliga", load_history(connection, "bundesliga")
    return "generated", History.from_frame(simulate_matches(teams=18, seasons=38).matches)


def main() -> None:
    origin, history = league_history()
    history = history.take(history.is_played)
    study = Study(history, outcomes(history.score), (history.day > np.median(history.day)).astype(np.intp))
    model = models(history.pool)[MODEL]
    score_series(study, [model])

    plain, start = PlainFootballRank(model, history), time.perf_counter()
    for day in np.unique(history.day):
        plain.signals(np.flatnonzero(history.day == day))
    numpy = time.perf_counter() - start
    print(f"{len(history):,} matches ({origin}), {core_count()} cores. NumPy takes {numpy:.2f} s a graph on one")

    for name, grid in GRIDS.items():
        settings = [setting.model for setting in grid_settings({MODEL: model}, grid)]
        with tempfile.TemporaryDirectory() as folder:
            start, cpu = time.perf_counter(), time.process_time()
            score_all(Home(folder), study, settings, None, lambda message: None)
            wall, cpu = time.perf_counter() - start, time.process_time() - cpu
        ratio = numpy * len({setting.series() for setting in settings}) / cpu
        print(f"{len(settings):,} settings, {name}: {wall:.1f} s ({cpu:.1f} s of CPU, {ratio:.0f}x NumPy's)")


if __name__ == "__main__":
    main()
