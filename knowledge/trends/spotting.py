"""Finds every concept in many documents, in one pass over their words."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel, lower_bound
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import ABSENT
from semplex.knowledge.sample import SPACE

EXAMPLES = 12
_SCRAMBLER = 0x9E3779B1  # odd, so no two documents have the same priority


@dataclass(frozen=True)
class Trie:
    """Concepts as sequences of keys. Node `i` is key `i` alone, for each key."""

    keys: Ragged  # by node: the keys that may follow, ascending
    children: Array  # beside keys.values
    concepts: Array  # by node: the one that ends there, or ABSENT

    @staticmethod
    def of(concepts: Ragged, key_count: int) -> Trie:
        """Each row is a different sequence, and none is empty."""
        firsts, sizes = concepts.starts[:-1], concepts.sizes
        nodes, edges = concepts.values[firsts].astype(np.int64), np.empty(0, np.int64)
        for depth in range(1, sizes.max(initial=0)):
            longer = np.flatnonzero(sizes > depth)
            steps = nodes[longer] * key_count + concepts.values[firsts[longer] + depth]
            distinct, places = np.unique(steps, return_inverse=True)
            nodes[longer] = key_count + len(edges) + places
            edges = np.append(edges, distinct)  # still ascending, as deeper nodes have higher numbers
        ending = np.full(key_count + len(edges), ABSENT, np.int32)
        ending[nodes] = np.arange(len(concepts))
        parents, keys = np.divmod(edges, max(key_count, 1))
        starts = starts_of(np.bincount(parents, minlength=len(ending)))
        return Trie(Ragged(keys, starts), key_count + np.arange(len(edges)), ending)


@dataclass(frozen=True)
class Held:
    """The distinct concepts of each document."""

    concepts: Ragged
    is_stressed: Array  # beside concepts.values: it is in the title, or is repeated


@dataclass(frozen=True)
class Examples:
    """A random sample of each concept's documents. It is a MinHash too: shared documents fill equal slots."""

    documents: Array  # (concepts, EXAMPLES), or ABSENT
    positions: Array  # beside them: that of the last mention, as titles give any word a capital

    @staticmethod
    def none(concept_count: int) -> Examples:
        shape = concept_count, EXAMPLES
        return Examples(np.full(shape, ABSENT, np.int32), np.zeros(shape, np.int32))

    def overlaps(self, concept: int, others: list[int]) -> Array:
        """Estimates the Jaccard index of its documents and those of each of the others."""
        own, theirs = self.documents[concept], self.documents[others]
        is_filled = (own != ABSENT) | (theirs != ABSENT)
        return np.asarray(((own == theirs) & is_filled).sum(axis=1) / np.maximum(is_filled.sum(axis=1), 1))


def spot(trie: Trie, keys: Array, gaps: Array, bounds: Array, first: int, examples: Examples) -> Held:
    """Also adds to the examples, where the documents are numbered from `first` on.

    `keys` and `gaps` are by position, with ABSENT for a word that no concept has. `bounds` is
    (documents, 2, 2): where each one's title begins and ends, and then its body.
    """
    values, starts, is_stressed = _spot(
        trie.keys.values, trie.keys.starts, trie.children, trie.concepts, keys, gaps, bounds, first,
        examples.documents, examples.positions,
    )  # fmt: skip
    return Held(Ragged(values, starts), is_stressed)


@kernel
def _spot(
    next_keys: Array,
    next_starts: Array,
    children: Array,
    ending: Array,
    keys: Array,
    gaps: Array,
    bounds: Array,
    first: int,
    example_documents: Array,
    example_positions: Array,
) -> tuple[Array, Array, Array]:
    found, is_stressed = np.empty(1024, np.int32), np.empty(1024, np.bool_)
    starts, count = np.zeros(len(bounds) + 1, np.int64), 0
    places = np.full(len(example_documents), -1, np.int64)  # by concept: its latest in `found`
    for row in range(len(bounds)):
        priority = (first + row) * _SCRAMBLER & 0xFFFFFFFF
        slot = (priority >> 8) % EXAMPLES
        for part in range(2):
            begin, end = bounds[row, part, 0], bounds[row, part, 1]
            while len(found) < count + len(example_documents):
                found, is_stressed = np.append(found, found), np.append(is_stressed, is_stressed)
            for position in range(begin, end):
                node, at = int(keys[position]), position + 1
                while node != ABSENT:
                    concept = ending[node]
                    if concept != ABSENT and places[concept] >= starts[row]:
                        is_stressed[places[concept]] = True
                        if example_documents[concept, slot] == first + row:
                            example_positions[concept, slot] = position
                    elif concept != ABSENT:
                        found[count], is_stressed[count], places[concept] = concept, part == 0, count
                        count += 1
                        rival = example_documents[concept, slot]
                        if rival == ABSENT or rival * _SCRAMBLER & 0xFFFFFFFF < priority:
                            example_documents[concept, slot] = first + row
                            example_positions[concept, slot] = position
                    if at == end or gaps[at] > SPACE or keys[at] == ABSENT:
                        break
                    last = next_starts[node + 1]
                    edge = lower_bound(next_keys, next_starts[node], last, keys[at])
                    node = children[edge] if edge < last and next_keys[edge] == keys[at] else ABSENT
                    at += 1
        starts[row + 1] = count
    return found[:count].copy(), starts, is_stressed[:count].copy()
