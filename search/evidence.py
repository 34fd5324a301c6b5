"""Everything that the signals of one query draw on, each piece computed when it is first needed."""

from functools import cached_property

import numpy as np

from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.kernel import Array
from semplex.search.bm25 import Bm25, Ranking, Terms
from semplex.search.expansion import Expansion, expand, subnet_concepts
from semplex.search.occurrences import Occurrences
from semplex.search.profiles import Profiles
from semplex.search.senses import presence_in_contexts, without_other_senses
from semplex.search.subnet import Node, parse_subnet

DEPTH = 100  # candidates from each source; it does not depend on k, so pages of results fit together
LEADERS = 10  # the top hits whose concepts and links are followed
TRUST_SHARPNESS = 8.0  # a hit with nine tenths of the best score is trusted about half as much
CONTEXT_DOCUMENTS = 30
FEEDBACK_CONCEPTS = 20


class Evidence:
    def __init__(self, text: str, terms: Terms, bm25: Bm25, knowledge: KnowledgeBase, allowed: Array) -> None:
        self.terms, self.bm25, self.knowledge, self.allowed = terms, bm25, knowledge, allowed
        self.snapshot = bm25.snapshot
        self.subnet: list[Node] = parse_subnet(text, self.snapshot.analyser, knowledge)
        self.keyword_hits = bm25.top(terms, DEPTH, allowed)

    @cached_property
    def leaders(self) -> Ranking:
        """The top hits by ascending number, with the trust in each, which adds up to 1."""
        documents, scores = (array[:LEADERS] for array in self.keyword_hits)
        order = np.argsort(documents)
        trust = np.exp(TRUST_SHARPNESS * scores[order] / scores.max(initial=0))
        return Ranking(documents[order], trust / trust.sum())

    @cached_property
    def leader_profiles(self) -> Profiles:
        documents = self.leaders.documents
        passages, _ = Occurrences.find(self.snapshot, self.terms, documents).best_passages(self.terms.weights)
        return Profiles.read(self.snapshot, documents, passages, self.knowledge.idf)

    @cached_property
    def feedback_terms(self) -> Terms:
        """The concepts that say most about the top hits (Rocchio 1971)."""
        centroid = self.leader_profiles.centroid(self.leaders.scores)
        best = np.argsort(-centroid, kind="stable")[:FEEDBACK_CONCEPTS]
        names = map(self.knowledge.concepts.__getitem__, self.leader_profiles.keywords[best].tolist())
        return self.bm25.look_up(dict(zip(names, centroid[best].tolist(), strict=True)))

    @cached_property
    def expansions(self) -> list[Expansion]:
        documents = np.sort(self.keyword_hits.documents[:CONTEXT_DOCUMENTS])
        sources, ties = subnet_concepts(self.subnet)
        presence = presence_in_contexts(self.snapshot, self.terms, documents, self.knowledge.idf)
        presence = without_other_senses(presence, sources, self.knowledge)
        return expand(sources, ties, self.terms.names, self.knowledge, presence)

    @cached_property
    def expansion_terms(self) -> Terms:
        expansions = reversed(self.expansions)
        return self.bm25.look_up(
            {term: one.weight / len(one.terms) for one in expansions for term in one.terms}
        )

    @cached_property
    def candidates(self) -> Array:
        """The documents that the signals score, ascending."""
        found = [self.keyword_hits.documents]
        for terms in (self.feedback_terms, self.expansion_terms):
            found.append(self.bm25.top(terms, DEPTH // 2, self.allowed).documents)
        return np.unique(np.concatenate(found))

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences.find(self.snapshot, self.terms, self.candidates)

    @cached_property
    def best_passages(self) -> tuple[Array, Array]:
        return self.occurrences.best_passages(self.terms.weights)

    @cached_property
    def impacts(self) -> Array:
        """(candidates, terms)"""
        return self.bm25.impacts(self.terms, self.candidates)

    @cached_property
    def keyword_scores(self) -> Array:
        """By candidate; the best is 1."""
        return np.asarray(self.impacts @ self.terms.weights / self.keyword_hits.scores[0])

    @cached_property
    def similarities(self) -> Array:
        """(candidates, candidates)"""
        return Profiles.read(
            self.snapshot, self.candidates, self.best_passages[0], self.knowledge.idf
        ).similarities()
