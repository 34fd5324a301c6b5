"""Short paths between concepts of semNet."""

import numpy as np

from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.semnet import SemNet

HUB_PENALTY = np.array([0.0, 0.05, 0.15])  # by stratum, for passing through: hubs join anything to anything
MOST_BRIDGES = 6

Path = tuple[float, tuple[int, ...]]  # its cost, and its concepts from end to end


def bridges(semnet: SemNet, one: int, other: int) -> list[Path]:
    """The cheapest paths between two concepts that have one or two concepts in between."""
    graph = semnet.neighbours
    costs, middles = _bridges(graph.values, graph.starts, semnet.costs, semnet.strata, one, other)
    return sorted(
        (cost, (one, *dict.fromkeys(middle), other))
        for cost, middle in zip(costs.tolist(), middles.tolist(), strict=True)
        if cost < np.inf
    )


@kernel
def _bridges(
    neighbours: Array, starts: Array, costs: Array, strata: Array, one: int, other: int
) -> tuple[Array, Array]:
    """Costs, and (paths, 2) concepts in between; a path through one concept names it twice."""
    best, middles = np.full(MOST_BRIDGES, np.inf), np.zeros((MOST_BRIDGES, 2), np.int32)
    for first in range(starts[one], starts[one + 1]):
        near = neighbours[first]
        for last in range(starts[other], starts[other + 1]):
            far = neighbours[last]
            cost, worst = costs[first] + costs[last] + HUB_PENALTY[strata[near]], best.argmax()
            if near == other or far == one or cost >= best[worst]:
                continue
            if near != far:
                step = np.inf
                for edge in range(starts[near], starts[near + 1]):
                    if neighbours[edge] == far:
                        step = costs[edge]
                cost += step + HUB_PENALTY[strata[far]]
            if cost < best[worst]:
                best[worst], middles[worst, 0], middles[worst, 1] = cost, near, far
    return best, middles
