import numpy as np
import pytest

from semplex.core.ragged import Ragged
from semplex.knowledge.centrality import coherence, topical_centrality

CHAIN = Ragged.of([[1], [0, 2], [1, 3], [2], []])


def test_centrality_halves_with_a_second_hop():
    assert topical_centrality(CHAIN, np.array([0, 1, 2, 4])).tolist() == [1.5, 2, 1.5, 0]


def test_a_path_may_leave_the_topic():
    assert topical_centrality(CHAIN, np.array([3, 1])).tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("topic", "expected"), [([0, 1], 1), ([0, 1, 2], 5 / 6), ([0, 4], 0), ([0], 0)])
def test_coherence_is_the_mean_nearness_of_the_pairs(topic, expected):
    assert coherence(CHAIN, np.array(topic)) == pytest.approx(expected)
