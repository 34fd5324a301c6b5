"""A dictionary-coded column: rows of strings as numbers into one table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, sizes_of, starts_of
from semplex.core.strings import Strings, encode


@dataclass(frozen=True)
class Coded:
    """Rows of strings, stored as numbers into a table that holds no unused string."""

    table: Strings
    codes: Ragged

    @staticmethod
    def of(rows: Iterable[Sequence[str]]) -> Coded:
        strings: list[str] = []
        starts = [0]
        for row in rows:
            strings += row
            starts.append(len(strings))
        table, codes = Strings.of_rows(encode(strings))
        return Coded(table, Ragged(codes, np.array(starts, np.int64)))

    @staticmethod
    def of_bytes(rows: Sequence[Sequence[bytes]]) -> Coded:
        table, codes = Strings.of_rows(Ragged.of_bytes(list(chain.from_iterable(rows))))
        return Coded(table, Ragged(codes, starts_of(sizes_of(rows))))

    @staticmethod
    def join(pieces: Sequence[tuple[Coded, Array]]) -> Coded:
        """The chosen rows of each piece, under one new table."""
        taken = [coded.codes.take(rows) for coded, rows in pieces]
        used = [np.flatnonzero(np.bincount(codes.values)) for codes in taken]
        texts = [coded.table.text.take(old) for (coded, _), old in zip(pieces, used, strict=True)]
        table, numbers = Strings.of_rows(Ragged.join(texts))
        news = np.split(numbers, starts_of(sizes_of(used))[1:-1])
        for (coded, _), codes, old, new in zip(pieces, taken, used, news, strict=True):
            renumber = np.zeros(len(coded.table), np.int32)
            renumber[old] = new
            codes.values[:] = renumber[codes.values]
        return Coded(table, Ragged.join(taken))

    def __getitem__(self, row: int) -> list[bytes]:
        return [self.table.text[code].tobytes() for code in self.codes[row]]
