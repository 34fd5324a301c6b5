"""Cuts text into raw chunks, so that the analyser needs to see each distinct one only once."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings
from semplex.knowledge.sample import PARAGRAPH, PUNCTUATION, SPACE

# A chunk is a run of bytes that the analyser might keep together. It never sees the others.
_IN_CHUNK = np.array([byte > 127 or chr(byte).isalnum() or chr(byte) in "._-+#'" for byte in range(256)])
_NEWLINE, _BLANK, _FULL_STOP = b"\n ."


@dataclass(frozen=True)
class Chunks:
    """Some consecutive parts of a text."""

    distinct: Ragged
    counts: Array  # how often each occurs
    codes: Ragged  # by part: places in `distinct`
    gaps: Array  # beside codes.values

    @staticmethod
    def split(text: Ragged) -> Chunks:
        most = len(text.values) // 2 + len(text.starts)
        begins, ends, gaps = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.uint8)
        starts = _split(text.values, text.starts, _IN_CHUNK, begins, ends, gaps)
        table, codes = Strings.intern(text.values, begins[: starts[-1]], ends[: starts[-1]])
        return Chunks(table.text, np.bincount(codes), Ragged(codes, starts), gaps[: starts[-1]].copy())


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
