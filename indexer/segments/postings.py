"""The inverted index of a segment, derived from its stream."""

from dataclasses import dataclass, field

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.segments.asides import Asides
from semplex.indexer.segments.content import Content
from semplex.indexer.text.analyser import STOP_MARK, Analyser

HIGHEST_FREQUENCY = 65_535  # BM25 has long saturated by then


@dataclass(frozen=True)
class Postings:
    """Frequencies and lengths, not scores, so that a segment stays valid as the collection changes.

    Both count a word in the title or the labels `title_weight` times. Stop words add no length.
    """

    terms: Strings
    word_terms: Array  # (words, 2): the word's own term, and the whole that starts at it or ABSENT
    documents: Ragged  # by term, ascending
    frequencies: Array  # beside documents.values
    positions: Ragged  # by term: places in the stream, ascending
    lengths: Array  # by document
    peaks: Array  # (terms, 2): the highest frequency, and the least length per occurrence; they bound scores
    asides: Asides = field(default_factory=Asides.none)

    @staticmethod
    def invert(content: Content, analyser: Analyser, title_weight: int) -> Postings:
        terms, word_terms = _terms_of_words(content.stream.table, analyser)
        stream = content.stream.codes
        body_starts = content.body_starts(np.arange(len(content)))
        is_counted = ~stop_terms(terms)[word_terms[:, 0]]
        counts, lengths = _count(
            stream, content.bounds, body_starts, title_weight, word_terms, is_counted, len(terms)
        )
        document_starts, position_starts = starts_of(counts[:, 0]), starts_of(counts[:, 1])
        documents, frequencies, positions = _fill(
            stream, content.bounds, body_starts, title_weight, word_terms, document_starts, position_starts
        )
        return Postings(
            terms=terms,
            word_terms=word_terms,
            documents=Ragged(documents, document_starts),
            frequencies=frequencies,
            positions=Ragged(positions, position_starts),
            lengths=lengths,
            peaks=_peaks(documents, frequencies, document_starts, lengths),
            asides=Asides.of(content, analyser),
        )


def stop_terms(terms: Strings) -> Array:
    """Marks the terms that are stop words."""
    return np.asarray(terms.text.values[terms.text.starts[:-1]] == ord(STOP_MARK))


def _terms_of_words(words: Strings, analyser: Analyser) -> tuple[Strings, Array]:
    coded = Coded.of(map(analyser.terms, words.tolist()))
    codes, firsts, has_whole = coded.codes.values, coded.codes.starts[:-1], coded.codes.sizes == 2
    word_terms = np.full((len(words), 2), ABSENT, np.int32)
    word_terms[:, 0] = codes[firsts]
    word_terms[has_whole, 1] = codes[firsts[has_whole] + 1]
    return coded.table, word_terms


@kernel
def _count(
    stream: Array,
    bounds: Array,
    body_starts: Array,
    title_weight: int,
    word_terms: Array,
    is_counted: Array,
    term_count: int,
) -> tuple[Array, Array]:
    """Each term's numbers of documents and of positions, and each document's length."""
    counts = np.zeros((term_count, 3), np.int32)  # the third column is the last document seen, plus one
    lengths = np.zeros(len(body_starts), np.int32)
    for document in range(len(lengths)):
        for position in range(bounds[document], bounds[document + 1]):
            word = stream[position]
            lengths[document] += is_counted[word] * (title_weight if position < body_starts[document] else 1)
            for side in range(2):
                term = word_terms[word, side]
                if term != ABSENT:
                    counts[term, 0] += counts[term, 2] <= document
                    counts[term, 1] += 1
                    counts[term, 2] = document + 1
    return counts, lengths


@kernel
def _fill(
    stream: Array,
    bounds: Array,
    body_starts: Array,
    title_weight: int,
    word_terms: Array,
    document_starts: Array,
    position_starts: Array,
) -> tuple[Array, Array, Array]:
    """The documents, frequencies and positions of all terms, laid out as the two `starts` say."""
    documents = np.empty(document_starts[-1], np.int32)
    frequencies = np.empty(document_starts[-1], np.uint16)
    positions = np.empty(position_starts[-1], np.int32)
    cursors = np.empty((len(document_starts) - 1, 4), np.int32)  # posting, position, document, frequency
    for term in range(len(cursors)):
        cursors[term, 0], cursors[term, 1], cursors[term, 2] = (
            document_starts[term] - 1,
            position_starts[term],
            -1,
        )
    for document in range(len(body_starts)):
        for position in range(bounds[document], bounds[document + 1]):
            weight = title_weight if position < body_starts[document] else 1
            for side in range(2):
                term = word_terms[stream[position], side]
                if term != ABSENT:
                    is_new = cursors[term, 2] != document
                    posting = cursors[term, 0] + is_new
                    frequency = min(weight + (0 if is_new else cursors[term, 3]), HIGHEST_FREQUENCY)
                    documents[posting], frequencies[posting] = document, frequency
                    positions[cursors[term, 1]] = position
                    cursors[term, 0], cursors[term, 2], cursors[term, 3] = posting, document, frequency
                    cursors[term, 1] += 1
    return documents, frequencies, positions


@kernel
def _peaks(documents: Array, frequencies: Array, starts: Array, lengths: Array) -> Array:
    peaks = np.empty((len(starts) - 1, 2), np.float32)
    for term in range(len(peaks)):
        highest, densest = 0, np.inf
        for posting in range(starts[term], starts[term + 1]):
            highest = max(highest, frequencies[posting])
            densest = min(densest, lengths[documents[posting]] / frequencies[posting])
        peaks[term, 0], peaks[term, 1] = highest, densest
    return peaks
