"""48-team World Cups with Elo updates: our simulation against a vectorised NumPy one of the same rules.

The ratio is of CPU time, so that our use of every core does not count towards it.
"""

import time
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from footballrank.pipelines.tournaments import BUILT_IN, read_tournament
from footballrank.ranking.goals.grids import bivariate_poisson, outcome_probabilities, shared_mean
from footballrank.ranking.simulation.elo_chances import goal_means, rated_chances
from footballrank.ranking.simulation.engine import simulate
from footballrank.ranking.simulation.method import Method
from footballrank.ranking.simulation.opening import Records, open_state
from footballrank.ranking.simulation.state import State

RUNS, PEER_RUNS, PEER_BLOCK = 1_000_000, 200_000, 2_000
COEFFICIENT, HOME_EDGE, K = 0.005, 100.0, 60.0
METHOD = Method()
RATINGS = np.random.default_rng(0).normal(1750, 180, 48)

LEADS = np.arange(-1500, 1501)
WIN, _, LOSS = outcome_probabilities(bivariate_poisson(*goal_means(COEFFICIENT * LEADS), 0.18)).T
SHOOTOUT = 0.5 + 0.15 * (WIN / (WIN + LOSS) - 0.5)


def world_cup() -> State:
    rules = read_tournament(BUILT_IN["world-cup-2026"]).rules
    names = ["Mexico", "Canada", "United States", *(f"Team {number}" for number in range(45))]
    draw = {group: names[number::12] for number, group in enumerate("ABCDEFGHIJKL")}
    changes = {"competition": None, "start": None, "groups": rules.groups.model_copy(update={"teams": draw})}
    columns = ["match_date", "home_team", "away_team", "home_score", "away_score", "status", "stage"]
    return open_state(rules.model_copy(update=changes), Records(pd.DataFrame(columns=columns)), date(2026, 6, 10))


def scores(random: np.random.Generator, home: np.ndarray, away: np.ndarray, rho: float) -> tuple[np.ndarray, ...]:
    shared = shared_mean(home, away, rho)
    both = random.poisson(shared)
    return random.poisson(home - shared) + both, random.poisson(away - shared) + both


def elo_change(lead: np.ndarray, margin: np.ndarray) -> np.ndarray:
    size = np.abs(margin)
    factor = np.where(size < 2, 1, np.where(size == 2, 1.5, (11 + size) / 8))
    return K * factor * ((np.sign(margin) + 1) / 2 - 1 / (1 + np.exp(lead * (-np.log(10) / 400))))


