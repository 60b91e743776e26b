"""Resuming a sweep near the end of its history, with exactly the numbers that a whole sweep gives.

With a `History.shelf`, only the ratings and forecasts from `History.settled_day` on are wanted. A model is free to
ignore that and sweep everything, as the quick ones do.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from footballrank.ranking.history import Floats, History, Ints

State = dict[str, NDArray[Any]]


class Shelf(Protocol):
    """Keeps one state for each sweep of a pool, and gives it back only for the same past."""

    def take(self, sweep: str, past: str) -> State | None: ...

    def put(self, sweep: str, past: str, state: State) -> None: ...


@dataclass(frozen=True)
class Bookmark:
    """A sweep's state on the morning of `day`."""

    history: History
    day: int
    """The last settled match day, so that the ratings in force on the settled day are among those computed."""
    state: State
    is_set: bool
    """Whether an earlier sweep left the state. If not, this one has to reach the day by itself."""

    @classmethod
    def at_start(cls, history: History) -> Bookmark:
        return cls(history, int(history.day.min(initial=0)) - 1, {}, False)

    def row_in(self, days: Ints) -> int:
        """Of ratings on those days, the one in force at the end of the bookmark's day, or else the first."""
        return max(int(np.searchsorted(days, self.day, "right")) - 1, 0)

    def first_row(self, days: Ints) -> int:
        """Of ratings on those days, the first that is wanted."""
        return self.row_in(days) if self.is_set else 0

    def exchange(self, **arrays: NDArray[Any]) -> None:
        """On reaching the day: fill these arrays from the state or, if it is not set, note them.

        Later matches may make an array longer or shorter, if its entries are numbered in order of first use.
        """
        for name, array in arrays.items():
            if self.is_set:
                shared = tuple(map(slice, map(min, array.shape, self.state[name].shape)))
                array[shared] = self.state[name][shared]
            else:
                self.state[name] = array.copy()

    def complete(self, signals: dict[str, Floats]) -> dict[str, Floats]:
        """With the values of the results that were skipped, from which the chances of later matches are fitted."""
        skipped = self.history.is_played & (self.history.day <= self.day)
        for name, values in signals.items():
            if self.is_set:
                values[skipped] = self.state[name]
            else:
                self.state[name] = values[skipped]
        return signals


@contextmanager
def bookmark(history: History, *sweep: object) -> Iterator[Bookmark]:
    """`sweep` is the model, and anything else that the layout of its state depends on."""
    shelf, name = history.shelf, repr(sweep)
    if shelf is None or not len(past := history.settled.results):
        yield Bookmark.at_start(history)
        return
    state = shelf.take(name, past.fingerprint)
    mark = Bookmark(history, int(past.day[-1]), state or {}, state is not None)
    yield mark
    if not mark.is_set:
        shelf.put(name, past.fingerprint, mark.state)
