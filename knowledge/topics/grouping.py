"""Divides points into groups, and chooses how many."""

import math
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.knowledge.sample import draw
from semplex.knowledge.topics.kmeans import (
    halves_of,
    kmeans,
    silhouette,
    spread_seeds,
    sums_by,
    swapped,
    tightness,
    unit,
)

MOST_TOPICS = 40  # unless more are asked for
MOST_DIMENSIONS, POINTS_PER_DIMENSION, FEWEST_DIMENSIONS = 64, 6, 3
POINTS_FITTED, POINTS_COMPARED = 10_000, 2500  # for the groups, and for their number
STARTS, ROUNDS = 12, 40
# In silhouette, for a number e times smaller or larger than the usual one. Any splitting tends to raise it.
COST_OF_FEW, COST_OF_MANY = 0.05, 0.3
UNRELATED = 0.2  # the cosine of two halves of a group
HALF_SHARE, HALF_BOUNDS = (
    0.025,
    (2.5, 12),
)  # of the points, that each half needs; counted by the length of their sum
LOYALTY = 0.02  # in silhouette: what new groups must gain to replace the earlier ones


def usual_count(points: int) -> float:
    """What a person would take in: 3 groups for 20 documents, 5 for 100, 18 for 4,000."""
    return min(1.15 * math.cbrt(points), 0.75 * MOST_TOPICS)


def find_centroids(points: Array, count: int | None = None, earlier: Array | None = None) -> Array:
    """(groups, dimensions), unit. The points lie around the origin.

    There are fewer than `count` only if there are fewer distinct points. `earlier` has each point's group
    so far, or ABSENT. Those groups stay, and only settle, unless others are clearly better.
    """
    usable = np.flatnonzero(unit(points).any(axis=1))
    usable = usable[draw(np.ones(len(usable)), POINTS_FITTED)]
    if not len(usable):
        return np.zeros((1, points.shape[1]), np.float32)
    size = max(min(len(usable) // POINTS_PER_DIMENSION, MOST_DIMENSIONS), FEWEST_DIMENSIONS, count or 0)
    axes = np.linalg.eigh(points[usable].T @ points[usable])[1][:, ::-1][:, :size]
    reduced = unit(points[usable] @ axes)
    best = swapped(reduced, _tightest(reduced, count or _suitable_count(reduced), STARTS), ROUNDS)
    if not count:
        best = _without_odd_couples(reduced, best)
    if earlier is not None and (known := earlier[usable]).max() != ABSENT:
        seeds = unit(sums_by(known, reduced, known.max() + 1))
        settled = kmeans(reduced, seeds[np.unique(known[known != ABSENT])], ROUNDS)
        if len(settled) > 1 and _merit(reduced, settled) + LOYALTY >= _merit(reduced, best):
            best = settled
    return np.asarray(best @ axes.T, np.float32)


def nearest(points: Array, centroids: Array) -> Array:
    return np.asarray((points @ centroids.T).argmax(axis=1))


def side_by_side(centroids: Array) -> Array:
    """An order of the groups in which alike ones are neighbours: the leaves of Ward's tree."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(centroids) < 3:
        return np.arange(len(centroids))
    return np.asarray(leaves_list(linkage(centroids, "ward", optimal_ordering=True)))


def overlaps(groups: Array, others: Array, shape: tuple[int, int]) -> Array:
    """Jaccard's index of each group with each of the others. ABSENT is in none."""
    shared, is_in_both = np.zeros(shape), (groups != ABSENT) & (others != ABSENT)
    np.add.at(shared, (groups[is_in_both], others[is_in_both]), 1)
    unions = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return np.asarray(shared / np.maximum(unions, 1))


def forebears(likeness: Array, least: float) -> Array:
    """For each row, the column that it takes after, or ABSENT. The likest choose first."""
    found = np.full(len(likeness), ABSENT)
    for row, column in sorted(np.argwhere(likeness >= least).tolist(), key=lambda at: -likeness[*at]):
        if found[row] == ABSENT and column not in found:
            found[row] = column
    return found


def _suitable_count(points: Array) -> int:
    most = min(MOST_TOPICS, max(len(points) // 3, 2), math.ceil(4 * usual_count(len(points))))
    sample = points[draw(np.ones(len(points)), POINTS_COMPARED)]
    starts = min(max(2 * POINTS_COMPARED // len(sample), 2), STARTS)
    counts = [count for count in range(2, most + 1) if count <= 16 or count % (2 if count <= 24 else 4) == 0]
    return max(counts, key=lambda count: _merit(points, _tightest(sample, count, starts)))


def _without_odd_couples(points: Array, centroids: Array) -> Array:
    """k-means likes even sizes, and so joins small groups that have nothing in common. This parts them."""
    groups, seeds = nearest(points, centroids), []
    least = np.clip(HALF_SHARE * len(points), *HALF_BOUNDS)
    for group, centroid in enumerate(centroids):
        halves = halves_of(points[groups == group], ROUNDS)
        one, other = unit(halves)
        is_odd = one @ other < UNRELATED and np.linalg.norm(halves, axis=1).min() >= least
        seeds += [one, other] if is_odd else [centroid]
    return kmeans(points, np.array(seeds), ROUNDS)


def _merit(points: Array, centroids: Array) -> float:
    """Where the silhouette hardly depends on the number of groups, as it often does not, the usual wins."""
    excess = math.log(len(centroids) / usual_count(len(points)))
    cost = (COST_OF_MANY if excess > 0 else COST_OF_FEW) * excess**2
    return silhouette(points, nearest(points, centroids)) - cost


def _tightest(points: Array, count: int, starts: int) -> Array:
    random = np.random.default_rng(0)
    tries = (kmeans(points, spread_seeds(points, count, random), ROUNDS) for _ in range(starts))
    return max(tries, key=partial(tightness, points))
