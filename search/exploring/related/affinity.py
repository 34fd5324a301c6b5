"""How strongly each candidate is tied to each given document, and so to the set."""

from dataclasses import dataclass

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.search.exploring.links import NO_KNOWLEDGE
from semplex.search.exploring.related.concepts import Subject, pooled
from semplex.search.exploring.related.links import LinkTies
from semplex.search.exploring.related.vectors import Space
from semplex.search.operators.citations import graph_of
from semplex.search.searcher import Searcher

CANDIDATES = 1000  # from each of links, concepts and vectors. It does not follow k, so that no order does
# Chosen on the first half of the reading lists of benchmarks/related.py.
CONCEPTS = 0.6
VECTORS = 0.15  # not fitted: it gives them about the spread of the concepts
POWER = 0.5  # of the mean over the given documents. Below 1, ties to several beat one as strong as their sum


@dataclass(frozen=True)
class Affinities:
    candidates: Array  # ascending
    links: list[LinkTies]  # by given document, beside the candidates
    subjects: list[Subject]  # by given document; none without the knowledge stage
    nearness: Array  # (given, candidates): by vectors, from 0 to 1, or NaN
    strengths: Array  # (given, candidates): by all three, from 0 to 1

    @staticmethod
    def measure(searcher: Searcher, given: Array) -> Affinities:
        snapshot, knowledge = searcher.snapshot, searcher.knowledge
        graph, space = snapshot.links or graph_of(snapshot), Space(snapshot, given)
        if not (knowledge or space.is_usable or len(graph.endorsements)):
            raise SemplexError(NO_KNOWLEDGE)
        subjects = [Subject.of(searcher, knowledge, one) for one in given.tolist()] if knowledge else []
        allowed, linked = snapshot.live.copy(), np.zeros(len(snapshot.live))
        allowed[given] = False
        for one in given.tolist():  # not kept, since around a hub they are most of the collection
            ties = LinkTies.around(graph, one)
            linked[ties.documents] += ties.strengths
        reached = np.flatnonzero(linked * allowed)
        found = [
            reached[np.argsort(-linked[reached], kind="stable")[:CANDIDATES]],
            searcher.bm25.top(pooled(searcher, subjects), CANDIDATES, allowed).documents,
            space.nearest(CANDIDATES) if space.is_usable else reached[:0],
        ]
        candidates = np.unique(np.concatenate(found)).astype(np.int32)

        links = [LinkTies.around(graph, one).at(candidates) for one in given.tolist()]
        shared = np.zeros((len(given), len(candidates)))
        for row, subject in enumerate(subjects):
            shared[row] = searcher.bm25.scores(subject.terms, candidates)
        nearness = space.nearness(candidates) if space.is_usable else np.full(shared.shape, np.nan)
        total = np.array([ties.strengths for ties in links]) + CONCEPTS * shared
        total += VECTORS * np.array(list(map(_filled, nearness, shared, strict=True)))
        return Affinities(candidates, links, subjects, nearness, np.tanh(total))

    def scores(self) -> Array:
        """By candidate: the power mean of its strengths."""
        return np.asarray((self.strengths**POWER).mean(axis=0) ** (1 / POWER))


def _filled(nearness: Array, shared: Array) -> Array:
    """A document without a vector is neither favoured nor held back.

    It gets the nearness that has the same rank among those with vectors as its concepts have among theirs.
    """
    is_known = ~np.isnan(nearness)
    if not is_known.any():
        return np.zeros(len(nearness))
    guesses = np.interp(shared, np.sort(shared[is_known]), np.sort(nearness[is_known]))
    return np.where(is_known, nearness, guesses * (shared > 0))
