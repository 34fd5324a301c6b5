"""Fuses the signals into one score: a weighted sum, so each signal's share of it is plain."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semplex.knowledge.kernel import Array
from semplex.search.evidence import DEPTH, Evidence
from semplex.search.signals import SIGNALS

WEIGHTS = {
    "bm25": 1.0,
    "topic": 1.5,
    "passage": 0.2,
    "simplex": 0.3,
    "expansion": 1.8,
    "feedback": 1.7,
    "cluster": 0.6,
    "erank": 0.3,
}


@dataclass(frozen=True)
class Fused:
    """Documents, best first."""

    documents: Array
    signals: tuple[str, ...]
    contributions: Array  # (documents, signals), adding up to the score


def fuse(evidence: Evidence, weights: Mapping[str, float], k: int) -> Fused:
    """The best `k`. Keyword hits beyond the candidates take part with their keyword score alone."""
    names = tuple(weights)
    documents = evidence.candidates
    contributions = np.column_stack([weights[name] * SIGNALS[name](evidence) for name in names])
    if k > DEPTH:
        deep, scores = evidence.bm25.top(evidence.terms, k + len(documents), evidence.allowed)
        is_extra = ~np.isin(deep, documents)
        extra = np.zeros((is_extra.sum(), len(names)))
        extra[:, names.index("bm25")] = weights["bm25"] * scores[is_extra] / scores[0]
        documents, contributions = np.append(documents, deep[is_extra]), np.vstack([contributions, extra])
    scores = contributions.sum(axis=1)
    best = np.lexsort((documents, -scores))[: min(k, np.count_nonzero(scores))]
    return Fused(documents[best], names, contributions[best])
