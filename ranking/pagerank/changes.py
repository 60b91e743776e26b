"""The graph through time: for each task of a timeline, the edges that it changes.

A weight is always summed afresh from the matches in the window, so no rounding error builds up and zero stays zero.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from footballrank.ranking.compiled import inner_kernel, kernel
from footballrank.ranking.history import Bools, Floats, Ints
from footballrank.ranking.pagerank.rules import edge_weight, step_chance
from footballrank.ranking.pagerank.timeline import DAY_TASK, Indices, Timeline

if TYPE_CHECKING:
    from footballrank.ranking.bookmark import Bookmark
    from footballrank.ranking.models.footballrank import FootballRank

BATCH_CHANGES = 1 << 17

_edge_weight = inner_kernel(edge_weight)
_step = inner_kernel(step_chance)


class Changes(NamedTuple):
    """Task `first + k` sets the flow of `edge[i]` to `flow[i]`, for i from `start[k]` to `start[k + 1]`.

    The chance of stepping along an edge is its flow over its source's mass. A node's mass is kept as the flow of the
    otherwise unused edge to it from the sink, and is listed before the node's own edges.
    """

    first: int
    start: Indices
    edge: Indices
    flow: Floats
    is_member: Bools
    """The timeline's days by its nodes, filled in as far as these tasks go."""


class _Rules(NamedTuple):
    min_matches: int
    is_knowing: bool
    is_equality: bool
    flows_are_weights: bool


class _Graph(NamedTuple):
    latest: Ints
    """Each pair's latest result, from which `earlier` leads back through the others to -1."""
    earlier: Ints
    meetings: Ints
    earned: Floats
    weight: Floats
    flow: Floats
    out: Floats
    played: Ints
    is_member: Bools
    links: Indices
    """From `link_start` to `link_end` of a node, its edges to the teams that it has met in the window."""
    link_start: Indices
    link_end: Indices
    touched: Indices
    is_touched: Bools


_LASTING = ("latest", "earlier", "meetings", "earned", "weight", "flow", "out", "played", "is_member")


def first_flows(timeline: Timeline) -> Floats:
    """Those of an empty graph: every node has a mass of 1, and steps to the sink."""
    return (np.arange(len(timeline.edge_source)) < 2 * len(timeline.node_team)).astype(np.float64)


