"""An immutable batch of documents, and which of them have been deleted since."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import spans
from semplex.core.strings import ABSENT
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.postings import Postings
from semplex.indexer.storage.manifest import SegmentFiles
from semplex.indexer.storage.store import load
from semplex.knowledge.base import Matches
from semplex.knowledge.sample import count_documents
from semplex.knowledge.topics.space import Placement

UNUSED = 0  # the key of deleted passages, and of empty ones, whose vector would be close to any lone word


@dataclass(frozen=True)
class Tombstones:
    rows: Array


@dataclass(frozen=True)
class Keys:
    """Those that a segment's vectors will have."""

    keys: Array


@dataclass(frozen=True)
class Vectors:
    """Unit vectors of passages. A segment's are in the order of `Content.vector_starts`."""

    keys: Array  # a hash of the text that was embedded
    values: Array  # (vectors, dimensions), int8
    scales: Array  # the factor that turns each back into a unit vector; 0 where there is none

    @staticmethod
    def join(pieces: Sequence[Vectors]) -> Vectors:
        columns = zip(*((one.keys, one.values, one.scales) for one in pieces), strict=True)
        return Vectors(*map(np.concatenate, columns))

    @staticmethod
    def gather(keys: Array, dimensions: int, spares: Sequence[Vectors]) -> Vectors:
        """A row for each key, filled if one of the spares has it."""
        found = Vectors(keys, np.zeros((len(keys), dimensions), np.int8), np.zeros(len(keys), np.float32))
        order = np.argsort(keys)
        ordered = keys[order]
        for spare in spares:
            rows = np.flatnonzero(spare.scales)
            rows = rows[np.unique(spare.keys[rows], return_index=True)[1]]
            equal = spans(*(np.searchsorted(ordered, spare.keys[rows], side) for side in ("left", "right")))
            targets, sources = order[equal.values], rows[equal.rows]
            found.values[targets], found.scales[targets] = spare.values[sources], spare.scales[sources]
        return found

    def take(self, rows: Array) -> Vectors:
        return Vectors(self.keys[rows], self.values[rows], self.scales[rows])


class Segment:
    """The mapped files of one segment. A document's number within it is its row."""

    def __init__(self, folder: Path, files: SegmentFiles) -> None:
        self.files = files
        self.content = load(folder, files.content, Content)
        self.postings = load(folder, files.postings, Postings)
        self.matches = load(folder, files.matches, Matches) if files.matches else None
        self.vectors = load(folder, files.vectors, Vectors) if files.vectors else None
        self.placement = load(folder, files.placement, Placement) if files.placement else None
        self.live = np.ones(len(self.content), bool)
        if files.tombstones:
            self.live[load(folder, files.tombstones, Tombstones).rows] = False

    def __len__(self) -> int:
        return len(self.live)

    @cached_property
    def document_frequencies(self) -> Array:
        """How many live documents hold each term, with a last entry of 0 for ABSENT."""
        counts = np.append(self.postings.documents.sizes, 0)
        if self.files.tombstones:
            dead, bounds = np.flatnonzero(~self.live), self.content.bounds
            words = self.content.stream.between(bounds[dead], bounds[dead + 1])
            terms = self.postings.word_terms[words.values].ravel()
            counts[:-1] -= count_documents(
                terms[terms >= 0], words.rows.repeat(2)[terms >= 0], len(counts) - 1
            )
        return counts

    @cached_property
    def word_count(self) -> int:
        """The positions of its live documents."""
        return int(np.diff(self.content.bounds)[self.live].sum())

    def holds(self, words: Sequence[str]) -> Array:
        """Marks the words that a live document has in just this form: unstemmed, and with the same whole."""
        stream, positions = self.content.stream, self.postings.positions
        codes = stream.table.find(words)
        if not self.files.tombstones:
            return np.asarray(codes != ABSENT)
        return _is_written(
            stream.codes, self.content.bounds, self.live, self.postings.word_terms, positions.values,
            positions.starts, codes,
        )  # fmt: skip


@kernel
def _is_written(
    stream: Array,
    bounds: Array,
    live: Array,
    word_terms: Array,
    positions: Array,
    starts: Array,
    codes: Array,
) -> Array:
    is_written = np.zeros(len(codes), np.bool_)
    for place, code in enumerate(codes):
        if code != ABSENT:
            for position in positions[starts[word_terms[code, 0]] : starts[word_terms[code, 0] + 1]]:
                if stream[position] == code and live[np.searchsorted(bounds, position, side="right") - 1]:
                    is_written[place] = True
                    break
    return is_written
