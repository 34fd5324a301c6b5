"""Fuses the signals into one score: a weighted sum, so each signal's share of it is plain."""

from dataclasses import dataclass

import numpy as np

from semplex.knowledge.kernel import Array
from semplex.search.evidence import DEPTH, Evidence
from semplex.search.signals import SIGNALS

LEAST_SCORE = 1e-9  # every candidate is a hit, and no hit scores 0


@dataclass(frozen=True)
class Fused:
    """Documents, best first."""

    documents: Array
    signals: tuple[str, ...]
    contributions: Array  # (documents, signals), adding up to the score


def measure(evidence: Evidence) -> dict[str, Array]:
    """The candidates' values for each signal that has a weight, and something to say."""
    values = {name: SIGNALS[name](evidence) for name in evidence.weights}
    return {name: column for name, column in values.items() if column is not None}


def fuse(evidence: Evidence, k: int) -> Fused:
    """The best `k`. Keyword hits beyond the candidates follow them, in the order of their keyword scores."""
    columns = {name: evidence.weights[name] * column for name, column in measure(evidence).items()}
    columns["bm25"] = np.maximum(columns.get("bm25", np.zeros(len(evidence.candidates))), LEAST_SCORE)
    names, documents, contributions = (
        tuple(columns),
        evidence.candidates,
        np.column_stack(list(columns.values())),
    )
    scores = contributions.sum(axis=1)
    best = np.lexsort((documents, -scores))[:k]
    documents, contributions = documents[best], contributions[best]
    if k > len(documents) and len(evidence.keyword_hits.documents) == DEPTH:
        deep, keyword_scores = evidence.bm25.top(evidence.terms, k, evidence.allowed)
        rest = np.flatnonzero(~np.isin(deep, documents))[: k - len(documents)]
        extra = np.zeros((len(rest), len(names)))
        extra[:, names.index("bm25")] = scores.min() * keyword_scores[rest] / keyword_scores[0]
        documents, contributions = np.append(documents, deep[rest]), np.vstack([contributions, extra])
    return Fused(documents, names, contributions)
