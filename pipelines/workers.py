"""Running steps side by side in the background, each as soon as its parents are done."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from footballrank.pipelines.graph import parents_of
from footballrank.pipelines.step import Step

# Steps spread their own work over the cores. Others fill the gaps in which one runs alone or waits.
_STEPS_AT_ONCE = 3
_INTERRUPT_SECONDS = 0.02


class Workers:
    """Steps that become ready together are each cleared in turn, and only then run.

    If clearing any of them returns true, `reclaim` is called in between, while no step is running.
    """

    def __init__(self, clear: Callable[[Step], bool], reclaim: Callable[[], None], run: Callable[[Step], None]) -> None:
        self._clear, self._reclaim, self._run = clear, reclaim, run
        self._outcomes: dict[str, Future[None]] = {}
        self._foreman, self._pool = ThreadPoolExecutor(1), ThreadPoolExecutor(_STEPS_AT_ONCE)
        self._is_stopping = False

    def start(self, steps: Iterable[Step]) -> list[Future[None]]:
        """Their outcomes. A step runs once, and fails with its parent."""
        added: list[Step] = []

        def add(step: Step) -> Future[None]:
            if step.name not in self._outcomes:
                for parent in parents_of(step):
                    add(parent)
                self._outcomes[step.name] = Future()
                added.append(step)
            return self._outcomes[step.name]

        outcomes = [add(step) for step in steps]
        self._foreman.submit(self._direct, added)
        return outcomes

    def forget(self) -> None:
        """Let every step run again."""
        wait(self._outcomes.values())
        self._outcomes.clear()

    def stop(self, interrupt: Callable[[], None]) -> None:
        """Start nothing more, and keep interrupting what is running until it has ended."""
        self._is_stopping = True
        all_over = self._foreman.submit(self._pool.shutdown)
        while wait([all_over], _INTERRUPT_SECONDS).not_done:
            interrupt()
        self._foreman.shutdown()

    def _direct(self, waiting: list[Step]) -> None:
        running: set[Future[None]] = set()
        while waiting:
            ready = [step for step in waiting if all(self._outcomes[one.name].done() for one in parents_of(step))]
            waiting = [step for step in waiting if step not in ready]
            # Those that most others wait for go first.
            ready.sort(key=lambda step: -sum(step in parents_of(other) for other in waiting))
            if any([self._attempt(step, self._clear) for step in ready]):  # noqa: C419  Every step is cleared.
                wait(running)
                self._attempt(ready[0], lambda step: self._reclaim())
            running |= {self._pool.submit(self._finish, step) for step in ready}
            running = wait(running, return_when=FIRST_COMPLETED).not_done
        wait(running)

    def _finish(self, step: Step) -> None:
        self._attempt(step, self._run)
        if not self._outcomes[step.name].done():
            self._outcomes[step.name].set_result(None)

    def _attempt(self, step: Step, action: Callable[[Step], object]) -> object:
        outcome = self._outcomes[step.name]
        try:
            for parent in parents_of(step):
                self._outcomes[parent.name].result()
            if self._is_stopping:
                raise InterruptedError
            return None if outcome.done() else action(step)
        except BaseException as error:
            if not outcome.done():
                outcome.set_exception(error)
            return None
