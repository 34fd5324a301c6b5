"""The last step of a search: the passages that answer best in each hit, and the words to mark."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.threads import on_all_cores
from semplex.search.highlight.marks import Marker
from semplex.search.highlight.snippet import Judge
from semplex.search.matching.demands import Demands
from semplex.search.meaning.match import LEAST_SIMILARITY
from semplex.search.operators.quotes import count_quotes
from semplex.search.query import Query
from semplex.search.ranking.fusion import Scored
from semplex.search.ranking.passages import PassageScores, passage_weights
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.searcher import Searcher

EXPANSION_WEIGHT = 0.2  # in choosing a passage and a snippet, beside a typed word
ANSWER_WEIGHT = 1.0  # of the reader's log-odds, beside a passage's score
QUOTE_WEIGHT = 1000.0  # a passage with quoted text comes before all without
JUDGED = 3  # in deep mode: the best passages, whose sentences the reader compares


@dataclass(frozen=True)
class Choice:
    number: int
    lag: float  # behind the best passage of its document, in log-odds


class Highlights:
    """For one page of hits. Each part waits until it is wanted: many programs want only ids."""

    def __init__(
        self, searcher: Searcher, query: Query, scored: Scored | None, documents: Array, count: int
    ) -> None:
        self._searcher, self._query, self._scored = searcher, query, scored
        self._unordered, self._count = documents, count

    @cached_property
    def marker(self) -> Marker:
        return Marker.of(self._terms, self._shares, self._searcher.analyser, self._query.reading.quotes)

    def passages(self, document: int) -> list[Choice]:
        """Best first. Apart from the best, only those that have a word of the query or its meaning."""
        firsts = self._searcher.snapshot.passage_starts
        if firsts[document + 1] - firsts[document] == 1:
            return [Choice(0, 0.0)]
        measured, scores = self._measured
        place = int(np.searchsorted(self._documents, document))
        own = slice(*measured.starts[place : place + 2].tolist())
        scores = scores[own].copy()
        is_apt = (measured.in_sentence[own] > 0) | (measured.similarities[own] >= LEAST_SIMILARITY)
        if answers := self._scored and self._scored.evidence.answers:
            is_own = answers.documents == document
            scores[answers.numbers[is_own]] += ANSWER_WEIGHT * answers.leads[is_own]
        if quotes := self._query.reading.quotes:
            counts = count_quotes(quotes, *self._searcher.snapshot.locate(document))
            scores, is_apt = scores + QUOTE_WEIGHT * counts, is_apt | (counts > 0)
        is_apt[best := scores.argmax()] = True
        numbers = np.flatnonzero(is_apt)
        numbers = numbers[np.argsort(-scores[numbers], kind="stable")[: self._count]]
        return list(map(Choice, numbers.tolist(), (scores[best] - scores[numbers]).tolist(), strict=True))

    def judge(self, document: int, number: int) -> Judge | None:
        """For the passages that deep mode liked best: the reader's scores for their sentences."""
        if not (answers := self._scored and self._scored.evidence.answers):
            return None
        best = np.argsort(-answers.scores, kind="stable")[:JUDGED]
        is_judged = ((answers.documents[best] == document) & (answers.numbers[best] == number)).any()
        return partial(on_all_cores, partial(answers.reader.score, answers.question)) if is_judged else None

    def missing(self, document: int) -> list[str]:
        demands, met = self._met
        return demands.missing(met[np.searchsorted(self._documents, document)])

    @cached_property
    def _documents(self) -> Array:
        return np.sort(self._unordered)

    @cached_property
    def _met(self) -> tuple[Demands, Array]:
        demands = Demands.of(self._searcher, self._query)
        return demands, demands.met_by(self._documents)

    @cached_property
    def _terms(self) -> Terms:
        """The typed ones first, and then those of the synonyms and expansions."""
        typed, bm25 = self._query.terms, self._searcher.bm25
        if not self._scored:
            return typed
        given = dict(zip(typed.names, typed.given.tolist(), strict=True))
        additions = self._scored.expanded.additions
        added = {term: EXPANSION_WEIGHT * one.weight for one in additions for term in one.terms}
        terms = bm25.look_up(given | added | given)
        return bm25.add_variants(terms, typed.variants) if typed.variants else terms

    @cached_property
    def _shares(self) -> Array:
        """Those of the typed terms add up to 1."""
        weights = passage_weights(self._searcher, self._terms)
        return np.asarray(weights / (weights[: len(self._query.terms.names)].sum() or weights.sum() or 1))

    @cached_property
    def _measured(self) -> tuple[PassageScores, Array]:
        searcher, documents = self._searcher, self._documents
        vectors = self._scored.expanded.retrieved.vectors if self._scored else None
        occurrences = Occurrences.find(searcher.snapshot, self._terms, documents)
        measured = PassageScores.measure(searcher, documents, occurrences, self._shares, vectors)
        return measured, measured.scores.values
