"""Turns the text of a segment into one stream of word ids."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, gather, starts_of
from semplex.core.strings import Strings
from semplex.indexer.text.analyser import fold, head_of, words
from semplex.indexer.text.chunks import Chunks
from semplex.indexer.text.compounds import find_compounds
from semplex.knowledge.sample import JOINED, PUNCTUATION


@dataclass(frozen=True)
class Stream:
    """A row of words for each part of the text. A word's place in the flat array is its position.

    `words` is how they are stored, and only this class reads it.
    """

    words: Coded
    gaps: Array  # what stands before each position
    compounds: Strings = field(
        default_factory=lambda: Strings.of([])
    )  # folded, with spaces between their parts

    @property
    def table(self) -> Strings:
        """The distinct words. A word's place here is its code."""
        return self.words.table

    @property
    def codes(self) -> Array:
        """By position."""
        return self.words.codes.values

    @property
    def starts(self) -> Array:
        """Each part's first position, and one more entry for the end."""
        return self.words.codes.starts

    def of_parts(self, parts: Array) -> Ragged:
        """The codes of each of these parts."""
        return self.words.codes.take(parts)

    def between(self, begins: Array, ends: Array) -> Ragged:
        """The codes in each range of positions."""
        return gather(self.codes, begins, ends)

    def parts_at(self, positions: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.starts, positions, side="right") - 1)

    def spell(self, position: int) -> str:
        """The word there: folded, but not stemmed."""
        return head_of(self.table[self.codes.item(position)])

    @staticmethod
    def analyse(blocks: Sequence[Chunks]) -> Stream:
        """Analyse each distinct chunk once, and spell the text out in the resulting words."""
        chunks, numbers = Strings.of_rows(Ragged.join([block.distinct for block in blocks]))
        spelling = Coded.of(map(words, chunks.tolist()))
        compounds = Strings.of([" ".join(map(fold, word.split())) for word in find_compounds(chunks.text)])
        cuts = np.cumsum([len(block.distinct) for block in blocks[:-1]], dtype=int)
        spellings = [spelling.codes.take(own) for own in np.split(numbers, cuts)]
        firsts = starts_of(
            np.array([one.counts @ own.sizes for one, own in zip(blocks, spellings, strict=True)])
        )
        ids, gaps = np.empty(firsts[-1], np.int32), np.empty(firsts[-1], np.uint8)

        def spell(block: Chunks, own: Ragged, position: int) -> Array:
            source = block.codes.values, block.gaps, block.codes.starts
            return _spell(*source, own.values, own.starts, ids, gaps, position)

        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            starts = np.concatenate([firsts[:1], *pool.map(spell, blocks, spellings, firsts)])
        return Stream(Coded(spelling.table, Ragged(ids, starts)), gaps, compounds)

    @staticmethod
    def join(pieces: list[tuple[Stream, Array]]) -> Stream:
        """The chosen parts of each stream, in order."""
        gaps = [Ragged(stream.gaps, stream.starts).take(parts).values for stream, parts in pieces]
        joined = Coded.join([(stream.words, parts) for stream, parts in pieces])
        compounds = [word for stream, _ in pieces for word in stream.compounds.tolist()]
        heads = set(map(head_of, joined.table.tolist())) if compounds else set()
        kept = Strings.of([word for word in compounds if word.replace(" ", "") in heads])
        return Stream(joined, np.concatenate(gaps), kept)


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
) -> Array:
    """Writes each chunk's words from `position` on. Returns where each part ends."""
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
    return ends
