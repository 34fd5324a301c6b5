"""Ranks the documents that a reading of the query allows, in one of three ways."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import STOP_MARK
from semplex.search.operators.reading import Reading
from semplex.search.ranking.evidence import Evidence
from semplex.search.ranking.fusion import fuse
from semplex.search.ranking.weights import Weights
from semplex.search.retrieval.bm25 import Bm25


class Ranked(Struct, frozen=True):  # every query makes one, and a dataclass is slow to construct
    """Documents in order, with their scores."""

    documents: Array
    scores: Array
    signals: tuple[str, ...]
    contributions: Array | None = None  # (documents, signals), where there are several

    def take(self, places: Array | slice) -> Ranked:
        contributions = None if self.contributions is None else self.contributions[places]
        return Ranked(self.documents[places], self.scores[places], self.signals, contributions)

    def shares(self) -> list[dict[str, float]]:
        """By document: each signal's share of the score."""
        if self.contributions is None:
            (signal,) = self.signals
            return [{signal: 1.0} for _ in range(len(self.documents))]
        rows = (self.contributions / self.scores[:, None]).tolist()
        return [dict(zip(self.signals, row, strict=True)) for row in rows]


def gather_evidence(
    reading: Reading, bm25: Bm25, weights: Weights, without: Collection[str]
) -> Evidence | None:
    """None where keywords are all there is to go by, or neither they nor their meaning find anything."""
    snapshot, terms = bm25.snapshot, reading.terms.names
    if not (snapshot.knowledge or "vectors" in snapshot.stages):
        return None
    if all(term[0] == STOP_MARK for term in terms):
        return None
    evidence = Evidence(reading, bm25, {name: weight for name, weight in weights.items() if weight}, without)
    return evidence if len(evidence.first_ranking.documents) else None


def rank(reading: Reading, bm25: Bm25, evidence: Evidence | None, k: int) -> Ranked:
    """The best `k`: by all signals, by BM25, or for filters alone in the order of indexing."""
    if evidence:
        fused = fuse(evidence, k)
        return Ranked(fused.documents, fused.contributions.sum(axis=1), fused.signals, fused.contributions)
    if reading.is_listing:
        documents = np.flatnonzero(reading.allowed)[:k].astype(np.int32)
        return Ranked(documents, np.ones(len(documents)), ("filter",))
    documents, scores = bm25.top(reading.terms, k, reading.allowed)
    return Ranked(documents, scores, ("bm25",))
