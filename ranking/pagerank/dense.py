"""Ratings and rises from an inverse that is kept current (Sherman and Morrison 1950).

The inverse G is (I - damping * S)^-1, where whatever a node's edges leave over is a step to itself. Its column sums
are the ratings before scaling. A team that has conceded nothing steps to the sink, and scaling spreads that over all.
When row r of S changes by d, with v = damping * d G, the inverse gains G[:, r] v / (1 - v[r]). Eight such changes wait
in a block and are added in one pass: in between, G is `values + values[:, R] @ block`. A trial needs few columns of it.
Rescaling a whole row costs no more than one edge, because damping * (S[r] - I[r]) G = (1 - damping) G[r] - I[r].
"""

from typing import NamedTuple

import numpy as np

from footballrank.ranking.bookmark import State
from footballrank.ranking.compiled import aligned_zeros, inner_kernel, kernel
from footballrank.ranking.history import Bools, Floats, Ints
from footballrank.ranking.pagerank.changes import Changes, first_flows, is_listed_whole
from footballrank.ranking.pagerank.timeline import DAY_TASK, SINK, Indices, Timeline

MOST_SLOTS = 776
"""Rows of the inverse. Beyond about this many, iterating is quicker."""

_BLOCK = 8
_STRIDE = MOST_SLOTS
_VECTOR = 8


class Solution(NamedTuple):
    ratings: Floats
    """The timeline's days by teams."""
    before: Floats
    """By task, the rating of a trial's winner. So is `after`."""
    after: Floats


class Inverse(NamedTuple):
    """A node holds a slot, which is a row and a column, only while it is in the graph. The sink holds slot 0."""

    flow: Floats
    values: Floats
    sums: Floats
    """The sink's entry stands for the total of the others, which it balances: it is that times `damping - 1`."""
    slot: Indices
    is_taken: Bools
    counts: Ints
    """Slots used so far, rounded up to whole vectors, and rows waiting in the block."""
    block: Floats
    flat_block: Floats
    """The same memory. A fixed distance between rows lets the compiler vectorise over all of them at once."""
    waiting_rows: Indices
    factors: Floats
    v: Floats
    rows: Indices
    """Those that the task at hand changes. A trial reads their columns, then the winner's and the sink's."""
    trial: Floats
    mass: Floats
    kept: Floats
    """By slot, the new mass of a row that the task changes, and the factor by which its old steps carry over."""
    last_change: Ints
    """By slot, the last change to its row, from which `earlier_change` leads back through the others to -1."""
    earlier_change: Ints
    """Change -1, the last entry here and in the next two, shifts nothing and leads to itself."""
    shift: Floats
    target: Indices

    @property
    def lasting(self) -> State:
        """What carries over from one task to the next."""
        names = ("flow", "values", "sums", "slot", "is_taken", "counts", "block", "waiting_rows")
        return {f"inverse_{name}": getattr(self, name) for name in names}


