import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, silhouette_score

from semplex.knowledge.topics.grouping import find_centroids, forebears, nearest, overlaps, side_by_side
from semplex.knowledge.topics.kmeans import kmeans, silhouette, sums_by, swapped, unit
from semplex.knowledge.topics.labels import covering
from semplex.knowledge.topics.latent import leading_axes


def blobs(sizes, noise=0.08, dimensions=32):
    random, groups = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes)
    points = np.eye(dimensions)[groups] + noise * random.standard_normal((len(groups), dimensions))
    return (points - points.mean(axis=0)).astype(np.float32), groups


@pytest.mark.parametrize("seed", range(5))
def test_the_silhouette_is_that_of_scikit_learn(seed):
    random = np.random.default_rng(seed)
    points, groups = unit(random.standard_normal((40, 6))), np.append(random.integers(0, 3, 39), 4)
    assert silhouette(points, groups) == pytest.approx(
        silhouette_score(points, groups, metric="cosine"), abs=1e-5
    )


def test_the_axes_span_what_a_full_svd_finds():
    random = np.random.default_rng(0)
    matrix = random.standard_normal((80, 5)) @ random.standard_normal((5, 60)) + 0.01 * random.random(
        (80, 60)
    )
    axes, exact = leading_axes(csr_array(matrix.astype(np.float32)), 5), np.linalg.svd(matrix)[2][:5]
    assert axes @ axes.T == pytest.approx(exact.T @ exact, abs=1e-3)


@pytest.mark.parametrize("sizes", [[10] * 2, [12] * 3, [10] * 8, [400] * 3, [30] * 12, [200, 60, 30, 20]])
def test_clear_groups_are_found_however_many_they_are(sizes):
    points, groups = blobs(sizes)
    assert adjusted_rand_score(groups, nearest(points, find_centroids(points))) == 1


def test_a_number_that_is_asked_for_is_given_unless_the_points_are_too_few():
    points, _ = blobs([10, 10])
    assert [len(set(nearest(points, find_centroids(points, count)))) for count in (1, 7, 20, 50)] == [
        1,
        7,
        20,
        20,
    ]
    assert len(find_centroids(np.zeros((5, 3), np.float32), 2)) == 1


def test_a_swap_leaves_the_optimum_that_joins_two_groups_and_cuts_a_third():
    points, groups = blobs([20, 20, 20])
    points, wrong = unit(points), np.repeat([0, 0, 0, 0, 1, 2], 10)
    stuck = kmeans(points, unit(sums_by(wrong, points, 3)), 40)
    assert adjusted_rand_score(groups, nearest(points, stuck)) < 0.7
    assert adjusted_rand_score(groups, nearest(points, swapped(points, stuck, 40))) == 1


def test_alike_groups_are_neighbours():
    order = side_by_side(unit(np.array([[1, 0, 0.1], [0, 1, 0.1], [1, 0, 0], [0, 1, 0]]))).tolist()
    assert {frozenset(order[:2]), frozenset(order[2:])} == {frozenset({0, 2}), frozenset({1, 3})}


def test_each_old_group_has_one_heir_at_most():
    likeness = overlaps(np.array([0, 0, 0, 1, 1, 2, 2]), np.array([0, 0, 0, 0, 0, 1, -1]), (3, 2))
    assert likeness.tolist() == [[3 / 5, 0], [2 / 5, 0], [0, 1]]
    assert forebears(likeness, 0.3).tolist() == [0, -1, 1]


def test_a_label_covers_other_documents_with_each_concept_and_stays_short():
    held, scores = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1]], bool), np.array([1, 0.6, 0.5])
    assert covering(scores, held, np.array([5, 5, 5])) == [0, 2]
    assert covering(scores, held, np.array([20, 5, 20])) == [0, 1]
