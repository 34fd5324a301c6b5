"""Everything that the signals of one query draw on, each piece computed when it is first needed."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.text.analyser import words
from semplex.search.operators.reading import Reading
from semplex.search.ranking.exact import has_title, held_by_titles, identifier_holders
from semplex.search.ranking.expansion import Expansion, expand, subnet_concepts
from semplex.search.ranking.profiles import Profiles
from semplex.search.ranking.senses import presence_in_contexts, without_other_senses
from semplex.search.ranking.synonyms import Synonyms
from semplex.search.ranking.weighting import weigh_terms
from semplex.search.retrieval.bm25 import Bm25, Ranking
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.retrieval.vectors import LEAST_UNSUPPORTED, VectorMatch, is_intelligible, model_of
from semplex.search.subnet import Node, parse_subnet

# Candidates from each source. They do not depend on k, so pages of results fit together.
DEPTH, VECTOR_DEPTH, RELATED_DEPTH = 100, 70, 30
RELATED_SHARE = 0.25  # of the best score for the added concepts, that makes a document a candidate
VECTOR_SHARE = 0.9  # beside the keyword score, in the first ranking
LEADERS = 10  # the top of the first ranking, whose concepts and links are followed
TRUST_SHARPNESS = 8.0  # a leader with nine tenths of the best score is trusted about half as much
CONTEXT_DOCUMENTS = 30
FEEDBACK_CONCEPTS = 20
SHORTEST_TITLE = 2  # words. One word names a subject, not a document
BOUND_REQUEST_WEIGHT = 0.01  # where operators bind, a request word may be all that an allowed document has


class Evidence:
    """A signal that `weights` leaves out brings in no candidates. `without` names unwanted expansions."""

    def __init__(
        self, reading: Reading, bm25: Bm25, weights: Mapping[str, float], without: Collection[str]
    ) -> None:
        self.bm25, self.weights, self.allowed = bm25, weights, reading.allowed
        self.snapshot, self.knowledge = bm25.snapshot, bm25.snapshot.knowledge
        self._text, self._without = reading.text, without
        self.subnet: list[Node] = parse_subnet(reading.text, self.snapshot.analyser, self.knowledge)
        self.terms = reading.terms
        if "subnet" in weights:
            request_weight = 0 if self.allowed is self.snapshot.live else BOUND_REQUEST_WEIGHT
            self.terms = weigh_terms(reading.text, reading.terms, self.subnet, bm25, request_weight)
        self.keyword_hits = bm25.top(self.terms, DEPTH, self.allowed)
        labelled = reading.text if "synonym" in weights else ""
        self.synonyms = Synonyms(labelled, reading.terms, bm25, self.allowed, without)
        self._typed = words(reading.text)
        self._holders = identifier_holders(self._typed, self.terms, bm25)

    @cached_property
    def vectors(self) -> VectorMatch | None:
        model = model_of(self.snapshot) if "vector" in self.weights else None
        if model and (self.terms.weights.any() or is_intelligible(self._text, model)):
            return VectorMatch.scan(self.snapshot, model, self._text)
        return None

    @cached_property
    def first_ranking(self) -> Ranking:
        """The hits of the typed words and of their vector, best first. The best score is 1."""
        documents, scores = self.keyword_hits
        if self.vectors:
            least = self.vectors.least_similarity if len(documents) else LEAST_UNSUPPORTED
            documents = np.union1d(documents, self.vectors.top(VECTOR_DEPTH, self.allowed, least).documents)
            scores = self._first_scores(documents, self.bm25.scores(self.terms, documents))
            order = np.argsort(-scores, kind="stable")
            documents, scores = documents[order], scores[order]
        if not len(documents):
            documents = self.synonyms.top(DEPTH)
            scores = self.synonyms.scores(documents)
        return Ranking(documents, scaled(scores))

    @cached_property
    def leaders(self) -> Ranking:
        """The top hits by ascending number, with the trust in each, which adds up to 1."""
        documents, scores = (array[:LEADERS] for array in self.first_ranking)
        order = np.argsort(documents)
        trust = np.exp(TRUST_SHARPNESS * scores[order])
        return Ranking(documents[order], trust / trust.sum())

    @cached_property
    def expansions(self) -> list[Expansion]:
        if not self.knowledge or "expansion" not in self.weights:
            return []
        documents = np.sort(self.first_ranking.documents[:CONTEXT_DOCUMENTS])
        sources, ties = subnet_concepts(self.subnet)
        presence = presence_in_contexts(self.snapshot, self.terms, documents, self.knowledge.idf)
        presence = without_other_senses(presence, sources, self.knowledge)
        found = expand(sources, ties, self.terms.names, self.knowledge, presence)
        unwanted = {*self._without, *(synonym.concept for synonym in self.synonyms.expansions)}
        return [expansion for expansion in found if expansion.concept not in unwanted]

    @cached_property
    def candidates(self) -> Array:
        """The documents that the signals score, ascending."""
        added = {term: one.weight / len(one.terms) for one in reversed(self.expansions) for term in one.terms}
        found = [self.first_ranking.documents, self.synonyms.top(RELATED_DEPTH)]
        if len(self.synonyms.typed_documents) <= DEPTH:
            found.append(self.synonyms.typed_documents)
        if self._holders is not None:
            found.append(self.bm25.top(self.terms, DEPTH, self.allowed & self._holders).documents)
        for terms in filter(None, (added, self._feedback_terms())):
            documents, scores = self.bm25.top(self.bm25.look_up(terms), RELATED_DEPTH, self.allowed)
            found.append(documents[scores >= RELATED_SHARE * scores.max(initial=0)])
        return np.unique(np.concatenate(found))

    @cached_property
    def impacts(self) -> Array:
        """(candidates, terms)"""
        return self.bm25.impacts(self.terms, self.candidates)

    @cached_property
    def shares(self) -> Array:
        """By term: its share of the query's weight."""
        return np.asarray(self.terms.weights / (self.terms.weights.sum() or 1))

    @cached_property
    def first_scores(self) -> Array:
        """By candidate: its score in the first ranking."""
        return scaled(self._first_scores(self.candidates, self.impacts @ self.terms.weights))

    @cached_property
    def trust(self) -> Array:
        """By candidate: 0, unless it is a leader."""
        trust = np.zeros(len(self.candidates), np.float32)
        trust[np.searchsorted(self.candidates, self.leaders.documents)] = self.leaders.scores
        return trust

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences.find(self.snapshot, self.terms, self.candidates)

    @cached_property
    def in_titles(self) -> Array:
        """(candidates, terms)"""
        return held_by_titles(self.occurrences, self.impacts.shape)

    @cached_property
    def named(self) -> Array:
        """Marks the candidates that hold the query's sole identifier, or have the query as their title."""
        if self._holders is not None:
            return np.asarray(self._holders[self.candidates])
        named = np.zeros(len(self.candidates), bool)
        if "title" in self.weights and self.terms.names and len(self._typed) >= SHORTEST_TITLE:
            for place in np.flatnonzero(self.in_titles.all(axis=1)).tolist():
                named[place] = has_title(int(self.candidates[place]), self._typed, self.bm25)
        return named

    @cached_property
    def best_passages(self) -> tuple[Array, Array]:
        return self.occurrences.best_passages(self.terms.weights)

    @cached_property
    def concept_similarities(self) -> Array:
        """(candidates, candidates), between their best passages."""
        assert self.knowledge
        return Profiles.read(
            self.snapshot, self.candidates, self.best_passages[0], self.knowledge.idf
        ).similarities()

    @cached_property
    def vector_closeness(self) -> tuple[Array, Array]:
        """By candidate: its mean similarity to all candidates, and to the leaders."""
        assert self.vectors
        everyone = np.full(len(self.candidates), 1 / len(self.candidates))
        to_all, to_leaders = self.vectors.closeness(self.candidates, np.stack([everyone, self.trust]))
        return to_all, to_leaders

    @cached_property
    def linked(self) -> Ragged | None:
        """By candidate: the documents at the other end of its links, in or out. None without any links."""
        graph = self.snapshot.links
        if graph is None or not len(graph.cited.values):
            return None
        both = Ragged.join([graph.cited.take(self.candidates), graph.citing.take(self.candidates)])
        pairs = both.take(np.arange(len(both)).reshape(2, -1).T.ravel())
        return Ragged(pairs.values, pairs.starts[::2])

    def _first_scores(self, documents: Array, keyword_scores: Array) -> Array:
        if not self.vectors:
            return keyword_scores
        similarities = self.vectors.similarities[documents]
        floor = np.percentile(similarities, 15) if len(documents) > DEPTH // 2 else 0
        return np.asarray(scaled(keyword_scores) + VECTOR_SHARE * scaled(np.maximum(similarities - floor, 0)))

    def _feedback_terms(self) -> dict[str, float]:
        """The concepts that say most about the leaders (Rocchio 1971)."""
        if not self.knowledge or "feedback" not in self.weights:
            return {}
        if self.synonyms.expansions and not len(self.keyword_hits.documents):
            return {}  # two steps away from what was typed
        documents, trust = self.leaders
        passages, _ = Occurrences.find(self.snapshot, self.terms, documents).best_passages(self.terms.weights)
        profiles = Profiles.read(self.snapshot, documents, passages, self.knowledge.idf)
        centroid = profiles.centroid(trust)
        best = np.argsort(-centroid, kind="stable")[:FEEDBACK_CONCEPTS]
        names = map(self.knowledge.concepts.__getitem__, profiles.keywords[best].tolist())
        return dict(zip(names, centroid[best].tolist(), strict=True))


def scaled(values: Array) -> Array:
    """So that the highest is 1."""
    return np.asarray(values / (values.max(initial=0) or 1))
