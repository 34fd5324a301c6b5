"""Learns categories from few examples and many documents without one (Roy 2013, section 4.2).

The examples train a ridge classifier. It then labels the other documents, and learns again from both, each
guess counting by its margin. That carries a value from its examples to the rest of their group.
"""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.topics.kmeans import TINY, unit

RIDGE = 1.0
ROUNDS = 2  # of learning from the guesses
MOST_GUESSED_WEIGHT = 300  # all guesses together count as much as the examples, but as no more than so many
FOLDS, MANY_EXAMPLES = 10, 2000  # with so many, half the folds do
UNFAMILIAR_SHARE, LEAST_TRUST = 0.15, 0.1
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
class Categoriser:
    """A classifier, and what cross-validation tells of it."""

    classifier: Classifier
    typicals: Array  # (values, dimensions): the direction of each value's examples
    accuracy: float  # the share of the examples whose best value was one of their own, when they were unseen
    sharpness: float  # at which the softmax of those scores gives their own values the highest likelihood
    ceiling: float  # of confidence, by Laplace's rule: so many examples, all right, would show no more
    familiar: float  # the cosine with its best value's direction that most unseen examples reached

    @staticmethod
    def learn(examples: Array, marks: Array, others: Array) -> Categoriser:
        scores, cosines = np.zeros((2, *marks.shape), np.float32)
        folds = stratified_folds(marks.argmax(axis=1), FOLDS if len(marks) < MANY_EXAMPLES else FOLDS // 2)
        for fold in np.unique(folds):
            out, kept = folds == fold, folds != fold
            scores[out] = Classifier.learn(examples[kept], marks[kept], others).scores(examples[out])
            cosines[out] = unit(examples[out]) @ _typicals(examples[kept], marks[kept]).T
        best = np.arange(len(marks)), scores.argmax(axis=1)
        return Categoriser(
            Classifier.learn(examples, marks, others),
            _typicals(examples, marks),
            float(marks[best].mean()),
            max(SHARPNESSES.tolist(), key=lambda sharpness: _likelihood(softmax(sharpness * scores), marks)),
            1 - 1 / (len(marks) + 2),
            max(float(np.quantile(cosines[best], UNFAMILIAR_SHARE)), TINY),
        )

    def suggest(self, points: Array) -> tuple[Array, Array]:
        """Each point's best value, and the chance that it is right.

        A point that is unlike that value's examples gets less, since it may have none of the values.
        """
        scores = self.classifier.scores(points)
        values = scores.argmax(axis=1)
        cosines = (unit(points) * self.typicals[values]).sum(axis=1)
        return values, np.minimum(softmax(self.sharpness * scores).max(axis=1), self.ceiling) * (
            cosines / self.familiar
        ).clip(LEAST_TRUST, 1)


def _typicals(examples: Array, marks: Array) -> Array:
    return unit(marks.T.astype(np.float32) @ examples)


def _likelihood(chances: Array, marks: Array) -> float:
    doubt = 1 / (len(marks) + 2)  # Laplace's rule: a few examples, all right, are no certainty
    right = (chances * marks).sum(axis=1).clip(TINY, 1 - TINY)
    return float(((1 - doubt) * np.log(right) + doubt * np.log1p(-right)).sum())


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
