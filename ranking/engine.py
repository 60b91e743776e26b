"""Running models over histories: each series once, on all cores."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from itertools import islice
from threading import Lock
from typing import TypeVar

from threadpoolctl import threadpool_limits

from footballrank.ranking.history import History
from footballrank.ranking.model import Forecasts, Model, Sweep

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

# Each thread holds a whole series, so memory grows with their number.
_MOST_THREADS = 8


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_blas_lock, _blas_limits, _blas_users = Lock(), ExitStack(), set[object]()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """That keeps the cores from being oversubscribed, and sums in one order on any machine.

    The limit is the whole process's, so it is lifted by the last thread to leave.
    """
    with _blas_lock:
        _blas_users.add(user := _blas_limits.enter_context(threadpool_limits(1)))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users.remove(user)
            if not _blas_users:
                _blas_limits.close()


def in_parallel(work: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
    """Results as they finish. A task starts only when there is a core for it, so few results wait in memory."""
    threads = min(core_count(), _MOST_THREADS)
    waiting = iter(tasks)
    with _one_blas_thread(), ThreadPoolExecutor(threads) as executor:
        running: set[Future[_Result]] = {executor.submit(work, task) for task in islice(waiting, threads)}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            running |= {executor.submit(work, task) for task in islice(waiting, len(done))}
            while done:
                yield done.pop().result()


def by_series(models: Mapping[str, Model]) -> dict[Model, dict[str, Model]]:
    groups: dict[Model, dict[str, Model]] = defaultdict(dict)
    for name, model in models.items():
        groups[model.series()][name] = model
    return groups


def ask_all(
    history: History, models: Mapping[str, Model], ask: Callable[[Model, Sweep], _Result]
) -> dict[str, _Result]:
    """What `ask` gives for each model and the sweep of its series."""

    def of_series(group: tuple[Model, dict[str, Model]]) -> dict[str, _Result]:
        series, variants = group
        sweep = series.sweep(history)
        return {name: ask(model, sweep) for name, model in variants.items()}

    found = {name: one for group in in_parallel(of_series, by_series(models).items()) for name, one in group.items()}
    return {name: found[name] for name in models}


def forecast_all(history: History, models: Mapping[str, Model]) -> dict[str, Forecasts]:
    return ask_all(history, models, lambda model, sweep: model.forecast(history, sweep))
