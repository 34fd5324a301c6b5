"""Knows a query that names what it wants: one identifier, or a document's own title."""

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import head_of, whole_of, words
from semplex.search.operators.text import holding
from semplex.search.operators.tokens import Atom, Kind
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import COLUMN, DOCUMENT, IN_TITLE, PASSAGE, Occurrences
from semplex.search.searcher import Searcher


def identifier_holders(typed: list[str], terms: Terms, searcher: Searcher) -> Array | None:
    """If the typed words seek nothing but one identifier, marks the documents that hold it.

    Where none has it on its own, it counts inside a longer one, as `path.join` is in `os.path.join`.
    """
    wholes = {whole_of(word) for word in typed} - {""}
    if len(wholes) != 1:
        return None
    (whole,) = wholes
    snapshot, bm25 = searcher.snapshot, searcher.bm25
    parts = bag_of_terms(words(whole), snapshot.analyser)
    if not terms.weights.any() or not parts.keys() >= set(terms.names):
        return None
    if (own := bm25.look_up({whole: 1.0})).frequencies[0]:
        return bm25.matches(own)
    joined = Atom(Kind.PHRASE, whole, 0, 0)
    return np.concatenate([holding(segment, joined, snapshot.analyser) for segment in snapshot.segments])


def held_by_titles(occurrences: Occurrences, shape: tuple[int, ...]) -> Array:
    """(documents, terms): whether the title holds the term."""
    table, held = occurrences.table, np.zeros(shape, bool)
    table = table[table[:, PASSAGE] == IN_TITLE]
    held[table[:, DOCUMENT], table[:, COLUMN]] = True
    return held


def has_title(document: int, typed: list[str], snapshot: Snapshot) -> bool:
    """Whether its title is these words and no others, whatever the case and punctuation."""
    segment, row = snapshot.locate(document)
    return list(map(head_of, words(segment.content.title(row)))) == list(map(head_of, typed))
