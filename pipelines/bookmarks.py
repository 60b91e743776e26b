"""The files from which sweeps resume. They only save time: one that is missing or damaged is made again."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from footballrank.home import Home
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.ranking.bookmark import State
from footballrank.ranking.history import History
from footballrank.ranking.registry import FAMILIES, family_module


def resuming(home: Home, history: History) -> History:
    """For when only the ratings and forecasts from the history's settled day on are wanted."""
    return history.with_shelf(Bookmarks(home, history.pool.name))


@dataclass(frozen=True)
class Bookmarks:
    """One pool's. Only the step that owns a bookmark may put it."""

    home: Home
    pool: str
    may_take: bool = True
    may_put: bool = False

    def take(self, sweep: str, past: str) -> State | None:
        if not self.may_take:
            return None
        # Whatever a damaged zip file makes the reader raise, the sweep just starts from the first day.
        with suppress(Exception), self._path(sweep).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            if arrays["version"] == _version(past) and arrays.zip and not arrays.zip.testzip():
                return dict(arrays)
        return None

    def put(self, sweep: str, past: str, state: State) -> None:
        if self.may_put:
            self.home.bookmark_folder.mkdir(exist_ok=True)
            np.savez(self._path(sweep), allow_pickle=False, version=_version(past), **state)

    def _path(self, sweep: str) -> Path:
        return self.home.bookmark_folder / f"{fingerprint(self.pool, sweep)}.npz"


def _version(past: str) -> str:
    return fingerprint(past, [code_version(family_module(family)) for family in FAMILIES])