def empty_inverse(timeline: Timeline, damping: float, most_changes: int) -> Inverse:
    nodes = len(timeline.node_team)
    width = min(MOST_SLOTS, (nodes // _VECTOR + 1) * _VECTOR)
    values, block = aligned_zeros(width, width), aligned_zeros(_BLOCK, _STRIDE)
    values[:, SINK] = damping
    np.fill_diagonal(values, 1)
    return Inverse(
        flow=first_flows(timeline),
        values=values,
        sums=np.ones(width),
        slot=np.zeros(nodes, np.uint32),
        is_taken=np.arange(width + 1) == SINK,
        counts=np.zeros(2, np.int32),
        block=block,
        flat_block=block.ravel(),
        waiting_rows=np.zeros(_BLOCK, np.uint32),
        factors=np.zeros(_BLOCK),
        v=aligned_zeros(1, width)[0],
        rows=np.zeros(width + 2, np.uint32),
        trial=np.zeros((width + 1, width + 2)),
        mass=np.ones(width),
        kept=np.ones(width),
        last_change=np.full(width, -1, np.int32),
        earlier_change=np.full(most_changes + 1, -1, np.int32),
        shift=np.zeros(most_changes + 1),
        target=np.zeros(most_changes + 1, np.uint32),
    )


@kernel
def solve_dense(timeline: Timeline, changes: Changes, inverse: Inverse, damping: float, solution: Solution) -> int:
    """Returns how many of the tasks it did: it stops before a day with more teams than there are slots."""
    sums, slot, is_taken, counts, rows = inverse.sums, inverse.slot, inverse.is_taken, inverse.counts, inverse.rows
    source, is_member, last_change = timeline.edge_source, changes.is_member, inverse.last_change
    flow, mass, kept = inverse.flow, inverse.mass, inverse.kept
    for number in range(len(changes.start) - 1):
        task = changes.first + number
        trial, day = timeline.task_edge[task], timeline.task_row[task]
        if trial == DAY_TASK:
            for node in range(len(slot)):
                if is_member[day, node] and not slot[node]:
                    free = 0
                    while is_taken[free]:
                        free += 1
                    if free == len(sums):
                        return number
                    slot[node], is_taken[free] = free, True
                    counts[0] = max(counts[0], (free // _VECTOR + 1) * _VECTOR)
        elif not (slot[source[trial]] and slot[source[trial ^ 1]]):
            continue

        count = 0
        for change in range(changes.start[number], changes.start[number + 1]):
            edge, new = changes.edge[change], changes.flow[change]
            is_mass = source[edge] == SINK
            node = source[edge ^ is_mass]
            row = slot[node]
            if last_change[row] < 0:
                rows[count], mass[row], kept[row] = row, flow[2 * node + 1], 1.0
                count += 1
            if is_mass:
                mass[row], kept[row] = new, 0.0 if is_listed_whole(flow[edge], new) else flow[edge] / new
            inverse.earlier_change[change], last_change[row] = last_change[row], change
            inverse.shift[change] = 0.0 if is_mass else damping * (new - flow[edge] * (kept[row] > 0)) / mass[row]
            inverse.target[change] = slot[source[edge ^ 1]]
            if trial == DAY_TASK:
                flow[edge] = new

        rows[count], rows[count + 1] = slot[source[trial ^ 1]], SINK
        for k in range(count):
            _weigh_row(inverse, rows[k], damping)
            last_change[rows[k]] = -1
            if trial == DAY_TASK:
                _change_row(inverse, rows[k])
            else:
                for c in range(count + 2):
                    inverse.trial[k, c] = inverse.v[rows[c]]

        if trial == DAY_TASK:
            total = 0.0
            for node in range(len(slot)):
                if is_member[day, node]:
                    total += sums[slot[node]]
                elif slot[node]:
                    is_taken[slot[node]], slot[node] = False, 0
            sums[SINK], scale = total * (damping - 1), 1 / total
            for node in range(len(slot)):
                if slot[node]:
                    team = timeline.node_team[node]
                    so_far = solution.ratings[day, team]
                    solution.ratings[day, team] = sums[slot[node]] * scale + (so_far if so_far > 0 else 0.0)
        else:
            for c in range(count + 2):
                inverse.trial[count, c] = sums[rows[c]]
            _eliminate(inverse.trial, count)
            solution.before[task] = sums[rows[count]] / sums[SINK] * (damping - 1)
            solution.after[task] = inverse.trial[count, count] / inverse.trial[count, count + 1] * (damping - 1)
    return len(changes.start) - 1


@inner_kernel
def _weigh_row(inverse: Inverse, row: int, damping: float) -> None:
    """Leave in `v` what the changes to one row amount to."""
    values, block, v, factors = inverse.values, inverse.block, inverse.v, inverse.factors
    earlier, shift, target = inverse.earlier_change, inverse.shift, inverse.target
    size, waiting, growth = inverse.counts[0], inverse.counts[1], inverse.kept[row] - 1
    for c in range(size):
        v[c] = growth * (1 - damping) * values[row, c]
    change = inverse.last_change[row]
    while change >= 0:
        second = earlier[change]
        third = earlier[second]
        s0, s1, s2 = shift[change], shift[second], shift[third]
        t0, t1, t2 = target[change], target[second], target[third]
        total = s0 + s1 + s2
        for c in range(size):
            v[c] += s0 * values[t0, c] + s1 * values[t1, c] + s2 * values[t2, c] - total * values[row, c]
        change = earlier[third]
    for k in range(waiting):
        factors[k] = v[inverse.waiting_rows[k]]
    for k in range(waiting):
        factor = factors[k]
        for c in range(size):
            v[c] += factor * block[k, c]
    v[row] -= growth


@inner_kernel
def _change_row(inverse: Inverse, row: int) -> None:
    sums, block, v, size, waiting = inverse.sums, inverse.block, inverse.v, inverse.counts[0], inverse.counts[1]
    scale = 1 / (1 - v[row])
    for k in range(waiting):
        factor = block[k, row] * scale
        for c in range(size):
            block[k, c] += factor * v[c]
    factor = sums[row] * scale
    for c in range(size):
        sums[c] += factor * v[c]
        block[waiting, c] = scale * v[c]
    inverse.waiting_rows[waiting], inverse.counts[1] = row, (waiting + 1) % _BLOCK
    if waiting + 1 == _BLOCK:
        _add_block(inverse.values, inverse.waiting_rows, inverse.flat_block, size)


@inner_kernel
def _add_block(values: Floats, rows: Indices, block: Floats, size: int) -> None:
    """values += values[:, R] @ block. Most of the time goes here, and two rows at once keep the multipliers busy."""
    c0, c1, c2, c3 = rows[0], rows[1], rows[2], rows[3]
    c4, c5, c6, c7 = rows[4], rows[5], rows[6], rows[7]
    for a in range(size // 2):
        b = a + size // 2  # With neighbouring rows, the compiler suspects an overlap and runs scalar code.
        a0, a1, a2, a3 = values[a, c0], values[a, c1], values[a, c2], values[a, c3]
        a4, a5, a6, a7 = values[a, c4], values[a, c5], values[a, c6], values[a, c7]
        b0, b1, b2, b3 = values[b, c0], values[b, c1], values[b, c2], values[b, c3]
        b4, b5, b6, b7 = values[b, c4], values[b, c5], values[b, c6], values[b, c7]
        for c in range(size):
            v0, v1, v2, v3 = block[c], block[c + _STRIDE], block[c + 2 * _STRIDE], block[c + 3 * _STRIDE]
            v4, v5 = block[c + 4 * _STRIDE], block[c + 5 * _STRIDE]
            v6, v7 = block[c + 6 * _STRIDE], block[c + 7 * _STRIDE]
            values[a, c] += a0 * v0 + a1 * v1 + a2 * v2 + a3 * v3 + a4 * v4 + a5 * v5 + a6 * v6 + a7 * v7
            values[b, c] += b0 * v0 + b1 * v1 + b2 * v2 + b3 * v3 + b4 * v4 + b5 * v5 + b6 * v6 + b7 * v7


@inner_kernel
def _eliminate(trial: Floats, count: int) -> None:
    """Apply the first `count` rows, each a v, to the column sums in the next. Column k is that of row k."""
    for k in range(count):
        scale = 1 / (1 - trial[k, k])
        for later in range(k + 1, count + 1):
            factor = trial[later, k] * scale
            for c in range(count + 2):
                trial[later, c] += factor * trial[k, c]
