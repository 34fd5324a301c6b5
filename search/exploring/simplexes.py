"""The maximal simplexes that hold a concept, and those that intersect them (Lin 2012, section 3.5)."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.links import name_document
from semplex.search.exploring.reports import ConceptSimplexes, IntersectingSimplex, ShownSimplex

DOCUMENTS_SHOWN = 3  # of each simplex
MOST_WEIGHED = 2000  # simplexes; the longest come first
MOST_OVERLAP = 0.5  # the share of a simplex's other keywords that those listed before it may have


def describe_simplexes(glossary: Glossary, concept: int, central: Array, k: int) -> ConceptSimplexes:
    """At most `k` of each kind, and the count of those that hold the concept. All have a live document.

    Examples are taken first from the `central` documents, in their order.
    """
    knowledge = glossary.knowledge
    own = glossary.keywords_of(concept)
    holding = reduce(np.intersect1d, map(knowledge.holders.__getitem__, own)) if len(own) else own
    counts = glossary.snapshot.holders(holding).sizes
    shown = list(islice(_varied(glossary, holding, counts, set(own.tolist())), k))
    intersecting: list[IntersectingSimplex] = []
    taken = holding
    for place, simplex in enumerate(shown):
        vertices = knowledge.simplexes[simplex]
        for other in _closest(glossary, np.setdiff1d(vertices, own), taken):
            shared = [vertex for vertex in knowledge.simplexes[other].tolist() if vertex in vertices]
            names = list(map(glossary.name, shared))
            intersecting.append({**_describe(glossary, other, central), "simplex": place, "shared": names})
            taken = np.append(taken, other)
    return {
        "simplex_count": int(np.count_nonzero(counts)),
        "simplexes": [_describe(glossary, simplex, central) for simplex in shown],
        "intersecting": intersecting,
    }


def _varied(glossary: Glossary, simplexes: Array, counts: Array, own: set[int]) -> Iterator[int]:
    """Those with rare keywords and many documents first, without the ones that mostly repeat others."""
    knowledge = glossary.knowledge
    vertices = knowledge.simplexes.take(simplexes)
    weights = np.bincount(vertices.rows, knowledge.idf[vertices.values], len(simplexes)) * np.log1p(counts)
    seen: set[int] = set()
    for place in np.argsort(-weights, kind="stable")[:MOST_WEIGHED].tolist():
        others = set(vertices[place].tolist()) - own
        if counts[place] and len(others & seen) <= MOST_OVERLAP * len(others):
            seen |= others
            yield int(simplexes[place])


def _closest(glossary: Glossary, face: Array, taken: Array) -> list[int]:
    """The live simplex that shares most with a face, by idf, and leads beyond it; if one is not taken."""
    knowledge = glossary.knowledge
    holders = knowledge.holders.take(face)
    simplexes, cells = np.unique(holders.values, return_inverse=True)
    shared = np.bincount(cells, knowledge.idf[face][holders.rows], len(simplexes))
    order = np.argsort(-shared, kind="stable")
    is_new = (knowledge.simplexes.take(simplexes).sizes > np.bincount(cells)) & ~np.isin(simplexes, taken)
    order = order[is_new[order]][:MOST_WEIGHED]
    counts = glossary.snapshot.holders(simplexes[order]).sizes
    best = np.lexsort((-counts, -shared[order]))
    return list(map(int, simplexes[order[best[counts[best] > 0][:1]]]))


def _describe(glossary: Glossary, simplex: int, central: Array) -> ShownSimplex:
    snapshot = glossary.snapshot
    documents = snapshot.holders(np.array([simplex])).values.tolist()
    examples = list(dict.fromkeys(central[np.isin(central, documents)].tolist() + documents))
    return {
        "keywords": list(map(glossary.name, glossary.knowledge.simplexes[simplex].tolist())),
        "documents": len(documents),
        "examples": [name_document(snapshot, document) for document in examples[:DOCUMENTS_SHOWN]],
    }
