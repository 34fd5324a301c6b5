"""How one query matches text: which documents are hits, and which passages and words show why."""

from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.search.operators.reading import Reading
from semplex.search.ranking.evidence import Evidence, scaled
from semplex.search.ranking.expansion import Expansion
from semplex.search.retrieval.bm25 import Bm25, Terms
from semplex.search.retrieval.occurrences import Occurrences

MEANING_WEIGHT = 3.0  # in choosing a passage: a cosine that is a third higher outweighs all its words
EXPANSION_MARK_WEIGHT = 0.2  # in choosing a passage and a snippet, beside a typed word


class Matching:
    """How one query matches text. Its hits share it, so their passages are found in one pass."""

    def __init__(self, bm25: Bm25, reading: Reading, evidence: Evidence | None, documents: Array) -> None:
        self.bm25, self.reading, self.evidence, self.documents = bm25, reading, evidence, documents
        self.terms = evidence.terms if evidence else reading.terms

    @cached_property
    def all_hits(self) -> Array:
        """Marks the hits of all pages."""
        if self.reading.is_listing:
            return self.reading.allowed
        marks = self.bm25.matches(self.terms) & self.reading.allowed
        if self.evidence:
            marks[self.evidence.candidates] = marks[self.evidence.synonyms.documents] = True
        return np.asarray(marks)

    @property
    def expansions(self) -> list[Expansion]:
        return self.evidence.synonyms.expansions + self.evidence.expansions if self.evidence else []

    @cached_property
    def marked_terms(self) -> Terms:
        if not self.evidence:
            return self.terms
        added = {term: EXPANSION_MARK_WEIGHT * one.weight for one in self.expansions for term in one.terms}
        return self.bm25.look_up(added | dict.fromkeys(self.terms.names, 1.0))

    @cached_property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.marked_terms.names, self.marked_terms.weights.tolist(), strict=True))

    @cached_property
    def best_passages(self) -> dict[int, int]:
        documents = np.sort(self.documents)
        occurrences = Occurrences.find(self.bm25.snapshot, self.marked_terms, documents)
        if not (vectors := self.evidence and self.evidence.vectors):
            numbers, _ = occurrences.best_passages(self.marked_terms.weights)
            return dict(zip(documents.tolist(), numbers.tolist(), strict=True))
        passages, best = occurrences.passages(self.marked_terms.weights), {}
        cuts = np.searchsorted(passages.documents, np.arange(len(documents) + 1)).tolist()
        for document, own in zip(documents.tolist(), map(slice, cuts, cuts[1:], strict=False), strict=True):
            scores = MEANING_WEIGHT * vectors.passage_similarities(document)
            scores[passages.numbers[own]] += scaled(passages.scores[own])
            best[document] = int(scores.argmax())
        return best
