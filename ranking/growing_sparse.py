"""A growing graph's PageRank by iteration from the day before, once it is too large to keep an inverse."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.linalg import LinearOperator, gcrotmk

from footballrank.ranking.growing_graph import Links
from footballrank.ranking.history import Floats


def iterate(links: Links, days: range, damping: float, solution: Floats, values: Floats) -> None:
    """`solution` holds the ratings before scaling, from one day to the next."""
    link, ends = pd.factorize(links.source.astype(np.int64) * values.shape[1] + links.target)
    source, target = (end.astype(np.int32) for end in np.divmod(ends, values.shape[1]))
    weight = np.zeros(len(ends))
    start = count = size = 0
    for day in days:
        end = int(np.searchsorted(links.row, day, "right"))
        # NumPy keeps the last of several values assigned to one place.
        weight[link[start:end]] = links.weight[start:end]
        count, size = max(count, link[start:end].max() + 1), max(size, links.source[start:end].max() + 1)
        incoming = coo_array((weight[:count], (target[:count], source[:count])), (size, size))
        solution[:size] = _solve(incoming, damping, solution[:size])
        values[day, :size] = solution[:size] / solution[:size].sum()
        start = end


def _solve(incoming: coo_array, damping: float, guess: Floats) -> Floats:
    outgoing = incoming.sum(axis=0)
    share = damping / np.where(outgoing > 0, outgoing, np.inf)
    system = LinearOperator(incoming.shape, lambda x: x - incoming @ (share * x), dtype=np.float64)
    solution, failure = gcrotmk(system, np.ones(len(guess)), guess, rtol=1e-9, m=50)
    if failure:
        raise ArithmeticError("PageRank did not converge.")
    return solution
