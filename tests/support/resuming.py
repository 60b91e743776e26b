"""Comparing a resumed sweep with a whole one."""

import numpy as np

from footballrank.ranking.standings import ranking_spans


class Shelf(dict):
    takings = 0

    def take(self, sweep, past):
        self.takings += (sweep, past) in self
        return self.get((sweep, past))

    def put(self, sweep, past, state):
        self[sweep, past] = state


def recent_results(history, series, models, sweep):
    """Everything that a resumed sweep has to give."""
    results = []
    if sweep.ratings is not None:
        spans = ranking_spans(history, series, sweep.ratings, history.settled_day)
        results += [spans.team, spans.first_day, spans.last_day, spans.rank, *spans.values.values()]
    for model in models:
        forecasts = vars(model.forecast(history, sweep)).values()
        results += [values[len(history.settled) :] for values in forecasts if values is not None]
    return results


def assert_resumes(earlier, history, series, models):
    """Whether a bookmark from `earlier` was used for `history`, which must give a whole sweep's very numbers."""
    shelf = Shelf()
    series.sweep(earlier.with_shelf(shelf))
    resumed, whole = (
        recent_results(history, series, models, series.sweep(one)) for one in (history.with_shelf(shelf), history)
    )
    for ours, expected in zip(resumed, whole, strict=True):
        np.testing.assert_array_equal(ours, expected, repr(series))
    return bool(shelf.takings)