def numpy_groups(state: State, random: np.random.Generator, ratings: np.ndarray) -> np.ndarray:
    """The teams in each group place, and then the best thirds. All twelve groups play a match day at once."""
    runs = ratings.shape[1]
    goals = np.zeros((4, 4, 12, runs), np.int16)
    pairs, is_hosted = state.remaining.pairs.reshape(12, 3, 2, 2), state.remaining.is_hosted.reshape(12, 3, 2, 1)
    for day in range(3):
        home, away = pairs[:, day, :, 0], pairs[:, day, :, 1]
        lead = ratings[home] - ratings[away] + HOME_EDGE * is_hosted[:, day]
        scored, conceded = scores(random, *goal_means(COEFFICIENT * lead), 0.1)
        goals[home % 4, away % 4, home // 4], goals[away % 4, home % 4, home // 4] = scored, conceded
        change = elo_change(lead, scored - conceded)
        ratings[home] += change
        ratings[away] -= change
    difference = goals - goals.swapaxes(0, 1)
    points = (difference > 0) * np.int16(3) + (difference == 0)
    points[range(4), range(4)] = 0
    record = (points.astype(np.int32) * 128 + difference) * 64 + goals
    overall = record.sum(axis=1, dtype=np.int32)
    key = points.sum(axis=1, dtype=np.int32)
    for tie_break in ("head_to_head", "head_to_head", "overall"):
        value = overall if tie_break == "overall" else (record * (key[:, None] == key)).sum(axis=1, dtype=np.int32)
        key = (key[:, None] > key).sum(axis=1, dtype=np.int32) * 2**20 + value
    order = np.argsort(-(key + random.random(key.shape)), axis=0)
    places = order + 4 * np.arange(12)[:, None]
    thirds = np.take_along_axis(overall, order[2:3], axis=0)[0] + random.random((12, runs))
    sets = (1 << np.argsort(-thirds, axis=0)[:8]).sum(axis=0)
    best = np.take_along_axis(places[2], state.allocation[sets].T, axis=0)
    return np.concatenate([places.swapaxes(0, 1).reshape(48, runs), best])


def numpy_champions(state: State, random: np.random.Generator, runs: int) -> np.ndarray:
    bracket, every_run = state.bracket, np.arange(runs)
    ratings = np.repeat(RATINGS[:, None], runs, axis=1)
    slots = np.empty((bracket.slot_count, runs), np.intp)
    slots[: bracket.first_winner] = numpy_groups(state, random, ratings)
    for round_ in state.rules.rounds:
        ties = np.flatnonzero([tie.round is round_ for tie in bracket.ties])
        one, two = slots[bracket.sides[ties].T]
        venue = state.is_host[ties[:, None], one] - state.is_host[ties[:, None], two]
        lead = ratings[one, every_run] - ratings[two, every_run] + HOME_EDGE * venue
        first, second = goal_means(COEFFICIENT * lead)
        margin = np.subtract(*scores(random, first, second, 0.18))
        level = margin == 0
        margin[level] = np.subtract(*scores(random, 0.38 * first[level], 0.38 * second[level], 0.2))
        wins, level = margin > 0, margin == 0
        wins[level] = random.random(level.sum()) < SHOOTOUT.take(lead[level].astype(int) - LEADS[0], mode="clip")
        change = elo_change(lead, margin)
        ratings[one, every_run] += change
        ratings[two, every_run] -= change
        slots[bracket.first_winner + 2 * ties] = np.where(wins, one, two)
        slots[bracket.first_winner + 2 * ties + 1] = np.where(wins, two, one)
    return np.bincount(slots[-2], minlength=48)


def peak_megabytes() -> float:
    """Linux only. `getrusage` would start from the peak of the process that launched this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def main() -> None:
    state = world_cup()

    def ours(runs: int) -> np.ndarray:
        chances = rated_chances(RATINGS, COEFFICIENT, HOME_EDGE, K, state, METHOD)
        return simulate(state, chances, METHOD, runs).slots[-2] / runs

    ours(RUNS // 10)
    memory, wall, cpu = peak_megabytes(), time.perf_counter(), time.process_time()
    titles = ours(RUNS)
    wall, cpu, growth = time.perf_counter() - wall, time.process_time() - cpu, peak_megabytes() - memory

    random, peer_cpu = np.random.default_rng(0), time.process_time()
    peer_titles = sum(numpy_champions(state, random, PEER_BLOCK) for _ in range(PEER_RUNS // PEER_BLOCK)) / PEER_RUNS
    peer_cpu = (time.process_time() - peer_cpu) * RUNS / PEER_RUNS
    errors = np.sqrt((titles * (1 - titles) + 1 / PEER_RUNS) * (1 / RUNS + 1 / PEER_RUNS))
    gap = np.abs((titles - peer_titles) / errors).max()

    print(f"footballrank: {RUNS:,} World Cups in {wall:.2f} s, {cpu:.2f} s of CPU")
    print(f"peak memory:  {memory:.0f} MB after {RUNS // 10:,} runs, and {growth:.0f} MB more after {RUNS:,}")
    print(f"NumPy:        {peer_cpu:.2f} s of CPU, scaled from {PEER_RUNS:,} runs")
    print(f"ratio:        {peer_cpu / cpu:.1f}x")
    print(f"agreement:    the title odds differ by at most {gap:.1f} standard errors")
    if gap > 4.5:
        raise SystemExit("The two simulations disagree.")


if __name__ == "__main__":
    main()
