"""Spherical k-means (Dhillon and Modha 2001): points go to the centroid with the highest cosine."""

import numpy as np

from semplex.core.kernel import Array

TINY = 1e-6  # a shorter row has no direction


def unit(rows: Array) -> Array:
    """Each row at length 1. One without a direction becomes zeros."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > TINY, lengths, np.inf), np.float32)


def sums_by(groups: Array, points: Array, count: int) -> Array:
    """(count, dimensions): the sum of each group's points."""
    return np.asarray((groups == np.arange(count)[:, None]).astype(np.float32) @ points)


def kmeans(points: Array, centroids: Array, rounds: int) -> Array:
    """Move the unit `centroids` among the unit `points`. One that no point wants is dropped."""
    groups: Array = np.empty(0)
    for _ in range(rounds):
        before, groups = groups, (points @ centroids.T).argmax(axis=1)
        if np.array_equal(before, groups):
            break
        sums = sums_by(groups, points, len(centroids))
        centroids = unit(sums[np.bincount(groups, minlength=len(sums)) > 0])
    return centroids


def swapped(points: Array, centroids: Array, rounds: int) -> Array:
    """Leaves a local optimum by splitting one group and merging two others, for as long as that helps."""
    while (count := len(centroids)) > 2:
        groups = (points @ centroids.T).argmax(axis=1)
        sums = sums_by(groups, points, count)
        lengths = np.linalg.norm(sums, axis=1)  # a group's total cosine with its centroid
        halves = [halves_of(points[groups == group], rounds) for group in range(count)]
        split = int(np.argmax([np.linalg.norm(pair, axis=1).sum() for pair in halves] - lengths))
        losses = lengths[:, None] + lengths - np.linalg.norm(sums[:, None] + sums, axis=2)
        losses[split] = losses[:, split] = losses[np.diag_indices(count)] = np.inf
        one, other = divmod(int(losses.argmin()), count)
        seeds = np.vstack([np.delete(sums, [split, one, other], 0), sums[one] + sums[other], halves[split]])
        tried = kmeans(points, unit(seeds), rounds)
        if len(tried) < count or tightness(points, tried) <= tightness(points, centroids) + TINY:
            break
        centroids = tried
    return centroids


def tightness(points: Array, centroids: Array) -> float:
    """What k-means raises: the mean cosine of a point with its centroid."""
    return float((points @ centroids.T).max(axis=1).mean())


def halves_of(points: Array, rounds: int) -> Array:
    """The sums of two parts, first cut across the direction in which the points differ most."""
    centred = points - points.sum(axis=0) / max(len(points), 1)
    sides = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    if sides.any() and not sides.all():
        sides = (points @ kmeans(points, unit(sums_by(sides, points, 2)), rounds).T).argmax(axis=1)
    return sums_by(sides, points, 2)


def spread_seeds(points: Array, count: int, random: np.random.Generator) -> Array:
    """Greedy k-means++. Fewer than `count` if there are fewer distinct points."""
    chosen = [int(random.integers(len(points)))]
    distances = 1 - points @ points[chosen[0]]
    while len(chosen) < count and distances.max() > 100 * TINY:
        weights = np.where(distances > 100 * TINY, distances, 0).astype(np.float64)
        tried = random.choice(len(points), 2 + int(np.log(count)), p=weights / weights.sum())
        outcomes = np.minimum(distances, 1 - points[tried] @ points.T)
        best = int(outcomes.sum(axis=1).argmin())
        chosen.append(int(tried[best]))
        distances = outcomes[best]
    return points[chosen]


def silhouette(points: Array, groups: Array) -> float:
    """Rousseeuw's mean silhouette by cosine distance. It takes linear time, since cosines add up."""
    sizes, rows = np.bincount(groups), np.arange(len(points))
    if np.count_nonzero(sizes) < 2:
        return 0.0
    totals = sizes - points @ sums_by(groups, points, len(sizes)).T
    inside = totals[rows, groups] / np.maximum(sizes[groups] - 1, 1)
    means = np.where(sizes > 0, totals / np.maximum(sizes, 1), np.inf)
    means[rows, groups] = np.inf
    outside = means.min(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), TINY)
    return float(np.where(sizes[groups] > 1, widths, 0).mean())
