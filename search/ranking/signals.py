"""The ranking signals. Each gives the candidates values from 0 to about 1, or None if it has no say."""

from collections.abc import Callable

import numpy as np

from semplex.core.kernel import Array
from semplex.search.ranking.evidence import LEADERS, Evidence, scaled
from semplex.search.ranking.faces import edge_weights
from semplex.search.ranking.profiles import resemblance
from semplex.search.ranking.weighting import ties

NEARNESS_SHARE = 0.3  # beside holding the words at all
STAND_IN_SHARE = 0.85  # of an expansion's worth is for standing in for a missing word; the rest it always has
PASSAGE_SCORE_SHARE = 0.25
SAMENESS = 0.18  # the mean similarity among the leaders at which feedback counts half
HUB_DISCOUNT = 0.6  # a passage that is close to every candidate says little by being close to the query
COSINE_RANGE = 1 / 3  # about what separates the best candidate from the worst
FARTHEST = 0.01  # the vector signal of the last candidate, which may owe its place to nothing else
LINK_TRUST_POWER = 0.5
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
    """How much of the query one passage holds, by idf alone, and that passage's BM25 score."""
    passages = evidence.occurrences.passages(evidence.bm25.idf(evidence.terms))
    held = np.zeros(len(evidence.candidates))
    np.maximum.at(held, passages.documents, passages.overlaps)
    return np.asarray(held + PASSAGE_SCORE_SHARE * scaled(evidence.best_passages[1]))


def title(evidence: Evidence) -> Array:
    """How much of the query the title holds."""
    return np.asarray(evidence.in_titles @ evidence.shares)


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
    return _variety(evidence) * scaled(
        _above_least(resemblance(evidence.concept_similarities, evidence.trust))
    )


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
    if not (linked := evidence.linked):
        return None
    scores = np.zeros(len(evidence.allowed))
    scores[evidence.candidates] = evidence.first_scores**2
    return np.asarray(np.bincount(linked.rows, scores[linked.values], len(linked)) / (linked.sizes + 1))


def cocitation(evidence: Evidence) -> Array | None:
    """Being linked with the same documents as the leaders are."""
    if not (linked := evidence.linked):
        return None
    norms = np.sqrt(linked.sizes + 1)
    own = (scaled(evidence.trust) ** LINK_TRUST_POWER / norms)[linked.rows]
    others = np.maximum(np.bincount(linked.values, own)[linked.values] - own, 0)
    return np.asarray(np.sqrt(np.bincount(linked.rows, others, len(linked)) / norms / LEADERS))


def vector(evidence: Evidence) -> Array | None:
    """How close in meaning the best passage is to the query."""
    if not evidence.vectors:
        return None
    hubness, _ = evidence.vector_closeness
    closeness = evidence.vectors.similarities[evidence.candidates] - HUB_DISCOUNT * hubness
    return FARTHEST + _above_least(closeness) / COSINE_RANGE


def likeness(evidence: Evidence) -> Array | None:
    """How much closer in meaning it is to the leaders than to the other candidates."""
    if not evidence.vectors:
        return None
    to_all, to_leaders = evidence.vector_closeness
    return _variety(evidence) * _above_least(to_leaders - to_all) / COSINE_RANGE


def _variety(evidence: Evidence) -> float:
    """Near 1 if the leaders differ. Where they all say the same, resembling them tells little."""
    leaders = np.flatnonzero(evidence.trust)
    if len(leaders) < 2 or not evidence.knowledge:
        return 1.0
    among = evidence.concept_similarities[np.ix_(leaders, leaders)]
    mean = (among.sum() - among.trace()) / (len(leaders) * (len(leaders) - 1))
    return float(1 / (1 + (mean / SAMENESS) ** 2))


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
        erank,
        links,
        cocitation,
        vector,
        likeness,
    )
}
