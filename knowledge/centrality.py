"""Semantic topical centrality: how closely semNet ties a set of concepts (Roy 2013, algorithm 4)."""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged

ATTENUATION = 0.5


def topical_centrality(neighbours: Ragged, topic: Array) -> Array:
    """For each concept of a topic, the sum of `ATTENUATION ** (hops - 1)` over the others.

    Two concepts are one hop apart if either lists the other, and two if both list a third. Longer paths
    join anything to anything, and count for nothing.
    """
    edges = neighbours.take(topic)
    concepts, columns = np.unique(np.concatenate([topic, edges.values]), return_inverse=True)
    lists = np.zeros((len(topic), len(concepts)), np.float32)
    lists[edges.rows, columns[len(topic) :]] = 1
    direct = lists[:, columns[: len(topic)]]
    nearness = np.where(direct + direct.T > 0, 1, ATTENUATION * (lists @ lists.T > 0))
    np.fill_diagonal(nearness, 0)
    return np.asarray(nearness.sum(axis=1))


def coherence(neighbours: Ragged, topic: Array) -> float:
    """The topic's total centrality (equation 28), from 0 for strangers to 1 for a clique."""
    pairs = len(topic) * (len(topic) - 1)
    return float(topical_centrality(neighbours, topic).sum()) / pairs if pairs else 0.0
