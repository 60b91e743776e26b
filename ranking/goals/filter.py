"""Running the filter over a history."""

from typing import Self

import numpy as np
from scipy.linalg.blas import sgemm

from footballrank.ranking.bookmark import bookmark
from footballrank.ranking.goals.evidence import FORM, OPENNESS, STRENGTH, Event, gather
from footballrank.ranking.goals.kalman import LONG_AGO, Belief, Constants, prepare, walk
from footballrank.ranking.goals.settings import Settings
from footballrank.ranking.history import NEVER, Floats, History, Ints

_PENDING_ROWS = 48
_SEAT_STEP = 16


class Filter:
    """One pass over a history, which fills `signals` and, if asked, `ratings`."""

    def __init__(self, history: History, settings: Settings, is_rating: bool = False) -> None:
        self._history, self._settings = history, settings
        self._evidence = evidence = gather(history, settings)
        self._constants = Constants(*(float(getattr(settings, name)) for name in Constants._fields))
        self._shared, self._traits = shared, traits = len(evidence.shared), len(evidence.traits)
        teams = len(evidence.confederation)
        self._belief = Belief(
            np.concatenate([evidence.shared[:, 0], np.zeros(teams * traits + 1)]),
            np.diag(evidence.shared[:, 1]).astype(np.float32),
            np.zeros((_PENDING_ROWS, shared), np.float32),
            np.arange(shared),
            np.full(teams, -1),
            np.full(0, -1),
            np.zeros(teams + 1, np.int64),
            np.zeros((teams, traits, traits)),
            np.full((teams, 2), LONG_AGO),
            np.zeros(1),
            np.arange(shared + 2 * traits),
            np.zeros(shared + 2 * traits),
        )
        self._held = 0
        self.signals = np.full((2, len(history)), np.nan)
        """Each match's lead, and its level."""
        self.rating_days = evidence.events[evidence.events[:, 1] == Event.RATE, 0].astype(np.int32)
        self.ratings = np.empty((3, len(self.rating_days), history.team_count if is_rating else 0))
        """Strength, goals for and goals against, each as days by teams."""

    def run(self, before: int = NEVER) -> Self:
        with bookmark(self._history.before(before) if before < NEVER else self._history, self._settings) as mark:
            marked, end = map(int, np.searchsorted(self._evidence.events[:, 0], [min(mark.day, before), before]))
            first_row = mark.first_row(self.rating_days)
            self.ratings[:, first_row:] = np.nan
            if not mark.is_set:
                self._make_room()
                self._walk(0, marked)
            counts = np.array([len(self._belief.sitter), self._held])
            mark.exchange(counts=counts)
            self._add_seats(counts[0] - len(self._belief.sitter))
            self._held = int(counts[1])
            mark.exchange(**self._belief._asdict())
        self._walk(marked, end)
        self._apply_pending()
        self.rating_days, self.ratings = self.rating_days[first_row:], self.ratings[:, first_row:]
        return self

    def _walk(self, done: int, end: int) -> None:
        while done < end:
            may_grow = len(self._belief.sitter) < self._settings.seats
            done, self._held = walk(
                self._evidence,
                self._constants,
                self._belief,
                done,
                end,
                self._held,
                may_grow,
                self.signals,
                self.ratings,
            )
            if done < end:
                self._apply_pending()
                self._make_room()

    def _apply_pending(self) -> None:
        if self._held:
            pending = self._belief.pending[: self._held].T
            sgemm(-1.0, pending, pending, 1.0, self._belief.covariance.T, trans_b=True, overwrite_c=True)
            self._held = 0

    def _make_room(self) -> None:
        # Growing with the teams seen so far keeps even the rounding errors free of the future.
        if (self._belief.sitter < 0).sum() < 2:
            self._add_seats(min(_SEAT_STEP, self._settings.seats - len(self._belief.sitter)))

    def rate_covariance(self, day: int, teams: Ints, entry: int) -> Floats:
        """After `run(day)`: the covariance of the teams' log scoring rates, then of their log conceding rates.

        Those that have not played yet join at `entry`.
        """
        self._add_seats(len(teams))
        belief, count = self._belief, len(teams)
        for team in dict.fromkeys(teams.tolist()):
            prepare(self._evidence, self._constants, belief, team, day, entry, 0)
        first = self._shared + belief.seat[teams] * self._traits
        strength, openness = np.zeros((2, count, len(belief.owner)))
        for rows in (first + STRENGTH, first + FORM, self._evidence.confederation[teams]):
            strength[np.arange(count), rows] = self._constants.scale / 2
        openness[np.arange(count), first + OPENNESS] = 1
        rates = np.vstack([openness + strength, openness - strength])
        covariance = rates @ belief.covariance @ rates.T
        return (covariance + covariance.T) / 2

    def _add_seats(self, count: int) -> None:
        belief, rows = self._belief, count * self._traits
        if count:
            self._belief = belief._replace(
                covariance=np.pad(belief.covariance, (0, rows)),
                pending=np.zeros((_PENDING_ROWS, len(belief.owner) + rows), np.float32),
                owner=np.pad(belief.owner, (0, rows), constant_values=len(belief.mean) - 1),
                sitter=np.pad(belief.sitter, (0, count), constant_values=-1),
            )
