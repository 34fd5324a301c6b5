"""The ranking signals. Each gives every candidate a value from 0 to about 1."""

from collections.abc import Callable

import numpy as np

from semplex.knowledge.kernel import Array
from semplex.search.evidence import Evidence
from semplex.search.faces import edge_weights

BURSTINESS_POWER = 0.7
CLUSTER_POWER, CLUSTER_DOUBT = 4, 0.002
SEEDED_SMALL_CHANGE = 1e-3


def bm25(evidence: Evidence) -> Array:
    """The typed words, in the whole document."""
    return evidence.keyword_scores


def topic(evidence: Evidence) -> Array:
    """The typed words, with more weight on those that documents repeat: they name subjects."""
    weights = evidence.terms.weights * evidence.bm25.burstiness(evidence.terms) ** BURSTINESS_POWER
    return _scaled(evidence.impacts @ weights)


def passage(evidence: Evidence) -> Array:
    """The typed words, in the best passage."""
    return _scaled(evidence.best_passages[1])


def simplex(evidence: Evidence) -> Array:
    """Faces of maximal simplexes that the query and a passage share, the closer together the better."""
    return _relative(
        evidence, evidence.occurrences.nearness(edge_weights(evidence.knowledge, evidence.terms))
    )


def expansion(evidence: Evidence) -> Array:
    """The concepts that semNet adds to the query."""
    return _relative(evidence, evidence.bm25.scores(evidence.expansion_terms, evidence.candidates))


def feedback(evidence: Evidence) -> Array:
    """Sharing concepts with the top hits."""
    leaders, trust = evidence.leaders
    return _scaled(evidence.similarities[:, np.searchsorted(evidence.candidates, leaders)] @ trust)


def cluster(evidence: Evidence) -> Array:
    """The keyword scores of the most similar other candidates: relevant documents resemble each other."""
    closeness = evidence.similarities**CLUSTER_POWER
    np.fill_diagonal(closeness, 0)
    return np.asarray(closeness @ evidence.keyword_scores / (closeness.sum(axis=1) + CLUSTER_DOUBT))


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
    signal.__name__: signal for signal in (bm25, topic, passage, simplex, expansion, feedback, cluster, erank)
}
