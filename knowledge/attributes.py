"""The attributes of a concept, from the contexts in which it is central (Mutalikdesai 2013, chapter 5).

`occurs` is always (contexts, concepts): whether each context holds each concept, every one somewhere.
"""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, starts_of

LEADING_CONCEPTS = 10  # of a context
ROUNDS = 25
ROOT = -1


def count_mentions(mentions: Ragged) -> tuple[Ragged, Array]:
    """Each context's distinct concepts, ascending, and beside them how often it mentions each."""
    cells, counts = np.unique(mentions.rows.astype(np.int64) << 32 | mentions.values, return_counts=True)
    sizes = np.bincount(cells >> 32, minlength=len(mentions))
    return Ragged(cells.astype(np.int32), starts_of(sizes)), counts


def leading(contexts: Ragged, weights: Array) -> Ragged:
    """Each context's LEADING_CONCEPTS heaviest concepts, of those that weigh more than 0."""
    rows = contexts.rows
    places = np.empty(len(rows), np.int64)
    places[np.lexsort((-weights, rows))] = np.arange(len(rows)) - contexts.starts[rows]
    return contexts.where((places < LEADING_CONCEPTS) & (weights > 0))


def occurrences(contexts: Ragged, concepts: Array) -> Array:
    """`occurs` for some concepts, which must ascend."""
    occurs = np.zeros((len(contexts), len(concepts)), bool)
    found = contexts.where(np.isin(contexts.values, concepts))
    occurs[found.rows, np.searchsorted(concepts, found.values)] = True
    return occurs


def usability(occurs: Array) -> Array:
    """`[u, v]`: the share of the contexts with u that also hold v (equation 5.11)."""
    together = occurs.T.astype(float) @ occurs
    return np.asarray(together / occurs.sum(axis=0)[:, None])


def userank(occurs: Array) -> Array:
    """Each concept's share of the history of cash that flows along usability (equations 5.12 to 5.14).

    The flow makes cash, so each round is scaled back to a sum of 1. It goes from concepts to their
    contexts and back, which equals a step on the usability graph without building that.
    """
    holds, counts = occurs.astype(float), occurs.sum(axis=0)
    impact = counts / len(occurs)
    cash, history = np.ones(len(counts)) / len(counts), np.zeros(len(counts))
    for _ in range(ROUNDS):
        history += impact * cash
        cash = holds @ (impact * cash / counts) @ holds
        cash /= cash.sum()
    return np.asarray(history / history.sum())


def positive_relevance(occurs: Array, support: Array) -> Array:
    """`P(y|x) - P(y)`, where `support` is each concept's share of all contexts (section 5.3.1)."""
    return np.asarray(occurs.mean(axis=0) - support)


def attribute_tree(ranks: Array, are_neighbours: Array) -> list[int]:
    """Each concept's parent, or ROOT: its highest neighbour, if that ranks no lower (section 5.2.2).

    Of two equals the earlier counts as higher, so there is no cycle.
    """
    order = np.argsort(-ranks, kind="stable").tolist()
    parents = [ROOT] * len(order)
    for place, concept in enumerate(order):
        parents[concept] = next((above for above in order[:place] if are_neighbours[concept, above]), ROOT)
    return parents
