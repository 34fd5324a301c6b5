"""The transform of Roy 2013 (equations 38 and 39): a word has the sense of the contexts that hold the rest.

The collection's own passages stand in for the thesis's disambiguation pages. Those that hold the most of
the query are its contexts, and only what they hold can expand it.
"""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.retrieval.profiles import Profiles

CONTEXTS = 16
SCORE_POWER, OVERLAP_POWER = 4, 4  # how steeply trust falls with a passage's score and its share of the query
LEAST_PRESENCE = 0.12


def presence_in_contexts(snapshot: Snapshot, terms: Terms, documents: Array, idf: Array) -> Array:
    """By keyword: the weighted share of the query's contexts, in these ascending documents, that hold it."""
    passages = Occurrences.find(snapshot, terms, documents).passages(terms.weights)
    trust = passages.scores**SCORE_POWER * passages.overlaps**OVERLAP_POWER
    best = np.sort(np.argsort(-trust, kind="stable")[:CONTEXTS])
    profiles = Profiles.read(snapshot, documents[passages.documents[best]], passages.numbers[best], idf)
    shares = profiles.presence(trust[best] / trust[best].sum())
    presence = np.zeros(len(idf), np.float32)
    presence[profiles.keywords] = shares * (shares >= LEAST_PRESENCE)
    return presence


def without_other_senses(presence: Array, concepts: Array, knowledge: KnowledgeBase) -> Array:
    """Drop each neighbour of a query's concept that the rest of the query makes less likely, not more.

    "Planet" is in some passages on mercury poisoning, but in far more of all those on mercury.
    """
    if len(concepts) < 2:
        return presence
    semnet = knowledge.semnet
    edges = spans(semnet.neighbours.starts[concepts], semnet.neighbours.starts[concepts + 1]).values
    edges = edges[semnet.neighbours.values[edges] < len(presence)]
    neighbours, kept = semnet.neighbours.values[edges], presence.copy()
    kept[neighbours[presence[neighbours] < semnet.likelihoods[edges]]] = 0
    kept[concepts[concepts < len(presence)]] = presence[concepts[concepts < len(presence)]]
    return kept
