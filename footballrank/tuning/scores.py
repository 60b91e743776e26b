"""Scoring settings, each only once: scores are saved in the home as they arrive, so a run resumes where it stopped."""

from __future__ import annotations

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import numpy as np

from footballrank.common.errors import FootballRankError
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.parameters import parameters
from footballrank.ranking.tuning import Study, score_series
from footballrank.tuning.cluster import on_cluster

if TYPE_CHECKING:
    from footballrank.home import Home
    from footballrank.ranking.history import Floats
    from footballrank.ranking.model import Model

_SECONDS_A_DAY = 86_400


def score_all(
    home: Home, study: Study, models: Sequence[Model], scheduler: str | None, progress: Callable[[str], None]
) -> tuple[dict[Model, Floats], int]:
    """Each model's totals, and how many of them had been saved before."""
    history, outcome, period = study.history.fingerprint, study.outcome.tolist(), study.period.tolist()
    study_key = fingerprint(history, outcome, period, code_version(score_series.__module__))
    keys = {m: fingerprint(type(m).__name__, parameters(m), code_version(type(m).__module__)) for m in models}
    with _saved_scores(home, study_key) as database:
        saved = dict(database.execute("SELECT setting, totals FROM scores WHERE study = ?", [study_key]))
        totals = {model: np.array(json.loads(saved[key])) for model, key in keys.items() if key in saved}
        resumed = len(totals)
        groups: dict[Model, list[Model]] = defaultdict(list)
        for model in keys:
            if model not in totals:
                groups[model.series()].append(model)

        if scheduler is not None and groups:
            finished = on_cluster(scheduler, study, list(groups.values()))
        else:
            finished = in_parallel(lambda group: (group, score_series(study, group)), groups.values())
        for group, scores in finished:
            totals |= zip(group, scores, strict=True)
            rows = [(study_key, keys[model], json.dumps(totals[model].tolist()), time.time()) for model in group]
            with database:
                database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?)", rows)
            progress(f"tune: {len(totals):,} of {len(keys):,} settings")
    return totals, resumed


@contextmanager
def _saved_scores(home: Home, study_key: str) -> Iterator[sqlite3.Connection]:
    """SQLite, because it survives a kill at any moment and lets two runs write at once."""
    path = home.path / "tuning" / "scores.sqlite"
    path.parent.mkdir(exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            with database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS scores (study, setting, totals, saved, UNIQUE (study, setting))"
                )
                oldest = time.time() - home.config.keep_days * _SECONDS_A_DAY
                database.execute("DELETE FROM scores WHERE saved < ? AND study != ?", [oldest, study_key])
            yield database
    except sqlite3.DatabaseError as error:
        raise FootballRankError(f"Cannot use {path}: {error}. It only saves time, so it is safe to delete.") from None
