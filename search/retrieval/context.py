"""What the rest of a query says about the meaning of one of its words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.search.expansion.senses import presence_in_contexts
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.labels import Label
from semplex.search.searcher import Searcher
from semplex.search.subnet import Node

WITNESSES = 8  # documents that tell an acronym from a word
CONTEXT_DOCUMENTS = 30


class Context:
    def __init__(self, searcher: Searcher, terms: Terms, subnet: list[Node]) -> None:
        self._searcher, self._terms = searcher, terms
        self.sought = {term for node in subnet for term in node.terms}  # the others voice the request

    def witnesses(self, label: Label, documents: Array) -> Array:
        """The best matches among these documents that have another word of the query."""
        impacts = self._searcher.bm25.impacts(self._terms, documents)
        is_other = [name not in label.terms for name in self._terms.names]
        places = np.flatnonzero(impacts[:, is_other].any(axis=1))
        best = np.argsort(-impacts[places] @ self._terms.weights, kind="stable")[:WITNESSES]
        return np.asarray(documents[places[best]])

    def is_one_of_several(self, terms: Sequence[str]) -> bool:
        """Whether documents have these terms, and others of the query too."""
        return set(terms) & self.sought < set(self._terms.names)

    def held(self, label: Label, documents: Array) -> Array:
        """By document: the share that it has of the rest of the query, or 1 if there is no rest."""
        weights = self._terms.weights * [name not in label.terms for name in self._terms.names]
        if not weights.any():
            return np.ones(len(documents))
        return np.asarray((self._searcher.bm25.impacts(self._terms, documents) > 0) @ weights / weights.sum())

    @cached_property
    def company(self) -> dict[str, float]:
        """By term: the share of the passages that match the query best which have it. Filters have no say."""
        snapshot, knowledge = self._searcher.snapshot, self._searcher.knowledge
        documents = np.sort(self._searcher.bm25.top(self._terms, CONTEXT_DOCUMENTS, snapshot.live).documents)
        if not knowledge or not len(documents):
            return {}
        presence = presence_in_contexts(snapshot, self._terms, documents, knowledge.idf)
        keywords = np.flatnonzero(presence)
        keywords = keywords[np.argsort(presence[keywords], kind="stable")]  # a term's commonest sense counts
        return dict(zip(knowledge.keyword_terms(keywords), presence[keywords].tolist(), strict=True))