class ChangeStream:
    """With masses, a match changes one flow and one mass rather than every step of a row.

    Without, every mass stays 1, as it always does in `equality`.
    """

    def __init__(self, model: FootballRank, timeline: Timeline, with_masses: bool) -> None:
        is_equality = model.graph == "equality"
        self._timeline = timeline
        self._rules = _Rules(model.min_matches, model.graph == "knowing", is_equality, with_masses and not is_equality)
        nodes, edges, tasks = len(timeline.node_team), len(timeline.edge_source), len(timeline.task_edge)
        degree = np.bincount(timeline.edge_source)
        link_start = (np.cumsum(degree) - degree).astype(np.uint32)
        self._graph = _Graph(
            latest=np.full(edges // 2, -1, np.int32),
            earlier=np.empty(len(timeline.result_day), np.int32),
            meetings=np.zeros(edges // 2, np.int32),
            earned=np.zeros(edges),
            weight=np.zeros(edges),
            flow=first_flows(timeline),
            out=np.zeros(nodes),
            played=np.zeros(nodes, np.int32),
            is_member=np.zeros(nodes, bool),
            links=np.empty(edges, np.uint32),
            link_start=link_start,
            link_end=link_start.copy(),
            touched=np.empty(nodes, np.uint32),
            is_touched=np.zeros(nodes, bool),
        )
        room = BATCH_CHANGES + edges
        self._changes = Changes(
            0,
            np.zeros(tasks + 1, np.uint32),
            np.empty(room, np.uint32),
            np.empty(room),
            np.empty((len(timeline.days), nodes), bool),
        )

    def batches(self, first: int, end: int) -> Iterator[Changes]:
        """Of the tasks from `first`, where the graph stands, to `end`. To bound memory, each overwrites the last."""
        while first < end:
            changes = self._changes._replace(first=first)
            done = _fill(self._timeline, self._graph, changes, self._rules, end)
            yield changes._replace(start=changes.start[: done + 1])
            first += done

    def exchange(self, mark: Bookmark) -> None:
        graph = self._graph
        # The room for a node's links depends on later matches, so they are kept without gaps.
        counts = (graph.link_end - graph.link_start).astype(np.int64)
        mark.exchange(link_counts=counts, **{name: getattr(graph, name) for name in _LASTING})
        graph.link_end[:] = graph.link_start + counts
        places = np.arange(counts.sum()) + np.repeat(graph.link_end - counts.cumsum(), counts)
        links = graph.links[places]
        mark.exchange(links=links)
        graph.links[places] = links


@kernel
def _fill(timeline: Timeline, graph: _Graph, changes: Changes, rules: _Rules, end: int) -> int:
    """Do tasks until the batch is full, and return how many."""
    source, is_member, is_knowing = timeline.edge_source, graph.is_member, rules.is_knowing
    task, used = changes.first, 0
    while task < end and used < BATCH_CHANGES:
        trial, row = timeline.task_edge[task], timeline.task_row[task]
        if trial == DAY_TASK:
            count = _move_to_day(timeline, graph, row, rules.min_matches, is_knowing)
            for node in range(len(is_member)):
                changes.is_member[row, node] = is_member[node]
            first, used = used, _list_flows(source, graph, count, changes, used, rules)
            for change in range(first, used):
                graph.flow[changes.edge[change]] = changes.flow[change]
            for k in range(count):
                _unlink_strangers(graph, graph.touched[k])
        elif is_member[source[trial]] and is_member[source[trial ^ 1]]:
            back, loser, winner, meetings = trial ^ 1, source[trial], source[trial ^ 1], graph.meetings[trial >> 1]
            before = graph.weight[trial], graph.weight[back], graph.out[loser], graph.out[winner], graph.link_end[loser]
            if meetings == 0:
                graph.links[graph.link_end[loser]] = trial
                graph.link_end[loser] += 1
            earned = graph.earned[trial] + timeline.task_points[task]
            graph.weight[trial] = _edge_weight(earned, meetings + 1, is_knowing)
            graph.weight[back] = _edge_weight(graph.earned[back], meetings + 1, is_knowing)
            graph.touched[0], graph.touched[1] = loser, winner
            graph.is_touched[loser], graph.is_touched[winner] = True, graph.weight[back] != before[1]
            used = _list_flows(source, graph, 1 + graph.is_touched[winner], changes, used, rules)
            graph.weight[trial], graph.weight[back], graph.out[loser], graph.out[winner], graph.link_end[loser] = before
        task += 1
        changes.start[task - changes.first] = used
    return task - changes.first


@inner_kernel
def _move_to_day(timeline: Timeline, graph: _Graph, row: int, min_matches: int, is_knowing: bool) -> int:
    """Bring the weights up to date. Returns how many nodes it left in `touched`."""
    source, result_day, result_edge = timeline.edge_source, timeline.result_day, timeline.result_edge
    latest, earlier, meetings, earned, weight, _, _, played, is_member = graph[:9]
    links, link_start, link_end, touched, is_touched = graph[9:]
    day, span, count = timeline.days[row], len(timeline.time_factors), 0
    for event in range(timeline.event_start[row], timeline.event_start[row + 1]):
        result = timeline.event_result[event]
        pair, age = result_edge[result] >> 1, day - result_day[result]
        entering = (age == 0) - (age == span)
        if age == 0:
            earlier[result], latest[pair] = latest[pair], result
        meetings[pair] += entering
        earned[2 * pair] = earned[2 * pair + 1] = 0.0
        met = latest[pair]
        while met >= 0 and day - result_day[met] < span:
            factor = timeline.time_factors[day - result_day[met]]
            earned[result_edge[met]] += timeline.result_points[met, 0] * factor
            earned[result_edge[met] ^ 1] += timeline.result_points[met, 1] * factor
            met = earlier[met]
        for edge in range(2 * pair, 2 * pair + 2):
            node, before = source[edge], weight[edge]
            played[node] += entering
            counts = is_member[node] and is_member[source[edge ^ 1]]
            weight[edge] = _edge_weight(earned[edge], meetings[pair], is_knowing) * counts
            if age == 0 and meetings[pair] == 1:
                links[link_end[node]] = edge
                link_end[node] += 1
            if not is_touched[node] and (entering or weight[edge] != before):
                is_touched[node], touched[count] = True, node
                count += 1

    for k in range(count):
        node = touched[k]
        if is_member[node] != (played[node] >= min_matches):
            is_member[node] = not is_member[node]
            for link in range(link_start[node], link_end[node]):
                other, pair = source[links[link] ^ 1], links[link] >> 1
                counts = is_member[node] and is_member[other]
                for edge in range(2 * pair, 2 * pair + 2):
                    weight[edge] = _edge_weight(earned[edge], meetings[pair], is_knowing) * counts
                if not is_touched[other]:
                    is_touched[other], touched[count] = True, other
                    count += 1
    return count


@inner_kernel
def _list_flows(source: Indices, graph: _Graph, count: int, changes: Changes, used: int, rules: _Rules) -> int:
    """Append what the touched nodes' weights change, and return the batch's new length."""
    weight, flow, out, links = graph.weight, graph.flow, graph.out, graph.links
    for k in range(count):
        node, total = graph.touched[k], 0.0
        for link in range(graph.link_start[node], graph.link_end[node]):
            total += weight[links[link]]
        out[node] = total
    for k in range(count):
        node = graph.touched[k]
        mass = out[node] if rules.flows_are_weights and out[node] > 0 else 1.0
        is_whole = is_listed_whole(flow[2 * node + 1], mass)
        changes.edge[used], changes.flow[used] = 2 * node + 1, mass
        used += mass != flow[2 * node + 1]
        changes.edge[used], changes.flow[used] = 2 * node, out[node] == 0
        used += is_whole | (changes.flow[used] != flow[2 * node])
        for link in range(graph.link_start[node], graph.link_end[node]):
            edge, back = links[link], links[link] ^ 1
            new = weight[edge]
            if not rules.flows_are_weights:
                other = source[back]
                new = _step(weight[edge], weight[back], out[node], out[other], rules.is_equality)
                # Only in `equality` does a team's total reach the steps that lead to it.
                if rules.is_equality and not graph.is_touched[other]:
                    changes.edge[used] = back
                    changes.flow[used] = _step(weight[back], weight[edge], out[other], out[node], rules.is_equality)
                    used += changes.flow[used] != flow[back]
            changes.edge[used], changes.flow[used] = edge, new
            used += is_whole | (new != flow[edge])
    for k in range(count):
        graph.is_touched[graph.touched[k]] = False
    return used


@inner_kernel
def is_listed_whole(old_mass: float, new_mass: float) -> bool:
    """Rescaling a row scales its rounding error too, so a row is listed afresh when its mass passes a power of 16."""
    return math.frexp(old_mass)[1] // 4 != math.frexp(new_mass)[1] // 4


@inner_kernel
def _unlink_strangers(graph: _Graph, node: int) -> None:
    kept = graph.link_start[node]
    for link in range(graph.link_start[node], graph.link_end[node]):
        graph.links[kept] = graph.links[link]
        kept += np.uint32(graph.meetings[graph.links[link] >> 1] > 0)
    graph.link_end[node] = kept
