from itertools import permutations
from math import log

import numpy as np
import pytest

from semplex.knowledge.paths import HUB_PENALTY, MOST_BRIDGES, bridges
from semplex.knowledge.ragged import Ragged
from semplex.knowledge.semnet import EDGES_PER_CONCEPT, HIGHEST_COST, STRATA, STRATUM_SUPPORT, SemNet

COUNT = 70
WORDS = [[concept] for concept in range(COUNT - 1)] + [[40, 41]]


@pytest.fixture(scope="module")
def passages():
    """Topics of different breadth, so that some concepts have too many neighbours and some none."""
    random = np.random.default_rng(0)
    topics = [(0, 30, 40), (25, 45, 6), (40, 50, 4), (48, 66, 2)] * 25
    rows = [random.integers(low, high, size).tolist() for low, high, size in topics]
    return [*rows, *[[40, 41, 42, COUNT - 1]] * 5, [67], *[[]] * 200]


@pytest.fixture(scope="module")
def homes(passages):
    return [{i for i, passage in enumerate(passages) if concept in passage} for concept in range(COUNT)]


@pytest.fixture(scope="module")
def semnet(passages):
    return SemNet.from_passages(Ragged.of(passages), Ragged.of(WORDS))


def test_edges_are_the_cheapest_by_normalised_distance(semnet, passages, homes):
    for one in range(COUNT):
        expected = {}
        for other in range(COUNT):
            both, (few, many) = len(homes[one] & homes[other]), sorted([len(homes[one]), len(homes[other])])
            if both >= 2 and not set(WORDS[one]) & set(WORDS[other]):
                expected[other] = log(many / (both - 1)) / log(len(passages) / few)
        cheapest = sorted(cost for cost in expected.values() if cost < HIGHEST_COST)[:EDGES_PER_CONCEPT]
        neighbours, costs = semnet.edges(one)
        assert costs.tolist() == pytest.approx(cheapest, abs=1e-5)
        assert [expected[other] for other in neighbours] == pytest.approx(cheapest, abs=1e-5)


def test_strata_follow_percentiles_of_the_degree_before_pruning(semnet, homes):
    degrees = [sum(len(one & other) >= 2 for other in homes if other is not one) for one in homes]
    supported = [degree for degree, one in zip(degrees, homes, strict=True) if len(one) >= STRATUM_SUPPORT]
    middle, high = np.percentile(supported, [50, 80])
    expected = ["system" if degree > high else "class" if degree > middle else "unit" for degree in degrees]
    assert semnet.degrees.tolist() == degrees
    assert [STRATA[stratum] for stratum in semnet.strata] == expected


def test_bridges_are_the_cheapest_paths_through_one_or_two_concepts(semnet):
    edges = [dict(zip(*(array.tolist() for array in semnet.edges(i)), strict=True)) for i in range(COUNT)]
    toll, total = HUB_PENALTY[semnet.strata].tolist(), 0
    for one, other in permutations(range(0, COUNT, 5), 2):
        expected = {}
        for near in edges[one].keys() - {other}:
            for far in edges[other].keys() - {one}:
                ends = edges[one][near] + toll[near] + edges[other][far]
                if near == far:
                    expected[one, near, other] = ends
                elif far in edges[near]:
                    expected[one, near, far, other] = ends + edges[near][far] + toll[far]
        cheapest, found = sorted(expected.values())[:MOST_BRIDGES], bridges(semnet, one, other)
        assert [cost for cost, _ in found] == pytest.approx(cheapest, abs=1e-5)
        assert [expected[path] for _, path in found] == pytest.approx(cheapest, abs=1e-5)
        total += len(found)
    assert total > 100
