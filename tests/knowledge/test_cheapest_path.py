from itertools import pairwise, permutations
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from semplex.core.ragged import Ragged
from semplex.knowledge.paths import HUB_PENALTY, RARITY_PENALTY, STEP_PENALTY, End, cheapest_path

SIZE = 7  # no path is longer than the walks from both ends together
PASSAGES = np.arange(1, SIZE + 1) ** 2 - 1


def graph(costs, strata):
    rows = [np.flatnonzero(row).tolist() for row in costs]
    return SimpleNamespace(
        neighbours=Ragged.of(rows), costs=costs[costs > 0], strata=strata, passages=PASSAGES[: len(strata)]
    )


def end_of(semnet, concept):
    begin, end = semnet.neighbours.starts[concept : concept + 2]
    return End(concept, semnet.neighbours.values[begin:end], semnet.costs[begin:end])


def path_in(semnet, source, target, closed=()):
    return cheapest_path(semnet, end_of(semnet, source), end_of(semnet, target), closed)


@pytest.mark.parametrize("seed", range(10))
def test_the_path_costs_what_dijkstra_finds(seed):
    random = np.random.default_rng(seed)
    costs = np.triu(random.random((SIZE, SIZE)) * (random.random((SIZE, SIZE)) < 0.35), 1)
    costs, strata = costs + costs.T, random.integers(0, 3, SIZE)
    steps = (costs + STEP_PENALTY + HUB_PENALTY[strata] + RARITY_PENALTY / np.sqrt(PASSAGES + 1)) * (
        costs > 0
    )
    closed = [tuple(pair) for pair in random.integers(0, SIZE, (seed % 4, 2)).tolist()]
    for one, other in closed:
        steps[one, other] = steps[other, one] = 0
    least = dijkstra(steps)
    for source, target in permutations(range(SIZE), 2):
        path = path_in(graph(costs, strata), source, target, closed)
        if np.isinf(least[source, target]):
            assert path == []
        else:
            assert (path[0], path[-1]) == (source, target)
            assert sum(steps[edge] for edge in pairwise(path)) == pytest.approx(least[source, target])


def test_a_concept_that_nothing_lists_is_reached_by_its_own_edges():
    semnet = graph(np.array([[0, 0.5, 0], [0, 0, 0], [0, 0.5, 0]]), np.zeros(3, int))
    assert path_in(semnet, 0, 2) == [0, 1, 2]
    assert path_in(semnet, 1, 1) == [1]


def test_an_end_outside_the_graph_brings_its_own_edges():
    semnet = graph(np.eye(SIZE, k=1) / 2, np.zeros(SIZE, int))
    outsider = End(SIZE + 3, np.array([1]), np.array([0.5]))
    assert cheapest_path(semnet, outsider, end_of(semnet, 3)) == [SIZE + 3, 1, 2, 3]
