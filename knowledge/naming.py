"""Finds the names of concepts in a run of terms."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings

_SPACE = ord(" ")


@dataclass(frozen=True)
class Named:
    """Runs of terms that are names: by their first term, and from each the longest first."""

    begins: Array
    sizes: Array
    numbers: Array  # in the table of names

    @staticmethod
    def find(names: Strings, terms: Ragged, is_joined: Array, longest: int) -> Named:
        """Every run of at most `longest` UTF-8 terms. `is_joined` marks those that may go on with a run."""
        begins, sizes, text, starts = _runs(terms.values, terms.starts, is_joined, longest)
        numbers = names.find_rows(Ragged(text, starts))
        return Named(begins, sizes, numbers).where(numbers != ABSENT)

    def where(self, keep: Array) -> Named:
        return Named(self.begins[keep], self.sizes[keep], self.numbers[keep])

    def longest_first(self) -> Named:
        """What a reading from the left takes: the longest name at each word, and no two that overlap."""
        return self.where(_without_overlaps(self.begins, self.sizes))

    def tolist(self) -> list[tuple[int, int, int]]:
        """The begin, end and number of each."""
        columns = self.begins, self.begins + self.sizes, self.numbers
        return list(zip(*(column.tolist() for column in columns), strict=True))


@kernel
def _runs(terms: Array, starts: Array, is_joined: Array, longest: int) -> tuple[Array, Array, Array, Array]:
    """Each run's first term and size, and the runs as rows of text with spaces between their terms."""
    count = len(starts) - 1
    begins, sizes = np.empty(count * longest, np.int32), np.empty(count * longest, np.int32)
    text = np.empty((len(terms) + count) * longest * (longest + 1) // 2, np.uint8)
    text_starts, found, at = np.zeros(count * longest + 1, np.int64), 0, 0
    for begin in range(count):
        reach = 1
        while reach < longest and begin + reach < count and is_joined[begin + reach]:
            reach += 1
        for size in range(reach, 0, -1):
            for term in range(begin, begin + size):
                for byte in terms[starts[term] : starts[term + 1]]:
                    text[at] = byte
                    at += 1
                text[at] = _SPACE
                at += term + 1 < begin + size
            begins[found], sizes[found], text_starts[found + 1] = begin, size, at
            found += 1
    return begins[:found], sizes[:found], text[:at], text_starts[: found + 1]


@kernel
def _without_overlaps(begins: Array, sizes: Array) -> Array:
    is_taken, free = np.zeros(len(begins), np.bool_), 0
    for run in range(len(begins)):
        if begins[run] >= free:
            is_taken[run], free = True, begins[run] + sizes[run]
    return is_taken
