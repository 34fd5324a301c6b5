"""The words of a segment's live documents as they are written, for spelling and completion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.segments.content import TITLE
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot

SPACE = ord(" ")
BYTE_VALUES = 256


class Titles(NamedTuple):
    """The titles of the live documents, shortest first."""

    rows: Array
    sizes: Array
    words: Ragged


@dataclass(frozen=True)
class Lexicon:
    """Folded words and whole identifiers, grouped by first byte. Every one occurs in a live document."""

    words: Strings
    initials: Array  # by byte: the first word that begins with it, and one more entry for the end
    counts: Array  # by word: its occurrences
    examples: Array  # by word that is no whole identifier: an entry of the stream's table that has it
    heads: Array  # by entry of the stream's table: its word, or ABSENT
    titles: Titles

    def starting_with(self, prefix: str) -> Array:
        """The numbers of the words with a prefix, which must not be empty."""
        wanted = prefix.encode(errors="replace")
        first, end = self.initials[wanted[0] : wanted[0] + 2]
        group = Ragged(self.words.text.values, self.words.text.starts[first : end + 1])
        return np.asarray(replace(self.words, text=group).starting_with(wanted) + first)


_lexicons: WeakKeyDictionary[Segment, Lexicon] = WeakKeyDictionary()


def lexicon_of(segment: Segment) -> Lexicon:
    """Derived from the stream on first use, and kept as long as the segment is."""
    if segment not in _lexicons:
        _lexicons[segment] = _derive(segment)
    return _lexicons[segment]


def _derive(segment: Segment) -> Lexicon:
    stream = segment.content.stream
    text = stream.table.text
    counts = _count_live(stream.codes, segment.content.bounds, segment.live, len(text))
    spaces = np.flatnonzero(text.values == SPACE)  # each is between a word and the whole that starts at it
    carriers = np.searchsorted(text.starts, spaces, side="right") - 1
    begins = np.concatenate([text.starts[:-1], spaces + 1])
    ends = np.concatenate([text.starts[1:], text.starts[carriers + 1]])
    ends[carriers] = spaces
    counts = np.concatenate([counts, counts[carriers]])
    used = np.flatnonzero(counts)
    used = used[np.argsort(text.values[begins[used]], kind="stable")]
    words, codes = Strings.intern(text.values, begins[used], ends[used])
    numbers = np.full(len(counts), ABSENT, np.int32)
    numbers[used] = codes
    heads = numbers[: len(text)]
    examples = np.zeros(len(words), np.int32)
    examples[heads[heads != ABSENT]] = np.flatnonzero(heads != ABSENT)
    return Lexicon(
        words=words,
        initials=np.searchsorted(words.text.values[words.text.starts[:-1]], np.arange(BYTE_VALUES + 1)),
        counts=np.bincount(codes, counts[used]).astype(np.int64),
        examples=examples,
        heads=heads,
        titles=_titles(segment, heads),
    )


def _titles(segment: Segment, heads: Array) -> Titles:
    content, rows = segment.content, np.flatnonzero(segment.live)
    order = np.argsort(content.title_sizes(rows), kind="stable")
    entries = content.stream.of_parts(content.parts[rows[order]] + TITLE)
    return Titles(rows[order], entries.sizes, Ragged(heads[entries.values], entries.starts))


def document_frequencies(terms: Sequence[str], snapshot: Snapshot) -> Array:
    """How many live documents hold each term."""
    frequencies = np.zeros(len(terms), np.int64)
    for segment in snapshot.segments:
        frequencies += segment.document_frequencies[segment.postings.terms.find(terms)]
    return frequencies


def code_points(text: Ragged) -> Ragged:
    """Rows of UTF-8 as rows of characters."""
    characters = np.frombuffer(bytearray(text.values.tobytes().decode().encode("utf-32-le")), np.int32)
    continuations = np.flatnonzero(text.values & 0xC0 == 0x80)
    return Ragged(characters, text.starts - np.searchsorted(continuations, text.starts))


@kernel
def _count_live(stream: Array, bounds: Array, live: Array, word_count: int) -> Array:
    counts = np.zeros(word_count, np.int32)
    for row in range(len(live)):
        if live[row]:
            for word in stream[bounds[row] : bounds[row + 1]]:
                counts[word] += 1
    return counts
