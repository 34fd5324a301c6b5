"""How many documents of each period mention each concept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.knowledge.trends.spotting import Held


@dataclass(frozen=True)
class Stretch:
    """The documents of one or more periods. They may be weighted, so the numbers need not be whole."""

    counts: Array  # by concept: those that mention it
    documents: float
    mentions: float  # the sum of the counts, rare concepts included

    def __add__(self, other: Stretch) -> Stretch:
        return Stretch(
            self.counts + other.counts, self.documents + other.documents, self.mentions + other.mentions
        )

    def __mul__(self, weight: float) -> Stretch:
        return Stretch(self.counts * weight, self.documents * weight, self.mentions * weight)

    def take(self, concepts: Array) -> Stretch:
        return Stretch(self.counts[concepts], self.documents, self.mentions)

    @property
    def shares(self) -> Array:
        return np.asarray(self.counts / (self.documents or 1))


@dataclass(frozen=True)
class Tally:
    """A sparse table of periods by concepts. It numbers its own concepts, and leaves out the rare."""

    concepts: Array  # the number that each has outside
    stress: Array  # by concept: the share of its documents that have it in the title, or repeat it
    cells: Ragged  # by period: concepts
    counts: Array  # beside cells.values
    documents: Array  # by period
    mentions: Array  # by period

    @staticmethod
    def of(held: Held, members: Ragged, concept_count: int, fewest: int) -> Tally:
        """`members` has the documents of each period. A concept needs `fewest` in all."""
        values, starts, counts, totals, stressed = _count(
            held.concepts.values, held.concepts.starts, held.is_stressed, members.values, members.starts,
            concept_count,
        )  # fmt: skip
        cells, is_kept = Ragged(values, starts), totals >= fewest
        kept = cells.where(is_kept[values])
        return Tally(
            concepts=np.flatnonzero(is_kept),
            stress=(stressed[is_kept] + 1) / (totals[is_kept] + 4),
            cells=Ragged((np.cumsum(is_kept) - 1)[kept.values], kept.starts),
            counts=counts[is_kept[values]],
            documents=members.sizes,
            mentions=np.diff(np.append(0, np.cumsum(counts))[starts]),
        )

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def filled(self) -> list[int]:
        """The periods that have documents."""
        return list(np.flatnonzero(self.documents).tolist())

    def between(self, begin: int, end: int) -> Stretch:
        cells = slice(self.cells.starts[begin], self.cells.starts[end])
        counts = np.bincount(self.cells.values[cells], self.counts[cells], len(self.concepts))
        return Stretch(counts, int(self.documents[begin:end].sum()), int(self.mentions[begin:end].sum()))

    def series(self, concept: int) -> Array:
        """By period: the documents that mention it."""
        cells, counts = np.flatnonzero(self.cells.values == concept), np.zeros(len(self), np.int64)
        counts[np.searchsorted(self.cells.starts, cells, side="right") - 1] = self.counts[cells]
        return counts


@kernel
def _count(
    held: Array, held_starts: Array, is_stressed: Array, members: Array, member_starts: Array, size: int
) -> tuple[Array, Array, Array, Array, Array]:
    """The cells with their starts and counts; and by concept, its documents and those that stress it."""
    capacity = (held_starts[members + 1] - held_starts[members]).sum()
    cells, counts = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    totals, stressed, places = np.zeros(size, np.int32), np.zeros(size, np.int32), np.full(size, -1)
    starts, count = np.zeros(len(member_starts), np.int64), 0
    for period in range(len(starts) - 1):
        for document in members[member_starts[period] : member_starts[period + 1]]:
            for i in range(held_starts[document], held_starts[document + 1]):
                concept = held[i]
                if places[concept] < starts[period]:
                    cells[count], counts[count], places[concept] = concept, 0, count
                    count += 1
                counts[places[concept]] += 1
                totals[concept] += 1
                stressed[concept] += is_stressed[i]
        starts[period + 1] = count
    return cells[:count].copy(), starts, counts[:count].copy(), totals, stressed
