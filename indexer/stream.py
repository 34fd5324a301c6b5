"""Turns the text of a segment into one stream of word ids."""

from dataclasses import dataclass

import numpy as np

from semplex.indexer.analyser import words
from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.ragged import Ragged
from semplex.knowledge.sample import JOINED, PARAGRAPH, PUNCTUATION, SPACE
from semplex.knowledge.strings import Coded, Strings

# A chunk is a run of bytes that the analyser might keep together. It never sees the others.
_IN_CHUNK = np.array([byte > 127 or chr(byte).isalnum() or chr(byte) in "._-+#'" for byte in range(256)])
_NEWLINE, _BLANK, _FULL_STOP = b"\n ."


@dataclass(frozen=True)
class Stream:
    """A row of words for each part of the text. A word's place in the flat array is its position."""

    words: Coded
    gaps: Array  # what stands before each position

    @staticmethod
    def analyse(text: Ragged) -> "Stream":
        """Analyse each distinct chunk once, and spell the text out in the resulting words."""
        begins, ends, gaps, starts = _split(text.values, text.starts, _IN_CHUNK)
        chunks, codes = Strings.intern(text.values, begins, ends)
        del begins, ends
        spelling = Coded.of([words(chunk) for chunk in chunks.tolist()])
        ids, gaps, starts = _spell(codes, gaps, starts, spelling.codes.values, spelling.codes.starts)
        return Stream(Coded(spelling.table, Ragged(ids, starts)), gaps)

    @staticmethod
    def join(pieces: list[tuple["Stream", Array]]) -> "Stream":
        """The chosen parts of each stream, in order."""
        gaps = [Ragged(stream.gaps, stream.words.codes.starts).take(parts).values for stream, parts in pieces]
        return Stream(Coded.join([(stream.words, parts) for stream, parts in pieces]), np.concatenate(gaps))


@kernel
def _split(text: Array, part_starts: Array, in_chunk: Array) -> tuple[Array, Array, Array, Array]:
    """Each chunk's byte range and the gap before it, and the first chunk of each part."""
    most = len(text) // 2 + len(part_starts)  # pages that are never written cost no memory
    begins, ends, gaps = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.uint8)
    starts = np.zeros(len(part_starts), np.int64)
    count = 0
    for part in range(len(part_starts) - 1):
        at, limit, gap = part_starts[part], part_starts[part + 1], PARAGRAPH
        while at < limit:
            if in_chunk[text[at]]:
                begin = at
                while at < limit and in_chunk[text[at]]:
                    at += 1
                end = at - (text[at - 1] == _FULL_STOP)
                begins[count], ends[count], gaps[count] = begin, end, gap
                count += 1
                gap = SPACE if end == at else PUNCTUATION
                continue
            if text[at] == _NEWLINE and at + 1 < limit and text[at + 1] == _NEWLINE:
                gap = PARAGRAPH
            elif text[at] > _BLANK:
                gap = max(gap, PUNCTUATION)
            at += 1
        starts[part + 1] = count
    return begins[:count], ends[:count], gaps[:count], starts


@kernel
def _spell(
    chunks: Array, chunk_gaps: Array, part_starts: Array, spelling: Array, spelling_starts: Array
) -> tuple[Array, Array, Array]:
    """Replace each chunk by its words: their ids, the gap before each, and the first word of each part."""
    total = 0
    for chunk in chunks:
        total += spelling_starts[chunk + 1] - spelling_starts[chunk]
    ids, gaps = np.empty(total, np.int32), np.empty(total, np.uint8)
    starts = np.zeros(len(part_starts), np.int64)
    position, gap = 0, JOINED
    for part in range(len(part_starts) - 1):
        for i in range(part_starts[part], part_starts[part + 1]):
            first, last = spelling_starts[chunks[i]], spelling_starts[chunks[i] + 1]
            gap = max(gap, chunk_gaps[i], PUNCTUATION if first == last else JOINED)
            for j in range(first, last):
                ids[position], gaps[position] = spelling[j], gap
                position += 1
                gap = JOINED
        starts[part + 1] = position
    return ids, gaps, starts
