"""The last step of a search: the passage that shows best why each hit matches, and the words to mark."""

from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from semplex.core.kernel import Array
from semplex.search.expansion.candidates import Expanded
from semplex.search.operators.literals import Literal, passage_with
from semplex.search.query import Query
from semplex.search.ranked import scaled
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.retrieval.vectors import VectorMatch
from semplex.search.searcher import Searcher

MEANING_WEIGHT = 3.0  # in choosing a passage: a cosine that is a third higher outweighs all its words
EXPANSION_MARK_WEIGHT = 0.2  # in choosing a passage and a snippet, beside a typed word


@dataclass(frozen=True)
class Highlights:
    weights: dict[str, float]  # by term to mark
    passages: dict[int, int]  # by document: the number of its best
    literals: tuple[Literal, ...] = ()  # quoted signs to mark


class LazyHighlights:
    """Puts the step off until a hit's text is wanted: evaluation, and many programs, want only ids."""

    def __init__(self, searcher: Searcher, query: Query, expanded: Expanded | None, documents: Array) -> None:
        self._arguments = searcher, query, expanded, documents
        self._chosen: Highlights | None = None

    def get(self) -> Highlights:
        self._chosen = self._chosen or choose_passages(*self._arguments)
        return self._chosen


def choose_passages(
    searcher: Searcher, query: Query, expanded: Expanded | None, documents: Array
) -> Highlights:
    """For all the documents of a page, in one pass."""
    terms, documents = _marked_terms(searcher, query, expanded), np.sort(documents)
    occurrences = Occurrences.find(searcher.snapshot, terms, documents)
    if expanded and expanded.retrieved.vectors:
        numbers = _by_words_and_meaning(occurrences, terms, expanded.retrieved.vectors, documents)
    else:
        numbers = occurrences.best_passages(terms.weights)[0].tolist()
    if literals := query.reading.literals:
        places = zip(map(searcher.snapshot.locate, documents.tolist()), numbers, strict=True)
        numbers = [passage_with(literals, segment.content, row, best) for (segment, row), best in places]
    weights = dict(zip(terms.names, terms.weights.tolist(), strict=True))
    weights = {mark: weights[name] for name, one in terms.variants.items() for mark in one.marks} | weights
    return Highlights(weights, dict(zip(documents.tolist(), numbers, strict=True)), literals)


def _marked_terms(searcher: Searcher, query: Query, expanded: Expanded | None) -> Terms:
    if not expanded:
        return query.terms
    added = {term: EXPANSION_MARK_WEIGHT * one.weight for one in expanded.additions for term in one.terms}
    terms = searcher.bm25.look_up(added | dict.fromkeys(query.terms.names, 1.0))
    return searcher.bm25.add_variants(terms, query.terms.variants) if query.terms.variants else terms


def _by_words_and_meaning(
    occurrences: Occurrences, terms: Terms, vectors: VectorMatch, documents: Array
) -> list[int]:
    passages, best = occurrences.passages(terms.weights), []
    cuts = np.searchsorted(passages.documents, np.arange(len(documents) + 1)).tolist()
    for document, own in zip(documents.tolist(), starmap(slice, pairwise(cuts)), strict=True):
        scores = MEANING_WEIGHT * vectors.passage_similarities(document)
        scores[passages.numbers[own]] += scaled(passages.scores[own])
        best.append(int(scores.argmax()))
    return best
