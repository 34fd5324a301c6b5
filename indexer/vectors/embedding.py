"""Embeds the passages of a segment, reusing every vector that the index still has."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.segment import UNUSED, Keys, Segment, Vectors

CHECKPOINT_SECONDS = 30.0  # the most work that a kill can cost
OPENING = 2  # passages. Those of every document are embedded before the rest of any
BATCH = 16  # passages in one job of the executor

type Embed = Callable[
    [Iterable[list[str]]], Iterator[Array]
]  # from batches of texts to their vectors, in order


class Embedding:
    """The vectors of one segment in the making: one for each passage, or for the title if there is none."""

    def __init__(self, segment: Segment, dimensions: int, spares: Sequence[Vectors]) -> None:
        self._content = segment.content
        slots = spans(np.zeros(len(segment), np.int64), np.diff(segment.content.vector_starts))
        self._rows, self._passages = slots.rows, slots.values
        keys = keys_of(segment)
        self._vectors = Vectors.gather(keys, dimensions, spares)
        missing = np.flatnonzero((self._vectors.scales == 0) & (keys != UNUSED))
        firsts = np.unique(keys[missing], return_index=True)[1]  # equal texts count once
        missing = np.sort(missing[firsts])
        self.missing = missing[np.argsort(self._passages[missing] >= OPENING, kind="stable")]
        self.keys = Keys(keys)

    def run(
        self, embed: Embed, advance: Callable[[int], None], checkpoint: Callable[[Vectors], None]
    ) -> Vectors:
        """Embed what is missing. `checkpoint` gets the new vectors now and then, and on an interruption."""
        saved, done, due = 0, 0, time.monotonic() + CHECKPOINT_SECONDS
        try:
            for count in self._embed_missing(embed):
                done += count
                advance(count)
                if time.monotonic() > due:
                    first, saved, due = saved, done, time.monotonic() + CHECKPOINT_SECONDS
                    checkpoint(self._vectors.take(self.missing[first:done]))
        except BaseException:
            if done > saved:
                checkpoint(self._vectors.take(self.missing[saved:done]))
            raise
        keys, values = self._vectors.keys, self._vectors.values
        return Vectors.gather(keys, values.shape[1], [self._vectors]) if done else self._vectors

    def _embed_missing(self, embed: Embed) -> Iterator[int]:
        """Yields the size of each batch when it is done, in order."""
        if not len(self.missing):
            return  # and a cluster is sent no model
        batches = [self.missing[first : first + BATCH] for first in range(0, len(self.missing), BATCH)]
        texts = ([self._text(slot) for slot in slots.tolist()] for slots in batches)
        for slots, vectors in zip(batches, embed(texts), strict=True):
            for slot, vector in zip(slots, vectors, strict=True):
                self._vectors.values[slot], self._vectors.scales[slot] = quantise(vector)
            yield len(slots)

    def _text(self, slot: int) -> str:
        return passage_text(self._content, self._rows[slot], self._passages[slot])


def keys_of(segment: Segment) -> Array:
    """In the order of `Content.vector_starts`."""
    content = segment.content
    keys = np.full(content.vector_starts[-1], UNUSED, np.uint64)
    rows = np.flatnonzero(segment.live)
    slots = spans(content.vector_starts[rows], content.vector_starts[rows + 1]).values
    counts = np.diff(content.vector_starts)[rows].tolist()
    texts = (
        passage_text(content, row, number)
        for row, count in zip(rows.tolist(), counts, strict=True)
        for number in range(count)
    )
    keys[slots] = list(map(key_of, texts))
    return keys


def key_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode()) if text.strip() else UNUSED


def passage_text(content: Content, row: int, number: int) -> str:
    """What the model reads: the passage under its title and heading, neither said twice."""
    if not content.passage_count(row):
        return content.title(row)
    passage = content.passage(row, number)
    context = dict.fromkeys(line for line in (content.title(row), passage.heading) if line)
    return "\n".join([*(line for line in context if not passage.text.startswith(line)), passage.text])


def quantise(vector: Array) -> tuple[Array, float]:
    """Bytes, and the factor that turns them back into the vector."""
    scale = float(np.abs(vector).max()) / 127
    return np.rint(vector / scale).astype(np.int8), scale
