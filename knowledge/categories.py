"""Learns categories from few examples and many documents without one (Roy 2013, section 4.2).

The examples train a ridge classifier. It then labels the other documents, and learns again from both, each
guess counting by its margin. That carries a value from its examples to the rest of their group.
"""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array

RIDGE = 1.0
ROUNDS = 2  # of learning from the guesses
MOST_GUESSED_WEIGHT = 300  # all guesses together count as much as the examples, but as no more than so many
FOLDS = 10
SHARPNESSES = np.geomspace(1, 40, 33)  # tried for the softmax that turns scores into confidence


@dataclass(frozen=True)
class Classifier:
    weights: Array  # (dimensions, values)
    offsets: Array  # by value

    @staticmethod
    def learn(examples: Array, marks: Array, others: Array) -> Classifier:
        """`marks` is (examples, values): each example has at least one. `others` are points without any."""
        targets = (marks / marks.sum(axis=1, keepdims=True)).astype(np.float32)
        classifier = ridge(examples, targets, np.ones(len(examples), np.float32))
        points = np.concatenate([examples, others])
        for _ in range(ROUNDS if len(others) else 0):
            scores = classifier.scores(others)
            margins = np.diff(np.partition(scores, -2, axis=1)[:, -2:])[:, 0]
            total = min(len(examples), len(others), MOST_GUESSED_WEIGHT)
            weights = np.minimum(margins * total / (margins.sum() or 1), 1)
            guesses = scores.argmax(axis=1)[:, None] == np.arange(marks.shape[1])
            classifier = ridge(
                points,
                np.concatenate([targets, guesses]),
                np.append(np.ones(len(examples), np.float32), weights),
            )
        return classifier

    def scores(self, points: Array) -> Array:
        return np.asarray(points @ self.weights + self.offsets)


@dataclass(frozen=True)
class Validation:
    """Each example was scored by a classifier that had not seen it."""

    accuracy: float  # the share whose best value is one of their own
    sharpness: float  # at which the softmax of the scores gives their own values the highest likelihood

    @staticmethod
    def of(examples: Array, marks: Array, others: Array) -> Validation:
        scores, folds = np.zeros(marks.shape, np.float32), stratified_folds(marks.argmax(axis=1), FOLDS)
        for fold in np.unique(folds):
            is_out = folds == fold
            classifier = Classifier.learn(examples[~is_out], marks[~is_out], others)
            scores[is_out] = classifier.scores(examples[is_out])
        doubt = 1 / (len(marks) + 2)  # Laplace's rule: a few examples, all right, are no certainty

        def likelihood(sharpness: float) -> float:
            right = (softmax(sharpness * scores) * marks).sum(axis=1).clip(1e-6, 1 - 1e-6)
            return float(((1 - doubt) * np.log(right) + doubt * np.log1p(-right)).sum())

        accuracy = marks[np.arange(len(marks)), scores.argmax(axis=1)].mean()
        return Validation(float(accuracy), max(SHARPNESSES.tolist(), key=likelihood))

    def confidences(self, scores: Array) -> Array:
        """By row: the chance that its best value is right."""
        return np.asarray(softmax(self.sharpness * scores).max(axis=1))


def ridge(points: Array, targets: Array, weights: Array) -> Classifier:
    """Weighted least squares, with an intercept that is not penalised."""
    centre, mean = weights @ points / weights.sum(), weights @ targets / weights.sum()
    centred = points - centre
    weighed = centred.T * weights
    slopes = np.linalg.solve(
        weighed @ centred + RIDGE * np.eye(len(centre), dtype=np.float32), weighed @ targets
    )
    return Classifier(slopes, mean - centre @ slopes)


def stratified_folds(values: Array, count: int) -> Array:
    """Each value's examples are dealt out in turn, in a seeded random order."""
    order = np.lexsort((np.random.default_rng(0).random(len(values)), values))
    return np.asarray(np.argsort(order) % count)


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
