"""Finds the places where a simplex reads as one idea: its keywords close together, within a clause."""

from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, gather, spans
from semplex.knowledge.sample import intern_sequences

MOST_SKIPPED = 2  # words between two vertices, as in "orbit of the Moon"


class Phrasings(NamedTuple):
    """In the order of the text."""

    simplexes: Array  # rows among those that were looked for
    begins: Array
    ends: Array

    def where(self, keep: Array) -> Phrasings:
        return Phrasings(*(column[keep] for column in self))


def unbroken_faces(simplexes: Ragged) -> tuple[Ragged, Ragged]:
    """The distinct runs of two or more successive vertices, and for each the simplexes that have it."""
    rows, places = simplexes.rows, np.arange(len(simplexes.values))
    ends = spans(np.minimum(places + 2, simplexes.starts[rows + 1] + 1), simplexes.starts[rows + 1] + 1)
    begins = ends.rows.astype(np.int64)
    _, codes = intern_sequences(simplexes.values, begins, ends.values)
    firsts = np.unique(codes, return_index=True)[1]
    faces = gather(simplexes.values, begins[firsts], ends.values[firsts])
    return faces, Ragged.grouped(codes, rows[begins], len(firsts))


def find_phrasings(simplexes: Ragged, keywords: Array, is_break: Array) -> Phrasings:
    """`keywords` is negative for a word that is none. No phrasing takes in a break, except as its first word.

    Only such words may stand between vertices.
    """
    firsts = simplexes.values[simplexes.starts[:-1]]
    order = np.argsort(firsts, kind="stable")
    found = _find(simplexes.values, simplexes.starts, firsts[order], order, keywords, is_break)
    return Phrasings(*found.T)


@kernel
def _find(
    vertices: Array, starts: Array, firsts: Array, order: Array, keywords: Array, is_break: Array
) -> Array:
    """(phrasings, 3). `order` has the simplexes by their first vertices, which `firsts` has."""
    found = [(0, 0, 0) for _ in range(0)]
    for begin in range(len(keywords)):
        place = np.searchsorted(firsts, keywords[begin])
        while place < len(firsts) and firsts[place] == keywords[begin]:
            simplex, end, skipped = order[place], begin + 1, 0
            wanted = starts[simplex] + 1
            while wanted < starts[simplex + 1] and end < len(keywords) and not is_break[end]:
                if keywords[end] == vertices[wanted]:
                    wanted, skipped = wanted + 1, 0
                elif keywords[end] < 0 and skipped < MOST_SKIPPED:
                    skipped += 1
                else:
                    break
                end += 1
            if wanted == starts[simplex + 1]:
                found.append((int(simplex), begin, end))
            place += 1
    table = np.empty((len(found), 3), np.int64)
    for row, (simplex, begin, end) in enumerate(found):
        table[row, 0], table[row, 1], table[row, 2] = simplex, begin, end
    return table
