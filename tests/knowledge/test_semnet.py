from math import log

import numpy as np
import pytest

from semplex.core.ragged import Ragged
from semplex.knowledge.paths import HUB_PENALTY, reach
from semplex.knowledge.semnet import EDGES_PER_CONCEPT, HIGHEST_COST, RARE_SHARE, STRATA, SemNet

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
    sizes = [len(one) for one in homes]
    floor = min(
        size for size in sizes if sum(other for other in sizes if other <= size) >= RARE_SHARE * sum(sizes)
    )
    supported = [degree for degree, one in zip(degrees, homes, strict=True) if len(one) >= floor]
    middle, high = np.percentile(supported, [50, 80])
    expected = ["system" if degree > high else "class" if degree > middle else "unit" for degree in degrees]
    assert semnet.degrees.tolist() == degrees
    assert [STRATA[stratum] for stratum in semnet.strata] == expected


def test_reach_finds_the_cheapest_paths_of_up_to_two_edges_through_present_concepts(semnet):
    count = len(semnet.strata)
    edges = np.full((count, count), np.inf)
    edges[semnet.neighbours.rows, semnet.neighbours.values] = semnet.costs
    presence = (np.arange(count) % 4 > 0).astype(np.float32)
    edges[:, presence == 0] = np.inf
    sources = np.array([1, 2, 8], np.int32)
    two_steps = edges[sources][:, :, None] + HUB_PENALTY[semnet.strata][None, :, None] + edges[None]
    expected = np.minimum(edges[sources], two_steps.min(axis=1)).T
    found = reach(semnet, sources, Ragged.of([[concept] for concept in range(count)]), presence)
    assert sorted(found.concepts) == np.flatnonzero(np.isfinite(expected).any(axis=1)).tolist() != []
    np.testing.assert_allclose(found.costs, expected[found.concepts], rtol=1e-5)
