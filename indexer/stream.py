"""Turns the text of a segment into one stream of word ids."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from semplex.indexer.analyser import words
from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.ragged import Ragged
from semplex.knowledge.sample import JOINED, PARAGRAPH, PUNCTUATION, SPACE
from semplex.knowledge.strings import Coded, Strings

BLOCK_BYTES = 8_000_000  # split at a time, so that the work stays in the cache and reuses its memory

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
        cuts = np.searchsorted(text.starts[:-1], np.arange(0, len(text.values) + 1, BLOCK_BYTES))
        bounds = [text.starts[first : last + 1] for first, last in pairwise([*cuts, len(text)])]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            blocks = list(pool.map(partial(_Block.split, text.values), bounds))
        chunks, numbers = Strings.of_rows(Ragged.join([block.chunks for block in blocks]))
        spelling = Coded.of(map(words, chunks.tolist()))
        renumberings = np.split(numbers, np.cumsum([len(block.chunks) for block in blocks[:-1]], dtype=int))
        spellings = [spelling.codes.take(renumbering) for renumbering in renumberings]
        total = sum(int(block.counts @ own.sizes) for block, own in zip(blocks, spellings, strict=True))
        ids, gaps, starts = np.empty(total, np.int32), np.empty(total, np.uint8), [np.zeros(1, np.int64)]
        position = 0
        for block, own in zip(blocks, spellings, strict=True):
            position, ends = _spell(
                block.codes.values,
                block.gaps,
                block.codes.starts,
                own.values,
                own.starts,
                ids,
                gaps,
                position,
            )
            starts.append(ends)
        return Stream(Coded(spelling.table, Ragged(ids, np.concatenate(starts))), gaps)

    @staticmethod
    def join(pieces: list[tuple["Stream", Array]]) -> "Stream":
        """The chosen parts of each stream, in order."""
        gaps = [Ragged(stream.gaps, stream.words.codes.starts).take(parts).values for stream, parts in pieces]
        return Stream(Coded.join([(stream.words, parts) for stream, parts in pieces]), np.concatenate(gaps))


@dataclass(frozen=True)
class _Block:
    """Some consecutive parts, cut into chunks."""

    chunks: Ragged  # the distinct ones
    counts: Array  # how often each occurs
    codes: Ragged  # by part
    gaps: Array  # beside codes.values

    @staticmethod
    def split(text: Array, part_starts: Array) -> "_Block":
        most = (part_starts[-1] - part_starts[0]) // 2 + len(part_starts)
        begins, ends, gaps = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.uint8)
        starts = _split(text, part_starts, _IN_CHUNK, begins, ends, gaps)
        chunks, codes = Strings.intern(text, begins[: starts[-1]], ends[: starts[-1]])
        return _Block(chunks.text, np.bincount(codes), Ragged(codes, starts), gaps[: starts[-1]].copy())


@kernel
def _split(
    text: Array, part_starts: Array, in_chunk: Array, begins: Array, ends: Array, gaps: Array
) -> Array:
    """Fills in each chunk's byte range and the gap before it. Returns the first chunk of each part."""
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
    return starts


@kernel
def _spell(
    chunks: Array,
    chunk_gaps: Array,
    part_starts: Array,
    spelling: Array,
    spelling_starts: Array,
    ids: Array,
    gaps: Array,
    position: int,
) -> tuple[int, Array]:
    """Writes each chunk's words from `position` on. Returns where they end, and where each part does."""
    ends, gap = np.empty(len(part_starts) - 1, np.int64), JOINED
    for part in range(len(ends)):
        for i in range(part_starts[part], part_starts[part + 1]):
            first, last = spelling_starts[chunks[i]], spelling_starts[chunks[i] + 1]
            gap = max(gap, chunk_gaps[i], PUNCTUATION if first == last else JOINED)
            for j in range(first, last):
                ids[position], gaps[position] = spelling[j], gap
                position += 1
                gap = JOINED
        ends[part] = position
    return position, ends
