"""Lets a synonym stand in, at a discount, for the typed words that a document lacks."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import STOP_MARK
from semplex.search.expansion.paths import Expansion
from semplex.search.query import Query
from semplex.search.ranked import Ranked
from semplex.search.retrieval.context import Context
from semplex.search.retrieval.labels import Label, Typed, is_ordinary, label_holders
from semplex.search.retrieval.typed import typed_labels
from semplex.search.searcher import Searcher

MOST_LABELS = 16  # of a query
MOST_SYNONYMS = 12  # of a label, among those that documents have
DISCOUNT = 0.7
LEAST_CERTAINTY = 0.1
UNAMBIGUOUS = 0.7  # a less certain synonym counts only in documents that have another word of the query
LEAST_HELD = 0.6  # of the rest of the query, by a document in which one of WordNet's synonyms counts


class Synonyms:
    """The synonyms of one query, and the allowed documents that they match."""

    def __init__(self, query: Query, searcher: Searcher) -> None:
        self._terms, self._allowed = query.reading.terms, query.reading.allowed
        self._searcher, self._without = searcher, query.without
        self._context = Context(searcher, query.terms, query.subnet)
        self._whole: Label | None = None  # the label that is all of the query
        self.expansions: list[Expansion] = []
        self.documents = np.empty(0, np.int32)  # ascending
        self._values = np.empty(0)
        text = query.reading.text if "synonym" in query.weights else ""
        found = typed_labels(text, searcher.snapshot, self._context) if text else []
        for typed in islice({one.label.keys: one for one in found}.values(), MOST_LABELS):
            if matches := list(islice(self._matches(typed), MOST_SYNONYMS)):
                self._add(*_combined(matches, np.maximum))
        # If the query is one label with synonyms, the documents that must stay above them, ascending.
        self.typed_documents = self._typed_documents()

    def scores(self, documents: Array) -> Array:
        """On the scale of BM25. A document that has all the typed words gets nothing."""
        places = np.searchsorted(self.documents, documents)
        is_matched = np.append(self.documents, -1)[places] == documents
        return np.where(is_matched, np.append(self._values, 0)[places], 0)

    def top(self, k: int, among: Array | None = None) -> Ranked:
        ranked = Ranked(self.documents, self._values)
        ranked = ranked if among is None else ranked.take(among[self.documents])
        return ranked.take(np.argsort(-ranked.scores, kind="stable")[:k])

    @property
    def of_whole_query(self) -> Array:
        """The documents with a synonym, if the query is one label."""
        return self.documents if self._whole else self.documents[:0]

    def _typed_documents(self) -> Array:
        if not self._whole or not len(self.documents):
            return self.documents[:0]
        documents, _ = label_holders(self._whole, self._searcher.snapshot)
        return np.asarray(documents[self._allowed[documents]])

    def _add(self, documents: Array, values: Array) -> None:
        self.documents, self._values = _combined(
            [(self.documents, self._values), (documents, values)], np.add
        )

    def _matches(self, typed: Typed) -> Iterator[tuple[Array, Array]]:
        """For each synonym that adds something: the documents, and their scores."""
        bm25, snapshot, label = self._searcher.bm25, self._searcher.snapshot, typed.label
        own = bm25.look_up(dict.fromkeys(label.keywords or label.terms, 1.0))
        rest = [name for name in self._terms.names if name not in label.terms and name[0] != STOP_MARK]
        context = bm25.look_up(dict.fromkeys(rest, 1.0))
        if not rest and label.keywords:
            self._whole = label
        for synonym, certainty in typed.synonyms:
            adds_words = not set(synonym.keywords) <= set(label.terms)
            if certainty < LEAST_CERTAINTY or synonym.written in self._without or not adds_words:
                continue
            documents, counts = label_holders(synonym, snapshot)
            if not len(documents) or is_ordinary(synonym, snapshot):
                continue
            idf = bm25.idf(np.array([len(documents)])).item()
            stakes = np.where((own.frequencies > 0) & bool(label.keywords), np.minimum(own.weights, idf), idf)
            missing = (bm25.impacts(own, documents) == 0) @ stakes if label.keywords else stakes.sum()
            values = DISCOUNT * certainty * missing * counts / (counts + bm25.norms[documents])
            if synonym.is_from_wordnet:
                held = self._context.held(label, documents)
                values *= held * (held >= LEAST_HELD)
            elif certainty < UNAMBIGUOUS and context.weights.any():
                values *= bm25.scores(context, documents) > 0
            if (is_match := (values > 0) & self._allowed[documents]).any():
                new = tuple(term for term in synonym.keywords if term not in self._terms.names)
                stands_for = dict.fromkeys(label.keywords, DISCOUNT * certainty)
                path = label.written, synonym.written
                self.expansions.append(
                    Expansion(synonym.written, DISCOUNT * certainty, path, new, stands_for)
                )
                yield documents[is_match], values[is_match]


def _combined(matches: list[tuple[Array, Array]], operation: np.ufunc) -> tuple[Array, Array]:
    documents, places = np.unique(np.concatenate([found for found, _ in matches]), return_inverse=True)
    combined = np.zeros(len(documents))
    operation.at(combined, places, np.concatenate([values for _, values in matches]))
    return documents, combined
