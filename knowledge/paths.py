"""Short paths through semNet."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array, inlined, kernel
from semplex.core.ragged import Ragged, spans
from semplex.knowledge.semnet import SemNet

HUB_PENALTY = np.array([0.0, 0.05, 0.15])  # by stratum, for passing through: hubs join anything to anything
DIRECT = -1
EDGES_FROM_EACH_END = 3
RARITY_PENALTY = 3.0  # over the root of its passages: a rare word joins two subjects by a pun or an accident
STEP_PENALTY = 0.15  # a short path is easier to follow


@dataclass(frozen=True)
class Reach:
    """The concepts within two edges of some sources."""

    concepts: Array
    presence: Array  # by concept: the least among its keywords
    costs: Array  # (concepts, sources): of the cheapest path, or infinity
    middles: Array  # (concepts, sources): the concept in the middle of that path, or DIRECT


class End(NamedTuple):
    """Where a path begins or ends. It need not be in semNet, as it brings its own edges."""

    concept: int
    neighbours: Array
    costs: Array


def reach(semnet: SemNet, sources: Array, members: Ragged, presence: Array) -> Reach:
    """Paths visit only concepts whose keywords (`members`) all have a `presence` above 0."""
    edges = semnet.neighbours.values, semnet.neighbours.starts, semnet.costs
    return Reach(*_reach(*edges, semnet.strata, sources, members.values, members.starts, presence))


def cheapest_path(
    semnet: SemNet, source: End, target: End, closed: Collection[tuple[int, int]] = ()
) -> list[int]:
    """The concepts from `source` to `target`, or none if the walks out of both ends never meet.

    Walking from both ends reaches a rare concept too, which no other may list among its best edges.
    No step goes between a `closed` pair, in either direction.
    """
    pairs = np.array([*closed, *(pair[::-1] for pair in closed)], np.int64).reshape(-1, 2)
    tolls = np.zeros(max(len(semnet.strata), source.concept + 1, target.concept + 1))
    tolls[: len(semnet.strata)] = HUB_PENALTY[semnet.strata] + RARITY_PENALTY / np.sqrt(semnet.passages + 1)
    tolls[[source.concept, target.concept]] = 0
    (there, there_costs), (back, back_costs) = (_walks(semnet, end, tolls, pairs) for end in (source, target))
    meetings, one, other = np.intersect1d(there[:, -1], back[:, -1], return_indices=True)
    if not len(meetings):
        return []
    best = np.argmin(there_costs[one] + back_costs[other] - tolls[meetings])  # both walks paid it
    return list(dict.fromkeys([*there[one[best]].tolist(), *back[other[best], ::-1].tolist()]))


def _walks(semnet: SemNet, end: End, tolls: Array, closed: Array) -> tuple[Array, Array]:
    """The cheapest walk to each concept in reach, and its cost. A short walk repeats its last concept.

    `tolls` has what it costs to pass through each concept.
    """
    walks, costs, starts = np.array([[end.concept]]), np.zeros(1), semnet.neighbours.starts
    reached, rows, lengths = end.neighbours, np.zeros(len(end.neighbours), np.int64), end.costs
    for _ in range(EDGES_FROM_EACH_END):
        is_closed = np.isin(walks[rows, -1] << 32 | reached, closed[:, 0] << 32 | closed[:, 1])
        reached, rows, lengths = reached[~is_closed], rows[~is_closed], lengths[~is_closed]
        steps = lengths + STEP_PENALTY + tolls[reached]
        ends, costs = np.append(walks[:, -1], reached), np.append(costs, costs[rows] + steps)
        order = np.lexsort((costs, ends))
        best = order[np.unique(ends[order], return_index=True)[1]]
        earlier = np.append(np.arange(len(walks)), rows)[best]
        walks, costs = np.column_stack([walks[earlier], ends[best]]), costs[best]
        inner = np.flatnonzero(walks[:, -1] < len(semnet.strata))
        edges = spans(starts[walks[inner, -1]], starts[walks[inner, -1] + 1])
        reached, rows = semnet.neighbours.values[edges.values], inner[edges.rows]
        lengths = semnet.costs[edges.values]
    return walks, costs


@inlined
def _least_presence(concept: int, members: Array, starts: Array, presence: Array) -> float:
    if concept < len(presence):
        return float(presence[concept])
    least = 1.0 if starts[concept] < starts[concept + 1] else 0.0
    for i in range(starts[concept], starts[concept + 1]):
        least = min(least, presence[members[i]])
    return least


@kernel
def _reach(
    neighbours: Array,
    starts: Array,
    edge_costs: Array,
    strata: Array,
    sources: Array,
    members: Array,
    member_starts: Array,
    presence: Array,
) -> tuple[Array, Array, Array, Array]:
    paths = [(0, 0, 0, 0.0) for _ in range(0)]  # the source's place, the middle, the end, the cost
    for place in range(len(sources)):
        for first in range(starts[sources[place]], starts[sources[place] + 1]):
            near = neighbours[first]
            if _least_presence(near, members, member_starts, presence) > 0:
                paths.append((place, DIRECT, near, edge_costs[first]))
                for second in range(starts[near], starts[near + 1]):
                    if _least_presence(neighbours[second], members, member_starts, presence) > 0:
                        cost = edge_costs[first] + HUB_PENALTY[strata[near]] + edge_costs[second]
                        paths.append((place, near, neighbours[second], cost))
    rows, concepts, count = np.zeros(len(strata), np.int32), np.empty(len(paths), np.int32), 0
    for _, _, end, _ in paths:
        if rows[end] == 0:
            concepts[count] = end
            count += 1
            rows[end] = count
    costs, middles = np.full((count, len(sources)), np.inf), np.zeros((count, len(sources)), np.int32)
    presences = np.empty(count)
    for place, middle, end, cost in paths:
        row = rows[end] - 1
        presences[row] = _least_presence(end, members, member_starts, presence)
        if cost < costs[row, place]:
            costs[row, place], middles[row, place] = cost, middle
    return concepts[:count], presences, costs, middles
