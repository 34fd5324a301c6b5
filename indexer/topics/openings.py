"""Reads the titles and openings of documents as weighted terms.

Labels are left out, so that neither a document's fields nor its folder decide where it lies.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, spans
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot

if TYPE_CHECKING:
    from scipy.sparse import csr_array

OPENING_WORDS = 1000
HALVING_WORDS = 40  # a word this far into the text counts half. A text says first what it is about
TITLE_WEIGHT = 2
MOST_TERMS = 30_000


def by_segment(snapshot: Snapshot, documents: Array) -> Iterator[tuple[Segment, Array, slice]]:
    """Each segment that has some of the ascending documents, their rows, and their places among them."""
    cuts = np.searchsorted(documents, snapshot.bases).tolist()
    for (segment, base), begin, end in zip(snapshot, cuts, cuts[1:], strict=False):
        if begin < end:
            yield segment, documents[begin:end] - base, slice(begin, end)


def openings(segment: Segment, rows: Array, words: int = OPENING_WORDS) -> Ragged:
    """The positions of two rows for each document: its title, and the first words of its text."""
    content = segment.content
    titles, bodies = content.bounds[rows].astype(np.int64), content.body_starts(rows)
    ends = titles + content.title_sizes(rows), np.minimum(content.bounds[rows + 1], bodies + words)
    return spans(np.column_stack([titles, bodies]).ravel(), np.column_stack(ends).ravel())


class TermCounter:
    """Counts the terms of a table in one segment's documents."""

    def __init__(self, segment: Segment, terms: Strings | None = None) -> None:
        """By default, the table is the segment's own."""
        own = segment.postings.terms
        self._segment, self._width = segment, len(own if terms is None else terms)
        self._columns = segment.postings.word_terms
        if terms is not None:
            columns, found = np.full(len(own) + 1, ABSENT, np.int32), own.find_rows(terms.text)
            columns[found[found != ABSENT]] = np.flatnonzero(found != ABSENT)
            self._columns = columns[self._columns]

    def count(self, rows: Array) -> csr_array:
        """(rows, terms)"""
        from scipy.sparse import csr_array  # a search must not wait for this import

        read = openings(self._segment, rows)
        documents, is_body = np.divmod(read.rows, 2)
        weights = np.where(is_body, 1 / (1 + read.places / HALVING_WORDS), TITLE_WEIGHT).astype(np.float32)
        columns = self._columns[self._segment.content.stream.codes[read.values]]
        places, sides = np.nonzero(columns != ABSENT)
        cells = documents[places], columns[places, sides]
        return csr_array((weights[places], cells), shape=(len(rows), self._width))


def choose_terms(snapshot: Snapshot, documents: Array) -> Strings:
    """The commonest that two of the documents have. Stop words are among them, and numbers are not."""
    tables, holders = [], []
    for segment, rows, _ in by_segment(snapshot, documents):
        text = segment.postings.terms.text
        counts = np.bincount(TermCounter(segment).count(rows).indices, minlength=len(text))
        initials = text.values[text.starts[:-1]]
        used = np.flatnonzero((counts > 0) & ((initials < ord("0")) | (initials > ord("9"))))
        tables.append(text.take(used))
        holders.append(counts[used])
    table, codes = Strings.of_rows(Ragged.join(tables))
    totals = np.bincount(codes, np.concatenate(holders))
    shared = np.flatnonzero(totals > 1)
    # In the order of the text, so that the way the documents are cut into segments does not matter.
    ranked = sorted(zip((-totals[shared]).tolist(), table.take(shared), strict=True))
    return Strings.of([term for _, term in ranked[:MOST_TERMS]])
