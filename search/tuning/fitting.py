"""Fits the signals' weights to relevance judgments.

The loss is a smooth stand-in for nDCG: a softmax turns a query's scores into shares, and each relevant
candidate earns its gain times a root of its share, so all of them pull toward the top and none dominates.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from semplex.core.kernel import Array
from semplex.corpora.querysets.queryset import QuerySet
from semplex.search.engine import Engine
from semplex.search.ranking.weights import Weights

CUT_OFF = 10
ROOT = 0.35
KEPT_CANDIDATES = 100  # of each query, the best under the engine's own weights
LEAST_WEIGHT = 0.05  # a weight of 0 would also switch off the signal's candidates, which fitting cannot see
_DISCOUNTS = 1 / np.log2(np.arange(CUT_OFF) + 2)


@dataclass(frozen=True)
class Examples:
    """Judged queries, with their candidates' signals."""

    signals: tuple[str, ...]
    values: Array  # (queries, candidates, signals); 0 where a query has fewer candidates
    gains: Array  # (queries, candidates): the grade over the query's ideal DCG

    @staticmethod
    def collect(engine: Engine, queryset: QuerySet, mode: str = "full") -> Examples:
        """One row for each judged query, in the order of the judgments."""
        engine = engine.pinned()
        weights = {name: weight for name, weight in engine.weights.items() if weight}
        values = np.zeros((len(queryset.judgments), KEPT_CANDIDATES, len(weights)), np.float32)
        gains = np.zeros(values.shape[:2], np.float32)
        for row, (query, grades) in enumerate(queryset.judgments.items()):
            best = np.sort(np.maximum(list(grades.values()), 0))[::-1][:CUT_OFF]
            ideal = best @ _DISCOUNTS[: len(best)] or 1
            fused = engine.search(queryset.queries[query], 1, mode, operators=queryset.operators).candidates
            if fused is None:
                continue
            fused = fused.take(np.argsort(-fused.scores, kind="stable")[:KEPT_CANDIDATES])
            assert fused.contributions is not None
            for name, column in zip(fused.signals, fused.contributions.T, strict=True):
                if name in weights:
                    values[row, : len(fused), list(weights).index(name)] = column / weights[name]
            found = [max(grades.get(id, 0), 0) for id in engine.snapshot.identify_all(fused.documents)]
            gains[row, : len(fused)] = np.array(found) / ideal
        return Examples(tuple(weights), values, gains)

    def take(self, queries: Array) -> Examples:
        return Examples(self.signals, self.values[queries], self.gains[queries])

    def ndcg(self, weights: Weights) -> Array:
        """By query: nDCG@10 when its candidates are ranked with these weights."""
        scores = self.values @ np.array([weights.get(name, 0) for name in self.signals], np.float32)
        top = np.argsort(-scores, axis=1, kind="stable")[:, :CUT_OFF]
        return np.asarray(np.take_along_axis(self.gains, top, axis=1) @ _DISCOUNTS)


def fit_weights(sets: Sequence[Examples], prior: Mapping[str, float], pull: float) -> dict[str, float]:
    """Each set counts the same. `pull` times the squared distance from `prior` is added to the loss."""
    signals = sets[0].signals
    centre = np.array([prior.get(name, 0) for name in signals])

    def loss(weights: Array) -> tuple[float, Array]:
        losses, gradients = zip(*(_loss(examples, weights) for examples in sets), strict=True)
        offset = weights - centre
        return float(np.mean(losses) + pull * offset @ offset), np.mean(gradients, axis=0) + 2 * pull * offset

    bounds = [(LEAST_WEIGHT, None)] * len(signals)
    found = minimize(loss, np.maximum(centre, 1), jac=True, method="L-BFGS-B", bounds=bounds)
    return {name: round(weight, 2) for name, weight in zip(signals, found.x.tolist(), strict=True)}


def _loss(examples: Examples, weights: Array) -> tuple[float, Array]:
    """From -1, where the shares are the best possible, to 0; and its gradient."""
    scores = examples.values @ weights
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    gains = examples.gains.astype(np.float64)
    best = (gains ** (1 / (1 - ROOT))).sum(axis=1, keepdims=True) ** (1 - ROOT)
    earned = gains * shares**ROOT / np.maximum(best, 1e-12)
    totals = earned.sum(axis=1, keepdims=True)
    slopes = ROOT * (shares * totals - earned)
    return -float(totals.mean()), np.tensordot(slopes, examples.values, 2) / len(scores)
