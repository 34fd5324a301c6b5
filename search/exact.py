"""Knows a query that names what it wants: one identifier, or a document's own title."""

import numpy as np

from semplex.indexer.analyser import words
from semplex.knowledge.kernel import Array
from semplex.search.bag import bag_of_terms
from semplex.search.bm25 import Bm25, Terms
from semplex.search.occurrences import COLUMN, DOCUMENT, IN_TITLE, PASSAGE, Occurrences


def sole_identifier(typed: list[str], terms: Terms, bm25: Bm25) -> Terms | None:
    """The whole identifier, if the typed words seek nothing but it and its parts."""
    wholes = {word.partition(" ")[2] for word in typed} - {""}
    if len(wholes) != 1:
        return None
    (whole,) = wholes
    own = bag_of_terms(words(whole), bm25.snapshot.analyser)
    return bm25.look_up({whole: 1.0}) if own.keys() >= set(terms.names) else None


def held_by_titles(occurrences: Occurrences, shape: tuple[int, ...]) -> Array:
    """(documents, terms): whether the title holds the term."""
    table, held = occurrences.table, np.zeros(shape, bool)
    table = table[table[:, PASSAGE] == IN_TITLE]
    held[table[:, DOCUMENT], table[:, COLUMN]] = True
    return held


def has_title(document: int, typed: list[str], bm25: Bm25) -> bool:
    """Whether its title is these words and no others, whatever the case and punctuation."""
    segment, row = bm25.snapshot.locate(document)
    return words(segment.content.title(row)) == typed
