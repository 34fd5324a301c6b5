"""The ranking signals. Each gives the candidates values from 0 to about 1, or None if it has nothing to say."""

from collections.abc import Callable

import numpy as np

from semplex.knowledge.kernel import Array
from semplex.search.evidence import Evidence, scaled
from semplex.search.faces import edge_weights
from semplex.search.occurrences import COLUMN, DOCUMENT, IN_TITLE, PASSAGE
from semplex.search.weighting import ties

NEARNESS_SHARE = 0.3  # beside holding the words at all
STAND_IN_SHARE = 0.85  # of an expansion's worth is for standing in for a missing word; the rest it always has
SELF_SIMILARITY = 0.3  # how far a leader counts as evidence for itself
CLUSTER_POWER, CLUSTER_DOUBT = 3, 0.0004
HUB_DISCOUNT = 0.6  # a passage that is close to every candidate says little by being close to the query
COSINE_RANGE = 1 / 3  # about what separates the best candidate from the worst
SEEDED_SMALL_CHANGE, PRIOR_SHARE = 1e-3, 0.2


def bm25(evidence: Evidence) -> Array:
    """The typed words, in the whole document."""
    return scaled(evidence.impacts @ evidence.terms.weights)


def subnet(evidence: Evidence) -> Array:
    """How much of the subnet a document holds, and how near its neighbouring words stand."""
    nearness = evidence.occurrences.nearness(ties(evidence.terms, evidence.subnet))
    return np.asarray(
        (evidence.impacts > 0) @ evidence.shares + NEARNESS_SHARE * _per_weight(evidence, nearness)
    )


def passage(evidence: Evidence) -> Array:
    """The typed words, in the best passage."""
    return scaled(evidence.best_passages[1])


def title(evidence: Evidence) -> Array:
    """How much of the query the title holds."""
    table, held = evidence.occurrences.table, np.zeros(evidence.impacts.shape)
    table = table[table[:, PASSAGE] == IN_TITLE]
    held[table[:, DOCUMENT], table[:, COLUMN]] = 1
    return np.asarray(held @ evidence.shares)


def simplex(evidence: Evidence) -> Array | None:
    """Faces of maximal simplexes that the query and a passage share, the closer together the better."""
    if not evidence.knowledge:
        return None
    return _per_weight(
        evidence, evidence.occurrences.nearness(edge_weights(evidence.knowledge, evidence.terms))
    )


def expansion(evidence: Evidence) -> Array | None:
    """Concepts from semNet that stand in for the typed words which a document lacks."""
    if not evidence.expansions:
        return None
    added = evidence.bm25.look_up({term: 1 for one in evidence.expansions for term in one.terms})
    starts = np.cumsum([0] + [len(one.terms) for one in evidence.expansions[:-1]])
    held = np.minimum.reduceat(evidence.bm25.impacts(added, evidence.candidates), starts, axis=1) > 0
    strengths = [
        [one.stands_for.get(name, 0) for name in evidence.terms.names] for one in evidence.expansions
    ]
    stood_in = 1 - np.exp(held @ np.log1p(-np.array(strengths)))
    return np.asarray(stood_in * (1 - STAND_IN_SHARE * (evidence.impacts > 0)) @ evidence.shares)


def synonym(evidence: Evidence) -> Array | None:
    """Synonyms from vocabularies and acronyms, where the typed words are missing."""
    if not evidence.synonyms.expansions:
        return None
    scores = evidence.synonyms.scores(evidence.candidates)
    return np.asarray(scores / max(evidence.terms.weights.sum(), scores.max()))


def feedback(evidence: Evidence) -> Array | None:
    """Resembling, by concepts, the same candidates as the leaders do: a latent space of this query alone."""
    if not evidence.knowledge:
        return None
    rows = evidence.concept_similarities - evidence.concept_similarities.mean(axis=0)
    rows -= rows.mean(axis=1, keepdims=True)
    np.fill_diagonal(rows, SELF_SIMILARITY * rows.diagonal())
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
    return scaled(_above_least(rows @ (evidence.trust @ rows)))


def cluster(evidence: Evidence) -> Array | None:
    """The first scores of the most similar other candidates: relevant documents resemble each other."""
    if not evidence.knowledge:
        return None
    closeness = evidence.concept_similarities**CLUSTER_POWER
    np.fill_diagonal(closeness, 0)
    return scaled(closeness @ evidence.first_scores**2 / (closeness.sum(axis=1) + CLUSTER_DOUBT))


def erank(evidence: Evidence) -> Array | None:
    """Endorsement: the cash that reaches a document from the leaders, and from the whole collection."""
    graph, (leaders, trust) = evidence.snapshot.links, evidence.leaders
    if graph is None or not len(graph.cited.values):
        return None
    seeded = graph.flow(leaders, trust, SEEDED_SMALL_CHANGE)[evidence.candidates] - evidence.trust
    prior = 1 - 1 / graph.erank[evidence.candidates]
    return np.asarray((1 - PRIOR_SHARE) * np.sqrt(np.maximum(seeded, 0)) + PRIOR_SHARE * prior)


def links(evidence: Evidence) -> Array | None:
    """The first scores of the documents that it links to, and that link to it."""
    graph = evidence.snapshot.links
    if graph is None or not len(graph.cited.values):
        return None
    candidates, count = evidence.candidates, len(evidence.candidates)
    cited = graph.cited.take(candidates)
    targets = np.searchsorted(candidates, cited.values) % count
    is_inside = candidates[targets] == cited.values
    sources, targets, scores = cited.rows[is_inside], targets[is_inside], evidence.first_scores**2
    total = np.bincount(sources, scores[targets], count) + np.bincount(targets, scores[sources], count)
    citing = graph.citing.starts[candidates + 1] - graph.citing.starts[candidates]
    return np.asarray(total / (cited.sizes + citing + 1))


def vector(evidence: Evidence) -> Array | None:
    """How close in meaning the best passage is to the query."""
    if not evidence.vectors:
        return None
    hubness = evidence.vector_similarities.mean(axis=1)
    return (
        _above_least(evidence.vectors.similarities[evidence.candidates] - HUB_DISCOUNT * hubness)
        / COSINE_RANGE
    )


def likeness(evidence: Evidence) -> Array | None:
    """How much closer in meaning it is to the leaders than to the other candidates."""
    if not evidence.vectors:
        return None
    return (
        _above_least(evidence.vector_similarities @ (evidence.trust - 1 / len(evidence.trust))) / COSINE_RANGE
    )


def _per_weight(evidence: Evidence, values: Array) -> Array:
    return np.asarray(values / (evidence.terms.weights.sum() or 1))


def _above_least(values: Array) -> Array:
    return np.asarray(values - values.min())


SIGNALS: dict[str, Callable[[Evidence], Array | None]] = {
    signal.__name__: signal
    for signal in (
        bm25,
        subnet,
        passage,
        title,
        simplex,
        expansion,
        synonym,
        feedback,
        cluster,
        erank,
        links,
        vector,
        likeness,
    )
}
