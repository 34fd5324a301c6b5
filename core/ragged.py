"""Rows of different lengths in two flat arrays."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from itertools import chain

import numpy as np

from semplex.core.kernel import Array, kernel


@dataclass(frozen=True)
class Ragged:
    """Row `i` is `values[starts[i]:starts[i + 1]]`."""

    values: Array
    starts: Array

    @staticmethod
    def of(rows: Sequence[Sequence[int]]) -> Ragged:
        return Ragged(np.fromiter(chain.from_iterable(rows), np.int32), starts_of(sizes_of(rows)))

    @staticmethod
    def of_bytes(rows: Sequence[bytes]) -> Ragged:
        return Ragged(np.frombuffer(bytearray().join(rows), np.uint8), starts_of(sizes_of(rows)))

    @staticmethod
    def grouped(rows: Array, values: Array, count: int) -> Ragged:
        """Put each value in the row named beside it, keeping their order."""
        return Ragged(values[np.argsort(rows, kind="stable")], starts_of(np.bincount(rows, minlength=count)))

    @staticmethod
    def join(pieces: Sequence[Ragged]) -> Ragged:
        sizes = np.concatenate([piece.sizes for piece in pieces])
        return Ragged(np.concatenate([piece.values for piece in pieces]), starts_of(sizes))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.starts[row] : self.starts[row + 1]]

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def rows(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def places(self) -> Array:
        """The place of each value in its row."""
        return np.asarray(np.arange(len(self.values)) - np.repeat(self.starts[:-1], self.sizes))

    def take(self, rows: Array) -> Ragged:
        return gather(self.values, self.starts[rows], self.starts[rows + 1])

    def where(self, keep: Array) -> Ragged:
        """The same rows, with only the values that `keep` marks."""
        kept = np.flatnonzero(keep)
        return Ragged(self.values[kept], np.searchsorted(kept, self.starts))

    def transposed(self, count: int) -> Ragged:
        """For each value below `count`, the rows that hold it, ascending."""
        starts = starts_of(np.bincount(self.values, minlength=count))
        return Ragged(_scatter_rows(self.values, self.starts, starts), starts)


def sizes_of(rows: Sequence[Sized]) -> Array:
    return np.fromiter(map(len, rows), np.int64, len(rows))


def starts_of(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=starts[1:])
    return starts


def spans(begins: Array, ends: Array) -> Ragged:
    """One row for each range, holding the numbers in it."""
    sizes = ends - begins
    starts = starts_of(sizes)
    return Ragged(np.arange(starts[-1]) + np.repeat(begins - starts[:-1], sizes), starts)


def gather(values: Array, begins: Array, ends: Array) -> Ragged:
    """One row for each range, holding the `values` in it."""
    starts = starts_of(ends - begins)
    taken = np.empty(starts[-1], values.dtype)
    width = values.itemsize  # copying bytes lets one compiled kernel serve every type
    _copy_ranges(values.view(np.uint8), begins * width, starts * width, taken.view(np.uint8))
    return Ragged(taken, starts)


@kernel
def _copy_ranges(source: Array, begins: Array, starts: Array, target: Array) -> None:
    for row in range(len(begins)):
        piece, place = source[begins[row] :], target[starts[row] : starts[row + 1]]
        for i in range(len(place)):
            place[i] = piece[i]


@kernel
def _scatter_rows(values: Array, starts: Array, value_starts: Array) -> Array:
    rows = np.empty(len(values), np.int32)
    cursors = value_starts.copy()
    for row in range(len(starts) - 1):
        for value in values[starts[row] : starts[row + 1]]:
            rows[cursors[value]] = row
            cursors[value] += 1
    return rows
