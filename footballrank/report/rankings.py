"""Rankings on a choice of days, cut once by day for the table and once by team for the charts."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from footballrank.pipelines.selection import StoredModel
from footballrank.ranking.history import Ints, to_date, to_days
from footballrank.report.scripts import Record
from footballrank.report.subject import Subject
from footballrank.warehouse.schema.rankings import family_tables

MOST_CELLS = 500_000
"""Month ends times teams, for one model. A larger pool keeps the ends of quarters, or of years."""
CELLS_PER_FILE = 10_000
WEEKLY_DAYS = 365
MOVEMENT_DAYS = (28, 365)

Matrices = dict[str, np.ndarray]
"""`rank`, `rating` and perhaps `goals_for` and `goals_against`, each as days by teams. Rank 0 is unranked."""


def kept_days(first: int, latest: int, team_count: int) -> Ints:
    """Month ends, the Mondays of the last year, and the latest day."""
    for frequency in ("ME", "QE", "YE"):
        ends = pd.date_range(to_date(first), to_date(latest), freq=frequency)
        if len(ends) * team_count <= MOST_CELLS:
            break
    mondays = pd.date_range(to_date(max(first, latest - WEEKLY_DAYS)), to_date(latest), freq="W-MON")
    return np.union1d(to_days(ends.union(mondays).to_series()), [latest]).astype(np.int32)


class Rankings:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        history = subject.history
        self.days = kept_days(history.day[history.is_played][0], subject.latest_day, history.team_count)
        # For each day, the days that its movement is measured from. -1 is before the first.
        self._earlier = np.searchsorted(self.days, self.days[:, None] - MOVEMENT_DAYS, "right") - 1
        self._days_per_file = max(1, CELLS_PER_FILE // history.team_count)
        may_hold = f"valid_to >= '{to_date(self.days[-1] - WEEKLY_DAYS)}' OR valid_to >= last_day(valid_from)"
        self._main = {model.series_id: self._read(model, self.days, may_hold) for model in subject.main_models}
        recent = np.unique([*self._earlier[-1], len(self.days) - 1])
        self._recent_days = self.days[recent[recent >= 0]]
        others = {model.series_id: model for model in subject.models.values() if model.series_id not in self._main}
        holds = " OR ".join(f"'{to_date(day)}' BETWEEN valid_from AND valid_to" for day in self._recent_days)
        self._recent = {series: self._read(model, self._recent_days, holds) for series, model in others.items()}

    @property
    def calendar(self) -> Record:
        return {"days": self.days, "earlier": self._earlier.astype(np.int32), "days_per_file": self._days_per_file}

    @cached_property
    def series_numbers(self) -> dict[int, int]:
        """Of the series that rank a team on some day that is kept."""
        ranked = [series for series, matrices in (self._main | self._recent).items() if matrices["rank"].any()]
        return {series: number for number, series in enumerate(ranked)}

    def has_history(self, model: StoredModel) -> bool:
        return model.series_id in self._main

    def latest(self, model: StoredModel) -> Matrices:
        return {name: matrix[-1] for name, matrix in (self._main | self._recent)[model.series_id].items()}

    def files(self) -> Iterator[tuple[str, Record]]:
        for series, number in self.series_numbers.items():
            if series in self._recent:
                yield f"ranking-{number}-0", self._table(self._recent_days, self._recent[series])
                continue
            for part, start in enumerate(range(0, len(self.days), self._days_per_file)):
                rows = slice(start, start + self._days_per_file)
                matrices = {name: matrix[rows] for name, matrix in self._main[series].items()}
                yield f"ranking-{number}-{part}", self._table(self.days[rows], matrices)

    def course(self, team: int) -> list[Record]:
        """A team's rank and rating under each main model, from the first day that ranks it to the last."""
        courses = []
        for model in self._subject.main_models:
            matrices = self._main[model.series_id]
            if len(ranked := np.flatnonzero(matrices["rank"][:, team])):
                values = {name: matrices[name][ranked[0] : ranked[-1] + 1, team] for name in ("rank", "rating")}
                courses.append({"model": model.name, "first": int(ranked[0]), **values})
        return courses

    def _table(self, days: Ints, matrices: Matrices) -> Record:
        teams = np.flatnonzero(matrices["rank"].any(axis=0))
        columns = {name: matrix[:, teams] for name, matrix in matrices.items()}
        if fifa := self._subject.history.fifa:
            releases = np.searchsorted(fifa.days, days, "right")[:, None] - 1
            columns["fifa_rank"] = np.nan_to_num(fifa.rank[releases, teams] * (releases >= 0)).astype(np.uint16)
        return {"days": days, "teams": teams.astype(np.int32), **columns}

    def _read(self, model: StoredModel, days: Ints, condition: str) -> Matrices:
        """Most spans are too short to hold any of the days, and `condition` spares fetching them."""
        spans = self._subject.connection.execute(
            f"""SELECT team_number, valid_from - DATE '1970-01-01' AS first, valid_to - DATE '1970-01-01' AS last,
                       rank, rating, goals_for, goals_against
                FROM {family_tables(model.family).ratings.name}
                WHERE series_id = {model.series_id:d} AND rank IS NOT NULL
                  AND valid_to >= '{to_date(days[0])}' AND valid_from <= '{to_date(days[-1])}'
                  AND ({condition})"""
        ).fetchnumpy()
        first = np.searchsorted(days, spans.pop("first"))
        counts = np.searchsorted(days, spans.pop("last"), "right") - first
        span = np.repeat(np.arange(len(counts)), counts)
        cells = first[span] + np.arange(len(span)) - (counts.cumsum() - counts)[span], spans.pop("team_number")[span]
        matrices = {}
        for name, values in spans.items():
            if not np.ma.is_masked(values):
                shape = len(days), self._subject.history.team_count
                matrices[name] = np.zeros(shape, np.uint16 if name == "rank" else np.float32)
                matrices[name][cells] = values[span]
        return matrices
