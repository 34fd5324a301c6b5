"""The faces that a query shares with the maximal simplexes.

A query seldom holds a whole simplex. A face is scored through its edges, so a larger face counts more.
"""

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.strings import encode
from semplex.knowledge.base import KnowledgeBase
from semplex.search.retrieval.bm25 import Terms

REVERSED = 0.5  # what an edge is worth when a passage has its words the other way round


def edge_weights(knowledge: KnowledgeBase, terms: Terms, keys: list[str]) -> Array:
    """(terms, terms): what it is worth to find one before the other. Rare words in large faces weigh most."""
    keywords, simplexes, holders = (
        knowledge.find_keywords(encode(keys)),
        knowledge.simplexes,
        knowledge.holders,
    )
    sizes = _largest_faces(keywords, simplexes.values, simplexes.starts, holders.values, holders.starts)
    dimensions = np.sqrt(np.maximum(sizes - 1, 0))
    return np.asarray(
        np.maximum(dimensions, REVERSED * dimensions.T) * np.minimum.outer(terms.weights, terms.weights)
    )


@kernel
def _largest_faces(
    keywords: Array, vertices: Array, starts: Array, holders: Array, holder_starts: Array
) -> Array:
    """`[a, b]`: the keywords in the largest shared face that has `a` before `b`, or 0."""
    sizes = np.zeros((len(keywords), len(keywords)), np.int32)
    columns = np.zeros(len(holder_starts) - 1, np.int32)  # by keyword: its place in the query, plus one
    for column in range(len(keywords)):
        if 0 <= keywords[column] < len(columns):
            columns[keywords[column]] = column + 1
    face = np.empty(starts[1] if len(starts) > 1 else 0, np.int32)  # the first simplex is the longest
    for keyword in keywords:
        if 0 <= keyword < len(columns):
            for simplex in holders[holder_starts[keyword] : holder_starts[keyword + 1]]:
                size = 0
                for vertex in vertices[starts[simplex] : starts[simplex + 1]]:
                    face[size] = columns[vertex] - 1
                    size += columns[vertex] > 0
                for i in range(size):
                    for j in range(i + 1, size):
                        sizes[face[i], face[j]] = max(sizes[face[i], face[j]], size)
    return sizes
