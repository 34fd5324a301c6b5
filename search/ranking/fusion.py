"""Fuses the signals into one score: a weighted sum, so each signal's share of it is plain."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.search.ranking.evidence import DEPTH, Evidence, scaled
from semplex.search.ranking.signals import SIGNALS

LEAST_SCORE = 1e-9  # every candidate is a hit, and no hit scores 0
MARGIN = 0.99  # keeps the scores that must be lower, such as a synonym's, strictly so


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
    """The best `k`. After the candidates come the other keyword hits, and then the other synonyms' hits."""
    columns = {name: evidence.weights[name] * column for name, column in measure(evidence).items()}
    columns["bm25"] = np.maximum(columns.get("bm25", np.zeros(len(evidence.candidates))), LEAST_SCORE)
    names, documents = tuple(columns), evidence.candidates
    contributions = np.column_stack(list(columns.values()))
    _keep_below(contributions, evidence.named, ~evidence.named)
    documents, contributions, held_back = _typed_first(evidence, documents, contributions)
    scores = contributions.sum(axis=1)
    best = np.lexsort((documents, -scores))[:k]
    documents, contributions = documents[best], contributions[best]
    if k > len(documents) and len(evidence.keyword_hits.documents) == DEPTH:
        deep, keyword_scores = evidence.bm25.top(evidence.terms, k + len(held_back), evidence.allowed)
        rest = np.flatnonzero(~np.isin(deep, np.append(documents, held_back)))[: k - len(documents)]
        extra = np.zeros((len(rest), len(names)))
        extra[:, names.index("bm25")] = scores.min() * keyword_scores[rest] / keyword_scores[0]
        documents, contributions = np.append(documents, deep[rest]), np.vstack([contributions, extra])
    if k > len(documents) and len(evidence.synonyms.documents):
        deep = evidence.synonyms.top(k)
        deep = deep[~np.isin(deep, documents)][: k - len(documents)]
        values, extra = evidence.synonyms.scores(deep), np.zeros((len(deep), len(names)))
        extra[:, names.index("synonym")] = MARGIN * contributions[-1].sum() * scaled(values)
        documents, contributions = np.append(documents, deep), np.vstack([contributions, extra])
    return Fused(documents, names, contributions)


def _typed_first(evidence: Evidence, documents: Array, contributions: Array) -> tuple[Array, Array, Array]:
    """Where the query is one label, keep the documents that only have its synonyms below all that have it.

    If some of the latter are no candidates, the former are held back for the end, and returned third.
    """
    typed = evidence.synonyms.typed_documents
    if not len(typed):
        return documents, contributions, typed
    stand_ins = np.setdiff1d(evidence.synonyms.documents, typed)
    is_typed, is_stand_in = np.isin(documents, typed), np.isin(documents, stand_ins)
    if is_typed.sum() < len(typed) and not is_stand_in.all():
        return documents[~is_stand_in], contributions[~is_stand_in], stand_ins
    _keep_below(contributions, is_typed, is_stand_in)
    return documents, contributions, typed[:0]


def _keep_below(contributions: Array, upper: Array, lower: Array) -> None:
    """Shrink every row outside `upper` alike, until those in `lower` score less than all in `upper`."""
    if upper.any():
        scores = contributions.sum(axis=1)
        contributions[~upper] *= min(1, MARGIN * scores[upper].min() / scores[lower].max(initial=LEAST_SCORE))
