"""Ranks the documents that a reading of the query allows, in one of three ways."""

import numpy as np
from msgspec import Struct

from semplex.knowledge.kernel import Array
from semplex.search.bm25 import Bm25
from semplex.search.evidence import Evidence
from semplex.search.fusion import WEIGHTS, fuse
from semplex.search.operators.reading import Reading


class Ranked(Struct, frozen=True):  # every query makes one, and a dataclass is slow to construct
    """Documents in order, with their scores."""

    documents: Array
    scores: Array
    signals: tuple[str, ...]
    contributions: Array | None = None  # (documents, signals), where there are several

    def take(self, places: Array | slice) -> "Ranked":
        contributions = None if self.contributions is None else self.contributions[places]
        return Ranked(self.documents[places], self.scores[places], self.signals, contributions)

    def shares(self) -> list[dict[str, float]]:
        """By document: each signal's share of the score."""
        if self.contributions is None:
            (signal,) = self.signals
            return [{signal: 1.0} for _ in range(len(self.documents))]
        rows = (self.contributions / self.scores[:, None]).tolist()
        return [dict(zip(self.signals, row, strict=True)) for row in rows]


def gather_evidence(reading: Reading, bm25: Bm25) -> Evidence | None:
    """None if the index has no knowledge stage, or no allowed document holds a word of the query."""
    knowledge = bm25.snapshot.knowledge
    if not knowledge or not reading.terms.weights.any():
        return None
    if reading.allowed is not bm25.snapshot.live and not len(
        bm25.top(reading.terms, 1, reading.allowed).documents
    ):
        return None
    return Evidence(reading.text, reading.terms, bm25, knowledge, reading.allowed)


def rank(reading: Reading, bm25: Bm25, evidence: Evidence | None, k: int) -> Ranked:
    """The best `k`: by all signals, by BM25, or for filters alone in the order of indexing."""
    if evidence:
        fused = fuse(evidence, WEIGHTS, k)
        return Ranked(fused.documents, fused.contributions.sum(axis=1), fused.signals, fused.contributions)
    if reading.is_listing:
        documents = np.flatnonzero(reading.allowed)[:k].astype(np.int32)
        return Ranked(documents, np.ones(len(documents)), ("filter",))
    documents, scores = bm25.top(reading.terms, k, reading.allowed)
    return Ranked(documents, scores, ("bm25",))
