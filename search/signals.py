"""The ranking signals. Each gives every candidate a value from 0 to about 1."""

from collections.abc import Callable

import numpy as np

from semplex.knowledge.kernel import Array
from semplex.search.evidence import Evidence
from semplex.search.faces import edge_weights

SEEDED_SMALL_CHANGE = 1e-3


def bm25(evidence: Evidence) -> Array:
    """The typed words, in the whole document."""
    return _relative(evidence, evidence.bm25.scores(evidence.terms, evidence.candidates))


def passage(evidence: Evidence) -> Array:
    """The typed words, in the best passage."""
    return _scaled(evidence.occurrences.best_passages(evidence.terms.weights)[1])


def simplex(evidence: Evidence) -> Array:
    """Faces of maximal simplexes that the query and a passage share, the closer together the better."""
    return _relative(
        evidence, evidence.occurrences.nearness(edge_weights(evidence.knowledge, evidence.terms))
    )


def expansion(evidence: Evidence) -> Array:
    """The concepts that semNet adds to the query."""
    return _relative(evidence, evidence.bm25.scores(evidence.expansion_terms, evidence.candidates))


def feedback(evidence: Evidence) -> Array:
    """The concepts of the top hits."""
    return _scaled(evidence.bm25.scores(evidence.feedback_terms, evidence.candidates))


def erank(evidence: Evidence) -> Array:
    """Endorsement: the cash that reaches a document from the top hits, and from the whole collection."""
    graph, (leaders, trust) = evidence.snapshot.links, evidence.leaders
    if graph is None or not len(graph.cited.values):
        return np.zeros(len(evidence.candidates))
    seeded = graph.flow(leaders, trust, SEEDED_SMALL_CHANGE)
    seeded[leaders] -= trust
    prior = 1 - 1 / graph.erank[evidence.candidates]
    return np.asarray(0.9 * np.sqrt(np.maximum(seeded[evidence.candidates], 0)) + 0.1 * prior)


def _scaled(values: Array) -> Array:
    return np.asarray(values / (values.max(initial=0) or 1))


def _relative(evidence: Evidence, values: Array) -> Array:
    """In units of the best keyword score, so that weak evidence stays weak."""
    return np.asarray(values / evidence.keyword_hits.scores[0])


SIGNALS: dict[str, Callable[[Evidence], Array]] = {
    signal.__name__: signal for signal in (bm25, passage, simplex, expansion, feedback, erank)
}
