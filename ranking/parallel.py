"""Spreading work over the cores, which all callers in a process share."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from itertools import islice
from threading import Lock, current_thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

# Each thread holds a whole series, so memory grows with their number.
_MOST_THREADS = 8
_THREAD_NAME = "footballrank-core"


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Cores:
    """The threads, which last from the first caller's arrival until the last has left."""

    def __init__(self) -> None:
        self._lock, self._limits, self._callers = Lock(), ExitStack(), 0

    @contextmanager
    def share(self) -> Iterator[ThreadPoolExecutor]:
        """Meanwhile BLAS has one thread, which spares the cores and makes it sum in one order on any machine."""
        with self._lock:
            if not self._callers:
                self._executor = ThreadPoolExecutor(_thread_count(), _THREAD_NAME)
                # threadpoolctl lets only the thread that set a limit lift it.
                self._keeper = ThreadPoolExecutor(1)
            self._keeper.submit(lambda: self._limits.enter_context(threadpool_limits(1, "blas"))).result()
            self._callers += 1
        try:
            yield self._executor
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._executor.shutdown()
                    self._keeper.submit(self._limits.close)
                    self._keeper.shutdown()


share_cores = _Cores().share


def _thread_count() -> int:
    return min(core_count(), _MOST_THREADS)


def in_parallel(work: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
    """Results as they finish. A task starts only when there is a core for it, so few results wait in memory."""
    threads = _thread_count()
    waiting = iter(tasks)
    # A task that waited for the shared threads could be waiting for itself.
    is_nested = current_thread().name.startswith(_THREAD_NAME)
    with ThreadPoolExecutor(threads, _THREAD_NAME) if is_nested else share_cores() as executor:
        running: set[Future[_Result]] = {executor.submit(work, task) for task in islice(waiting, threads)}
        try:
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running |= {executor.submit(work, task) for task in islice(waiting, len(done))}
                while done:
                    yield done.pop().result()
        finally:
            wait([task for task in running if not task.cancel()])
