"""The words of a segment's live documents as they are written, for spelling and completion."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from semplex.indexer.content import TITLE
from semplex.indexer.segment import Segment
from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.ragged import Ragged, gather
from semplex.knowledge.strings import ABSENT, Strings

SPACE = ord(" ")


@dataclass(frozen=True)
class Lexicon:
    """Folded words and whole identifiers. Every one occurs in a live document."""

    words: Strings
    counts: Array  # by word: its occurrences
    examples: Array  # by word: an entry of the stream's table that has it
    heads: Array  # by entry of the stream's table: its word, or ABSENT
    titles: Ragged  # by row: the words of its title; none for a deleted document


_lexicons: WeakKeyDictionary[Segment, Lexicon] = WeakKeyDictionary()


def lexicon_of(segment: Segment) -> Lexicon:
    """Derived from the stream on first use, and kept as long as the segment is."""
    if segment not in _lexicons:
        _lexicons[segment] = _derive(segment)
    return _lexicons[segment]


def _derive(segment: Segment) -> Lexicon:
    stream = segment.content.stream.words
    text = stream.table.text
    counts = _count_live(stream.codes.values, segment.content.bounds, segment.live, len(text))
    spaces = np.flatnonzero(text.values == SPACE)  # each is between a word and the whole that starts at it
    carriers = np.searchsorted(text.starts, spaces, side="right") - 1
    begins = np.concatenate([text.starts[:-1], spaces + 1])
    ends = np.concatenate([text.starts[1:], text.starts[carriers + 1]])
    ends[carriers] = spaces
    counts = np.concatenate([counts, counts[carriers]])
    used = counts > 0
    words, codes = Strings.intern(text.values, begins[used], ends[used])
    numbers = np.full(len(used), ABSENT, np.int32)
    numbers[used] = codes
    examples = np.zeros(len(words), np.int32)
    examples[codes[::-1]] = np.concatenate([np.arange(len(text)), carriers])[used][::-1]  # the first wins
    heads = numbers[: len(text)]
    totals = np.bincount(codes, counts[used]).astype(np.int64)
    return Lexicon(words, totals, examples, heads, _titles(segment, heads))


def _titles(segment: Segment, heads: Array) -> Ragged:
    codes, parts = segment.content.stream.words.codes, segment.content.parts[:-1] + TITLE
    entries = gather(codes.values, codes.starts[parts], codes.starts[parts + segment.live])
    return Ragged(heads[entries.values], entries.starts)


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
