"""Showing what a long run is doing, on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock


@contextmanager
def progress_display() -> Iterator[Callable[[str], None]]:
    """Yields a function that any thread may give `stage` or `stage: detail`. Finished stages stay, with times."""
    if not sys.stderr.isatty():
        yield lambda message: None
        return
    from rich.console import Console

    console = Console(stderr=True, highlight=False, markup=False)
    stage, started = "start", time.perf_counter()
    one_at_a_time = Lock()

    def show(message: str) -> None:
        nonlocal stage, started
        with one_at_a_time:
            if message.partition(":")[0] != stage.partition(":")[0]:
                console.print(f"{time.perf_counter() - started:6.1f} s  {stage}", style="dim")
                started = time.perf_counter()
            stage = message
            status.update(message)

    with console.status(stage) as status:
        yield show
        show("")
