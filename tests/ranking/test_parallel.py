"""Several callers sharing the cores."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from footballrank.ranking import parallel
from footballrank.ranking.parallel import in_parallel


def blas_threads(_=None):
    import numpy  # noqa: F401

    time.sleep(0.002)
    return max(library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas")


def test_callers_together_run_no_more_tasks_than_there_are_cores(monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 2)
    places = threading.Semaphore(2)

    def work(number):
        assert places.acquire(blocking=False)
        time.sleep(0.001)
        places.release()
        return number

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(lambda count: sum(in_parallel(work, range(count))), [5, 10, 20, 40])) == [
            10,
            45,
            190,
            780,
        ]


def test_blas_keeps_one_thread_until_the_last_caller_has_left():
    blas_threads()
    with ThreadPoolExecutor(1) as earlier:
        limits = earlier.submit(threadpool_limits, 2).result()
    with ThreadPoolExecutor(3) as callers:
        assert list(callers.map(lambda count: max(in_parallel(blas_threads, range(count))), [1, 4, 12])) == [1, 1, 1]
    afterwards = blas_threads()
    with ThreadPoolExecutor(1) as later:
        later.submit(limits.restore_original_limits)
    assert afterwards == 2


def test_a_task_may_run_tasks_and_a_failure_reaches_the_caller():
    assert sum(in_parallel(lambda count: sum(in_parallel(abs, range(count))), range(9))) == 84
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda number: 1 / number, range(9)))
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("footballrank-core")]
