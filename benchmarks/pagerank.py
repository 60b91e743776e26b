"""A whole international history of FootballRank, against rebuilding each day's graph for igraph and for NumPy.

It uses the results in your home if it has been refreshed, and otherwise generated ones of the same size. Our time is
always that of ratings and rises together. The peers are timed on every 150th day and scaled up. All is CPU time on one
thread.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import igraph
import numpy as np
from threadpoolctl import threadpool_limits

from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.demo.world import simulate_matches
from footballrank.home import Home
from footballrank.pipelines.histories import load_history
from footballrank.ranking.history import History, Pool
from footballrank.ranking.models.footballrank import FootballRank, models

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.plain_footballrank import PlainFootballRank

EVERY = 150
POOL = Pool(INTERNATIONAL, is_national=True)


def seconds(job: Callable[[], object], repeats: int = 2) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def international_history() -> tuple[str, History]:
    if Home().warehouse_path.exists():
        with Home().connect() as connection:
            return "the home's", load_history(connection, INTERNATIONAL)
    matches = simulate_matches(teams=211, seasons=45, is_national=True).matches
    # As in football's own history, half of them fall in the last quarter of a century.
    offsets = 56_000 * np.linspace(0, 1, len(matches)) ** 0.25
    dates = np.datetime64("1872-11-30") + offsets.astype(int)
    return "generated", History.from_frame(matches.assign(match_date=dates), POOL)


def with_igraph(plain: PlainFootballRank, day: int) -> list[float]:
    nodes, source, target, weight = plain.edges(day)
    if plain.model.graph == "knowing":
        pairs = source * len(nodes) + target
        weight = weight * np.bincount(pairs)[pairs]
    edges = np.column_stack([source, target])[weight > 0].tolist()
    graph = igraph.Graph(len(nodes), edges, directed=True)
    return graph.pagerank(damping=plain.model.damping, weights=weight[weight > 0].tolist())


def compare(model: FootballRank, history: History) -> None:
    plain, days = PlainFootballRank(model, history), range(history.day[0], history.last_day, EVERY)
    ratings = model.sweep(history).ratings
    last = ratings.values[-1]
    np.testing.assert_allclose(last, plain.ratings(history.last_day), atol=1e-12)
    ours = seconds(lambda: model.sweep(history))
    numpy = EVERY * seconds(lambda: [plain.ratings(day) for day in days])
    line = f"{model.graph:9} {ours:5.2f} s  {numpy / ours:5.1f}x NumPy ({numpy:.1f} s)"
    if model.graph != "equality":
        np.testing.assert_allclose(last[last > 0], with_igraph(plain, history.last_day), atol=1e-9)
        peer = EVERY * seconds(lambda: [with_igraph(plain, day) for day in days])
        line += f"  {peer / ours:.0f}x igraph ({peer:.0f} s)"
    print(line)


def compare_new_variant(model: FootballRank, history: History) -> None:
    plain, match_days = PlainFootballRank(model, history), np.unique(history.day)[:: EVERY // 3]
    rows = [np.flatnonzero(history.day == day) for day in match_days]
    ours = seconds(lambda: model.forecast(history, model.sweep(history)))
    numpy = seconds(lambda: [plain.signals(of_day) for of_day in rows]) * len(history) / sum(map(len, rows))
    print(f"a new wpd variant {ours:.2f} s  {numpy / ours:.0f}x NumPy solving each match day and rise ({numpy:.0f} s)")


def main() -> None:
    origin, history = international_history()
    print(
        f"{len(history):,} matches ({origin}), {history.team_count} teams, {history.last_day - history.day[0]:,} days"
    )
    variant = models(POOL)["footballrank.normal.homebonus.wpd"]
    for graph in ("normal", "knowing", "equality"):
        compare(replace(variant, graph=graph), history)
    compare_new_variant(replace(variant, win=2.2), history)

    large = History.from_frame(simulate_matches(teams=2000, seasons=2, is_national=True).matches, POOL)
    variant.sweep(large.take(slice(1001)))
    print(f"2,000 teams, {len(large):,} matches {seconds(lambda: variant.sweep(large), 1):.1f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
