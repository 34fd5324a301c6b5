"""Latent semantic analysis: a table of terms by dimensions, which turns any text into a point."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.topics.kmeans import kmeans, unit

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DIMENSIONS = 128
SPARE_DIMENSIONS, POWER_ROUNDS = 16, 2  # of the randomised SVD
# Common words tell what kind of thing a text is about, and rare ones only which. See docs/topics.md.
IDF_POWER = 0.5
DOCUMENTS_PER_LANDMARK, MOST_LANDMARKS, LANDMARK_ROUNDS = 10, 512, 5
NEAREST_LANDMARKS = 3
FEWEST_LANDMARKS = 10 * NEAREST_LANDMARKS  # with fewer, the nearest are not near


@dataclass(frozen=True)
class LatentSpace:
    """A point is drawn towards its nearest landmarks, which stand in for its nearest documents."""

    weights: Array  # by term
    axes: Array  # (terms, dimensions), float16
    landmarks: Array  # (landmarks, dimensions): the centroids of small groups of documents
    centre: Array  # the mean of the points that it was fitted to

    @staticmethod
    def fit(counts: csr_array) -> LatentSpace:
        """`counts` is (documents, terms). Every term occurs."""
        documents, terms = counts.shape
        holders = np.bincount(counts.indices, minlength=terms)
        weights = (np.log1p(documents / holders) ** IDF_POWER).astype(np.float32)
        axes = leading_axes(_weighed(counts, weights), DIMENSIONS).astype(np.float16)
        nothing = np.zeros((1, axes.shape[1]), np.float32)
        space = LatentSpace(weights, axes, nothing[:0], nothing[0])
        points = space.project(counts)
        points = points[points.any(axis=1)]
        if (count := min(len(points) // DOCUMENTS_PER_LANDMARK, MOST_LANDMARKS)) >= FEWEST_LANDMARKS:
            seeds = points[np.random.default_rng(0).choice(len(points), count, replace=False)]
            space = replace(space, landmarks=kmeans(points, seeds, LANDMARK_ROUNDS))
        return replace(space, centre=space._smoothed(points).mean(axis=0)) if len(points) else space

    def project(self, counts: csr_array) -> Array:
        """(documents, dimensions), from the centre. A document with no known term gets zeros."""
        points = unit(_weighed(counts, self.weights) @ self.axes.astype(np.float32))
        return np.asarray((self._smoothed(points) - self.centre) * points.any(axis=1, keepdims=True))

    def keeping(self, terms: Array) -> LatentSpace:
        return replace(self, weights=self.weights[terms], axes=self.axes[terms])

    def _smoothed(self, points: Array) -> Array:
        if len(self.landmarks) < FEWEST_LANDMARKS:
            return points
        cosines, rows, pull = points @ self.landmarks.T, np.arange(len(points)), np.zeros_like(points)
        for _ in range(NEAREST_LANDMARKS):
            nearest = cosines.argmax(axis=1)
            pull += self.landmarks[nearest]
            cosines[rows, nearest] = -np.inf
        return unit(points + pull / NEAREST_LANDMARKS)


def leading_axes(matrix: csr_array, most: int) -> Array:
    """(columns, at most `most`): the leading right singular vectors (Halko, Martinsson and Tropp 2011)."""
    if not (size := min(most + SPARE_DIMENSIONS, *matrix.shape)):
        return np.zeros((matrix.shape[1], 1), np.float32)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size), np.float32)
    for _ in range(POWER_ROUNDS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    return np.asarray(np.linalg.svd(matrix.T @ basis, full_matrices=False)[0][:, :most])


def _weighed(counts: csr_array, weights: Array) -> csr_array:
    """Unit rows of weighted square roots."""
    matrix = counts.sqrt()
    matrix.data *= weights[matrix.indices]
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return matrix
