"""How well the models forecast: the leaderboard, season by season, and calibration."""

import numpy as np

from footballrank.pipelines.contest import Contest, stored_forecasts
from footballrank.ranking.history import Bools, Floats, Ints, to_day
from footballrank.ranking.leaderboard import NoCommonMatchesError
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.scoring import is_predicted
from footballrank.report.scripts import Record, frame_records, query_records
from footballrank.report.subject import Subject

CALIBRATION_BINS = 10
LONGEST_TEST_DAYS = 15 * 365
_VARIANTS = "footballrank."


def scores(subject: Subject) -> Record:
    history = subject.history
    first, last = (int(day) for day in history.day[history.is_played][[0, -1]])
    untuned = [to_day(model.tuned_to) + 1 for model in subject.models.values() if model.tuned_to]
    start = max(first, last - LONGEST_TEST_DAYS, *(day for day in untuned if day <= last))
    rows = range(np.searchsorted(history.day, start), len(history))
    recent, models = history.take(slice(rows.start, None)), subject.models.values()
    contest = Contest(
        models, stored_forecasts(subject.connection, models, rows), recent.day, recent.score, recent.score_90
    )
    board = _board(contest, recent.is_played, contest.too_narrow(recent.is_played))
    variants = None
    if any(name.startswith(_VARIANTS) for name in board["left_out"]):
        # In a young pool they forecast too few matches for the leaderboard, and are compared among themselves.
        others = [name for name in subject.models if not name.startswith(_VARIANTS)]
        variants = _board(contest.without(others), recent.is_played, [])
    outcome, main_names = outcomes(recent.score), [model.name for model in subject.main_models]
    bins = []
    for name in main_names:
        forecasts = contest.forecasts[name]
        is_scored = recent.is_played & is_predicted(forecasts)
        bins += [{"model": name, **one} for one in calibration(forecasts.probabilities[is_scored], outcome[is_scored])]
    seasons = query_records(
        subject.connection,
        """SELECT model, period::INTEGER AS season, matches, accuracy, rps, log_loss, brier FROM accuracy
           WHERE pool = ? AND model IN ? AND period != 'all' AND matches > 0 ORDER BY ALL""",
        subject.pool,
        [*main_names, "base-rates"],
    )
    return {"start": start, "end": last, **board, "variants": variants, "seasons": seasons, "calibration": bins}


def _board(contest: Contest, is_scored: Bools, left_out: list[str]) -> Record:
    try:
        return {"leaderboard": frame_records(contest.without(left_out).leaderboard(is_scored)), "left_out": left_out}
    except NoCommonMatchesError:
        return {"leaderboard": [], "left_out": []}


def calibration(probabilities: Floats, outcome: Ints) -> list[Record]:
    """Every chance given to a home win, draw or away win, in bins, against how often that outcome followed."""
    given = probabilities.ravel()
    happened = (outcome[:, None] == np.arange(3)).ravel()
    bins = np.minimum((given * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    counts, chances, hits = (np.bincount(bins, weights).tolist() for weights in (None, given, happened))
    return [
        {"count": count, "forecast": chance / count, "observed": hit / count}
        for count, chance, hit in zip(counts, chances, hits, strict=True)
        if count
    ]
