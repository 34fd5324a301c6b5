import numpy as np
import pytest
from sklearn.linear_model import Ridge

from semplex.knowledge.categories import RIDGE, Categoriser, Classifier, ridge, stratified_folds


def draw(random, count, noise, values=4):
    truth = np.arange(count) % values
    points = (
        np.eye(24)[truth] - np.eye(24)[:values].mean(axis=0) + noise * random.standard_normal((count, 24))
    )
    return points.astype(np.float32), truth


def test_ridge_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    points, targets, weights = random.random((30, 5)), random.random((30, 3)), random.random(30)
    expected = Ridge(RIDGE).fit(points, targets, weights).predict(points)
    assert ridge(points, targets, weights).scores(points) == pytest.approx(expected)


def test_no_fold_has_more_than_its_share_of_a_value():
    values = np.repeat([0, 1, 2], [3, 10, 25])
    folds = stratified_folds(values, 10)
    assert [np.bincount(folds[values == value]).max() for value in range(3)] == [1, 1, 3]


def test_documents_without_a_value_improve_on_the_examples_alone():
    random = np.random.default_rng(0)
    (examples, values), (others, truth) = draw(random, 12, 0.35), draw(random, 1000, 0.35)
    alone, helped = (
        np.mean(
            Classifier.learn(examples, np.eye(4, dtype=bool)[values], pool).scores(others).argmax(axis=1)
            == truth
        )
        for pool in (others[:0], others)
    )
    assert helped > alone + 0.05


def test_the_stated_accuracy_and_the_confidence_are_near_the_true_accuracy():
    random = np.random.default_rng(0)
    (examples, values), (others, truth) = draw(random, 400, 0.5), draw(random, 2000, 0.5)
    categoriser = Categoriser.learn(examples, np.eye(4, dtype=bool)[values], others)
    suggested, confidences = categoriser.suggest(others)
    is_right = suggested == truth
    assert [categoriser.accuracy, confidences.mean()] == pytest.approx([is_right.mean()] * 2, abs=0.06)
    assert is_right[confidences > 0.9].mean() > 0.9 > is_right[confidences < 0.6].mean()


def test_values_that_are_given_at_random_are_not_said_to_be_learned():
    random = np.random.default_rng(0)
    examples, others = draw(random, 80, 0.3)[0], draw(random, 200, 0.3)[0]
    categoriser = Categoriser.learn(examples, np.eye(4, dtype=bool)[random.integers(0, 4, 80)], others)
    assert max(categoriser.accuracy, categoriser.suggest(others)[1].mean()) < 0.4


def test_a_group_that_is_like_no_example_gets_little_confidence():
    random = np.random.default_rng(0)
    examples, values = draw(random, 40, 0.05)
    strangers = (np.eye(24)[9] + 0.2 * examples[0] + 0.02 * random.standard_normal((40, 24))).astype(
        np.float32
    )
    categoriser = Categoriser.learn(examples, np.eye(4, dtype=bool)[values], strangers)
    assert categoriser.suggest(strangers)[1].max() < 0.3 < 0.9 < categoriser.suggest(examples)[1].mean()
