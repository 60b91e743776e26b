"""Which of the best thirds goes to which slot."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from footballrank.common.errors import FootballRankError

if TYPE_CHECKING:
    from footballrank.ranking.history import Bools, Ints
    from footballrank.ranking.simulation.bracket import Bracket


def assign(allowed: Bools, qualified: Sequence[int]) -> Ints | None:
    """A group for each slot, or None if they do not fit. Arbitrary but repeatable, so that no slot has a favourite."""
    # Slow to import, and leagues never need it.
    from scipy.optimize import linear_sum_assignment

    groups = np.array(qualified, np.int32)
    fits = allowed[:, groups]
    cost = np.random.default_rng(groups).random(fits.shape) + len(groups) * ~fits
    slots, chosen = linear_sum_assignment(cost)
    return groups[chosen] if fits[slots, chosen].all() else None


def allocate(bracket: Bracket, table: Sequence[Sequence[str]] | None = None) -> Ints:
    """The group in each slot, for every set of qualifying groups: a set's row has one bit a group.

    `table` is an allocation file's rows of cells, with its header.
    """
    names, thirds = list(bracket.groups), bracket.thirds
    if not thirds.ties:
        if table is not None:
            raise FootballRankError("best_thirds.allocation: the bracket has no slot such as 3A/B/C.")
        return np.zeros((1, 0), np.int32)
    given = None if table is None else _read(bracket, table)
    allocation = np.zeros((1 << len(names), len(thirds.ties)), np.int32)
    for qualified in combinations(range(len(names)), len(thirds.ties)):
        groups = assign(thirds.allowed, qualified) if given is None else given.get(qualified)
        if groups is None:
            letters = "".join(names[group] for group in qualified)
            if given is not None:
                raise FootballRankError(f"best_thirds.allocation: no row for {letters}.")
            numbers = ", ".join(tie.number for tie in thirds.ties)
            raise FootballRankError(
                f"{thirds.ties[0].key}: if groups {letters} supply the best teams in place {thirds.place}, "
                f"they do not fit the slots of matches {numbers}."
            )
        allocation[sum(1 << group for group in qualified)] = groups
    return allocation


def _read(bracket: Bracket, table: Sequence[Sequence[str]]) -> dict[tuple[int, ...], Ints]:
    names, thirds = list(bracket.groups), bracket.thirds
    columns = [f"match_{tie.number}" for tie in thirds.ties]
    header = [cell.strip() for cell in table[0]] if table else []
    if len(set(columns)) < len(columns) or sorted(header[1:]) != sorted(columns):
        raise FootballRankError(
            f"best_thirds.allocation, line 1: expected the header qualifying_groups,{','.join(columns)}."
        )
    group_of = {f"{thirds.place}{name}": group for group, name in enumerate(names)}
    rows = {}
    for line, row in enumerate(table[1:], 2):
        if not any(row):
            continue
        where = f"best_thirds.allocation, line {line}"
        cells = dict(zip(header, (cell.strip() for cell in row), strict=False))
        groups = [group_of.get(cells.get(column, ""), -1) for column in columns]
        for slot, group in enumerate(groups):
            if group < 0 or not thirds.allowed[slot, group]:
                raise FootballRankError(f"{where}: {columns[slot]} does not take {cells.get(columns[slot], '')!r}.")
        qualified = tuple(sorted(set(groups)))
        if len(qualified) < len(groups) or sorted(cells[header[0]]) != [names[group] for group in qualified]:
            raise FootballRankError(f"{where}: each group of {cells[header[0]]} must get one match.")
        if qualified in rows:
            raise FootballRankError(f"{where}: a second row for {cells[header[0]]}.")
        rows[qualified] = np.array(groups, np.int32)
    return rows
