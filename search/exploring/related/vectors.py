"""How near documents are by their stored vectors. It needs no model, and assumes no scale of cosines.

Any segment or passage may lack its vector. einsum is used because BLAS would wake its threads.
"""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.snapshot import Snapshot

MOST_PASSAGES = 16  # a long document is known by its opening
SAMPLED = 1000  # documents, which show what cosines come by chance
FEWEST_SAMPLED = 5  # with fewer, nothing tells near from far
USUAL, EXCEPTIONAL = 1.0, 6.0  # standard deviations above the mean cosine that count as 0 and as 1


class Space:
    """The vectors of one commit, seen from the given documents."""

    def __init__(self, snapshot: Snapshot, given: Array) -> None:
        self._snapshot = snapshot
        self._stored = [
            (*own, stored) for own, stored in zip(snapshot, snapshot.coverage.vectors, strict=True) if stored
        ]
        self._dimensions = max((one.values.shape[1] for one in snapshot.coverage.vectors if one), default=0)
        self._covered = snapshot.live & self._have_vectors()
        self._covered[given] = False
        others = np.flatnonzero(self._covered)
        self._given = self._vectors(given)
        self._is_placed = self._given.any(axis=1) & (len(others) >= FEWEST_SAMPLED)
        self.is_usable = bool(self._is_placed.any())
        if self.is_usable:
            cosines = self._cosines(others[:: -(-len(others) // SAMPLED)])
            self._means, self._spreads = cosines.mean(axis=1), np.maximum(cosines.std(axis=1), 1e-6)

    def nearest(self, count: int) -> Array:
        """Other documents, by how near their best passage is to the centre of the given ones."""
        centre, products = self._given.sum(axis=0), np.zeros(len(self._covered), np.float32)
        for segment, base, stored in self._stored:
            if len(segment):
                own = np.where(
                    stored.scales > 0, np.einsum("pv,v->p", stored.values, centre) * stored.scales, -np.inf
                )
                products[base : base + len(segment)] = np.maximum.reduceat(
                    own, segment.content.vector_starts[:-1]
                )
        others = np.flatnonzero(self._covered)
        return np.asarray(others[np.argsort(-products[others], kind="stable")[:count]])

    def nearness(self, documents: Array) -> Array:
        """(given, documents): from 0 to 1, or NaN where either has no vector."""
        deviations = (self._cosines(documents) - self._means[:, None]) / self._spreads[:, None]
        nearness = np.clip((deviations - USUAL) / (EXCEPTIONAL - USUAL), 0, 1)
        return np.where(self._is_placed[:, None] & self._covered[documents], nearness, np.nan)

    def _cosines(self, documents: Array) -> Array:
        return np.asarray(np.einsum("gv,dv->gd", self._given, self._vectors(documents)))

    def _have_vectors(self) -> Array:
        marks = np.zeros(len(self._snapshot.live), bool)
        for segment, base, stored in self._stored:
            before, starts = np.append(0, np.cumsum(stored.scales > 0)), segment.content.vector_starts
            ends = np.minimum(starts[1:], starts[:-1] + MOST_PASSAGES)
            marks[base : base + len(segment)] = before[ends] > before[starts[:-1]]
        return marks

    def _vectors(self, documents: Array) -> Array:
        """(documents, dimensions): the sum of each one's passages at unit length, or zeros."""
        vectors = np.zeros((len(documents), self._dimensions), np.float32)
        for segment, base, stored in self._stored:
            places = np.flatnonzero((base <= documents) & (documents < base + len(segment)))
            if len(places):
                starts, rows = segment.content.vector_starts, documents[places] - base
                slots = spans(starts[rows], np.minimum(starts[rows + 1], starts[rows] + MOST_PASSAGES))
                passages = stored.values[slots.values] * stored.scales[slots.values, None]
                vectors[places] = np.add.reduceat(passages, slots.starts[:-1])
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))
