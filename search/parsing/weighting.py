"""What the subnet says about a query's terms: how much each matters, and which belong together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import words
from semplex.search.retrieval.bm25 import Terms
from semplex.search.searcher import Searcher
from semplex.search.subnet import Node

ROLE_WEIGHTS = {"topic": 1.0, "action": 1.0, "frame": 0.5}  # the tagger takes too many nouns for verbs
STRATUM_WEIGHTS = {"unit": 1.0, "class": 1.0, "system": 0.95}  # idf has done most of this already
BURSTINESS_POWER = 0.8
REVERSED, ALONG_EDGE = 0.5, 0.7  # what two terms count the other way round, and in neighbouring nodes


def weigh_terms(
    text: str, terms: Terms, nodes: Sequence[Node], searcher: Searcher, request_weight: float
) -> Terms:
    """Weigh by role and stratum, and by burstiness: a word that documents repeat names a subject.

    Words outside the nodes only voice the request, unless the index has none of the others.
    """
    analyser = searcher.analyser
    factors = {analyser.terms(word)[0]: request_weight for word in words(text)}
    for node in nodes:
        factor = ROLE_WEIGHTS[node.role] * STRATUM_WEIGHTS[node.stratum]
        factors |= {term: max(factor, factors.get(term, 0)) for term in node.terms}
    shares = np.array([factors.get(name, 1.0) for name in terms.names])
    shares = shares if (terms.weights * shares).any() else np.ones_like(shares)
    weights = terms.weights * shares * searcher.bm25.burstiness(terms) ** BURSTINESS_POWER
    return terms._replace(weights=weights, given=terms.given * shares).take(np.flatnonzero(weights))


def ties(terms: Terms, nodes: Sequence[Node]) -> Array:
    """(terms, terms): what it is worth to find one just before the other. Neighbours in the tree count."""
    return np.asarray(neighbours(terms, nodes) * np.minimum.outer(terms.weights, terms.weights))


def neighbours(terms: Terms, nodes: Sequence[Node]) -> Array:
    """(terms, terms): 1 where one follows the other within a node, and less for other neighbours."""
    places = {name: place for place, name in enumerate(terms.names)}
    columns = [[places[term] for term in node.terms if term in places] for node in nodes]
    strengths = np.zeros((len(places), len(places)))
    for node, own in zip(nodes, columns, strict=True):
        if own and node.parent is not None and (above := columns[node.parent]):
            strengths[own[-1], above[-1]] = strengths[above[-1], own[-1]] = ALONG_EDGE
        for one, other in pairwise(own):
            strengths[other, one] = max(strengths[other, one], REVERSED)
            strengths[one, other] = 1
    np.fill_diagonal(strengths, 0)
    return strengths
