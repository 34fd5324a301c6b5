"""Tables of distinct strings that are searched in place, without being loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.ragged import Ragged, gather, sizes_of, starts_of

ABSENT = -1
FNV_BASIS = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)


@dataclass(frozen=True)
class Strings:
    """Distinct byte strings, numbered in order of first appearance, under an open-addressed hash table."""

    text: Ragged
    slots: Array

    @staticmethod
    def intern(data: Array, begins: Array, ends: Array) -> tuple["Strings", Array]:
        """The distinct strings among the ranges of `data`, and the number of each range's string."""
        codes = np.empty(len(begins), np.int32)
        firsts = np.empty(len(begins), np.int64)
        done, count, size = 0, 0, 1 << min(len(begins), 1 << 19).bit_length() + 1
        while True:
            slots = np.full(size, ABSENT, np.int32)
            done, count = _intern(data, begins, ends, slots, firsts, codes, done, count)
            if done == len(begins):
                break
            size *= 4
        text = gather(data, begins[firsts[:count]], ends[firsts[:count]])
        return Strings(text, _hash_table(text.values, text.starts, 2 << count.bit_length())), codes

    @staticmethod
    def of_rows(rows: Ragged) -> tuple["Strings", Array]:
        return Strings.intern(rows.values, rows.starts[:-1], rows.starts[1:])

    @staticmethod
    def of(strings: Sequence[str]) -> "Strings":
        return Strings.of_rows(encode(strings))[0]

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, number: int) -> str:
        data, starts = self._views
        return str(data[starts[number] : starts[number + 1]], "utf-8")

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """Reading single items through a memoryview is four times as fast as through numpy."""
        return self.text.values.data, self.text.starts.data

    def raw(self) -> list[bytes]:
        data = self.text.values.tobytes()
        return [data[begin:end] for begin, end in pairwise(self.text.starts.tolist())]

    def tolist(self) -> list[str]:
        return [raw.decode() for raw in self.raw()]

    def find(self, strings: Sequence[str]) -> Array:
        """The number of each string, or ABSENT."""
        return self.find_rows(encode(strings))

    def find_rows(self, rows: Ragged) -> Array:
        return _find(self.text.values, self.text.starts, self.slots, rows.values, rows.starts)

    def starting_with(self, prefix: bytes) -> Array:
        """The numbers of the strings with a prefix, by a scan: about a millisecond for a million."""
        wanted = np.frombuffer(bytearray(prefix), np.uint8)
        return _starting_with(self.text.values, self.text.starts, wanted)


@dataclass(frozen=True)
class Coded:
    """Rows of strings, stored as numbers into a table that holds no unused string."""

    table: Strings
    codes: Ragged

    @staticmethod
    def of(rows: Sequence[Sequence[str]]) -> "Coded":
        table, codes = Strings.of_rows(encode(list(chain.from_iterable(rows))))
        return Coded(table, Ragged(codes, starts_of(sizes_of(rows))))

    @staticmethod
    def of_bytes(rows: Sequence[Sequence[bytes]]) -> "Coded":
        table, codes = Strings.of_rows(Ragged.of_bytes(list(chain.from_iterable(rows))))
        return Coded(table, Ragged(codes, starts_of(sizes_of(rows))))

    @staticmethod
    def join(pieces: Sequence[tuple["Coded", Array]]) -> "Coded":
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


def encode(strings: Sequence[str]) -> Ragged:
    return Ragged.of_bytes([string.encode() for string in strings])


@kernel
def _hash(data: Array, begin: int, end: int) -> int:
    state = FNV_BASIS
    for i in range(begin, end):
        state = (state ^ data[i]) * FNV_PRIME
    return np.int64((state ^ (state >> np.uint64(32))) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def _equal(one: Array, begin: int, end: int, other: Array, other_begin: int, other_end: int) -> bool:
    if end - begin != other_end - other_begin:
        return False
    differences = 0
    for i in range(end - begin):
        differences |= one[begin + i] ^ other[other_begin + i]
    return differences == 0


@kernel
def _intern(
    data: Array, begins: Array, ends: Array, slots: Array, firsts: Array, codes: Array, done: int, count: int
) -> tuple[int, int]:
    """Code the ranges from `done` on, until the empty table `slots` is half full; returns how far it got.

    `firsts[:count]` holds the range where each string known so far first appeared.
    """
    mask = len(slots) - 1
    known = np.empty((len(slots) // 2 + 1, 2), np.int64)  # each string's range, close together for the cache
    for code in range(count):
        known[code, 0], known[code, 1] = begins[firsts[code]], ends[firsts[code]]
        _place(slots, _hash(data, known[code, 0], known[code, 1]), code)
    while done < len(begins) and 2 * count < len(slots):
        begin, end = begins[done], ends[done]
        slot = _hash(data, begin, end) & mask
        code = slots[slot]
        while code != ABSENT and not _equal(data, begin, end, data, known[code, 0], known[code, 1]):
            slot = (slot + 1) & mask
            code = slots[slot]
        if code == ABSENT:
            code = slots[slot] = count
            known[code, 0], known[code, 1], firsts[code] = begin, end, done
            count += 1
        codes[done] = code
        done += 1
    return done, count


@kernel
def _place(slots: Array, slot: int, code: int) -> None:
    mask = len(slots) - 1
    while slots[slot & mask] != ABSENT:
        slot += 1
    slots[slot & mask] = code


@kernel
def _hash_table(data: Array, starts: Array, size: int) -> Array:
    slots = np.full(size, ABSENT, np.int32)
    for code in range(len(starts) - 1):
        _place(slots, _hash(data, starts[code], starts[code + 1]), code)
    return slots


@kernel
def _find(data: Array, starts: Array, slots: Array, wanted: Array, wanted_starts: Array) -> Array:
    codes = np.empty(len(wanted_starts) - 1, np.int32)
    mask = len(slots) - 1
    for i in range(len(codes)):
        begin, end = wanted_starts[i], wanted_starts[i + 1]
        slot = _hash(wanted, begin, end) & mask
        code = slots[slot]
        while code != ABSENT and not _equal(wanted, begin, end, data, starts[code], starts[code + 1]):
            slot = (slot + 1) & mask
            code = slots[slot]
        codes[i] = code
    return codes


@kernel
def _starting_with(data: Array, starts: Array, prefix: Array) -> Array:
    codes, count = np.empty(len(starts) - 1, np.int32), 0
    for code in range(len(codes)):
        size = min(len(prefix), starts[code + 1] - starts[code])
        same = 0
        while same < size and data[starts[code] + same] == prefix[same]:
            same += 1
        if same == len(prefix):
            codes[count] = code
            count += 1
    return codes[:count]
