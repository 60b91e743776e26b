"""Each day's PageRank of a graph that only gains nodes.

With S the damped steps, the ratings are the solution of x (I - S) = 1, scaled to a sum of 1. That scaling is what
makes a node without links step to every node alike.
"""

from typing import NamedTuple

import numpy as np

from footballrank.ranking.bookmark import Bookmark
from footballrank.ranking.compiled import kernel
from footballrank.ranking.history import Floats, Ints

MOST_DENSE_NODES = 500
"""Up to this size an inverse is kept current. Beyond it, iterating from the day before is quicker."""


class Links(NamedTuple):
    """Every change of a link's weight, in order. Nodes are numbered as they first appear as a source."""

    row: Ints
    """The day's number."""
    source: Ints
    target: Ints
    weight: Floats


def growing_pagerank(links: Links, days: Ints, nodes: int, damping: float, mark: Bookmark) -> Floats:
    """Days by nodes, NaN before a node appears, and before the last change ahead of a bookmark that is set."""
    values = np.full((len(days), nodes), np.nan)
    marked = mark.row_in(days)
    dense_days = int(links.row[links.source >= MOST_DENSE_NODES].min(initial=len(days)))
    size = min(nodes, MOST_DENSE_NODES)
    weights, steps = np.zeros((2, size, size))
    inverse, solution = np.vstack([np.ones(size), np.eye(size)]), np.ones(nodes)

    def solve(first: int, end: int) -> None:
        start, stop = np.searchsorted(links.row, [first, min(end, dense_days)])
        seen = int(links.source[:start].max(initial=-1)) + 1
        some = Links._make(column[start:stop] for column in links)
        _walk(*some, damping, seen, weights, steps, inverse, values)
        if end > dense_days:
            from footballrank.ranking.growing_sparse import iterate

            iterate(links, range(max(first, dense_days), end), damping, solution, values)

    if not mark.is_set:
        solve(0, marked)
    mark.exchange(weights=weights, steps=steps, inverse=inverse, solution=solution)
    solve(marked, len(days))
    return values


@kernel
def _walk(
    row: Ints,
    source: Ints,
    target: Ints,
    weight: Floats,
    damping: float,
    size: int,
    weights: Floats,
    steps: Floats,
    inverse: Floats,
    values: Floats,
) -> None:
    """Keeps `inverse` at (I - steps)^-1, by Sherman and Morrison's formula for each node whose links change.

    Its extra first row holds the column sums, which are the ratings before scaling. `size` nodes have appeared.
    """
    is_stale, change = np.zeros(len(weights)), np.zeros(len(weights))
    for link in range(len(row)):
        size = max(size, source[link] + 1)
        if weights[source[link], target[link]] != weight[link]:
            weights[source[link], target[link]] = weight[link]
            is_stale[source[link]] = 1
        if link + 1 < len(row) and row[link + 1] == row[link]:
            continue

        for node in range(size):
            if not is_stale[node]:
                continue
            is_stale[node] = total = 0.0
            for other in range(size):
                total += weights[node, other]
                change[other] = 0.0
            for other in range(size):
                step = damping * weights[node, other] / total if total > 0 else 0.0
                if step != steps[node, other]:
                    _add_multiple(change, inverse[1 + other], step - steps[node, other], size)
                    steps[node, other] = step
            scale = 1 / (1 - change[node])
            for other in range(size + 1):
                changed = inverse[other]
                _add_multiple(changed, change, scale * changed[node], size)

        total = 0.0
        for node in range(size):
            total += inverse[0, node]
        for node in range(size):
            values[row[link], node] = inverse[0, node] / total


@kernel
def _add_multiple(total: Floats, vector: Floats, factor: float, size: int) -> None:
    for i in range(size):
        total[i] += factor * vector[i]
