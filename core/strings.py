"""Tables of distinct strings that are searched in place, without being loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from semplex.core.kernel import Array, inlined, kernel, load_eight
from semplex.core.ragged import Ragged, gather, sizes_of, starts_of

ABSENT = -1
CONTINUATION = 0b10  # the top bits of every byte of a UTF-8 character but its first
FIRST_TABLE = 120_000  # distinct strings that interning makes room for at first
MULTIPLIER = 0x2545F4914F6CDD1D  # stored tables depend on the hash, so it is part of the index format


@dataclass(frozen=True)
class Strings:
    """Distinct byte strings, numbered in order of first appearance, under an open-addressed hash table."""

    text: Ragged
    slots: Array

    @staticmethod
    def intern(data: Array, begins: Array, ends: Array) -> tuple[Strings, Array]:
        """The distinct strings among the ranges of `data`, and the number of each range's string."""
        codes, firsts = np.empty(len(begins), np.int32), np.empty(len(begins), np.int64)
        done, count, size = 0, 0, 2 << min(len(begins), FIRST_TABLE).bit_length()
        while True:
            done, count = _intern(
                data, begins, ends, np.zeros((size, 2), np.int64), firsts, codes, done, count
            )
            if done == len(begins):
                break
            size *= 4
        text = gather(data, begins[firsts[:count]], ends[firsts[:count]])
        return Strings(text, _hash_table(text.values, text.starts, 2 << count.bit_length())), codes

    @staticmethod
    def of_rows(rows: Ragged) -> tuple[Strings, Array]:
        return Strings.intern(rows.values, rows.starts[:-1], rows.starts[1:])

    @staticmethod
    def of(strings: Sequence[str]) -> Strings:
        return Strings.of_rows(encode(strings))[0]

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, number: int) -> str:
        data, starts = self._views
        return str(data[starts[number] : starts[number + 1]], "utf-8")

    def take(self, numbers: Array) -> list[str]:
        """Several strings. Numpy fetches their bounds at once, so the cache misses overlap."""
        data, begins, ends = (
            self._views[0],
            self.text.starts.take(numbers),
            self.text.starts[1:].take(numbers),
        )
        return [
            str(data[begin:end], "utf-8") for begin, end in zip(begins.tolist(), ends.tolist(), strict=True)
        ]

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """Reading single items through a memoryview is four times as fast as through numpy."""
        return self.text.values.data, self.text.starts.data

    def tolist(self) -> list[str]:
        data = self.text.values.tobytes()
        return [data[begin:end].decode() for begin, end in pairwise(self.text.starts.tolist())]

    def find(self, strings: Sequence[str]) -> Array:
        """The number of each string, or ABSENT."""
        return self.find_rows(encode(strings))

    def find_rows(self, rows: Ragged) -> Array:
        return _find(self.text.values, self.text.starts, self.slots, rows.values, rows.starts)

    def starting_with(self, prefix: bytes) -> Array:
        """The numbers of the strings with a prefix, by a scan: about a millisecond for a million."""
        wanted = np.frombuffer(bytearray(prefix), np.uint8)
        return _starting_with(self.text.values, self.text.starts, wanted)


def encode(strings: Sequence[str]) -> Ragged:
    """As UTF-8, in one piece: a bytes object for each string would cost more than the encoding."""
    joined = "".join(strings)
    data, starts = np.frombuffer(bytearray(joined, "utf-8"), np.uint8), starts_of(sizes_of(strings))
    if len(data) > len(joined):
        starts = np.append(np.flatnonzero(data >> 6 != CONTINUATION), len(data))[starts]
    return Ragged(data, starts)


@inlined
def _fingerprint(data: Array, begin: int, end: int) -> int:
    """A string of up to seven bytes with its length, exactly; a negative hash of a longer one."""
    if end - begin < 8:
        return _bytes_at(data, begin, end - begin) | (end - begin) << 56
    state = end - begin
    for at in range(begin, end - 8, 8):
        state = _mix(state ^ load_eight(data, at))
    return _mix(state ^ load_eight(data, end - 8)) | -(1 << 63)


@inlined
def _bytes_at(data: Array, begin: int, size: int) -> int:
    if begin + 8 <= len(data):
        return load_eight(data, begin) & ((1 << 8 * size) - 1)
    packed = 0
    for i in range(size):
        packed |= np.int64(data[begin + i]) << 8 * i  # type: ignore[assignment]
    return packed


@inlined
def _mix(state: int) -> int:
    state = (state ^ (state >> 32 & 0xFFFFFFFF)) * MULTIPLIER
    return state ^ (state >> 29 & 0x7FFFFFFFF)


@inlined
def _equal(one: Array, begin: int, end: int, other: Array, other_begin: int, other_end: int) -> bool:
    if end - begin != other_end - other_begin:
        return False
    if end - begin < 8:
        return _bytes_at(one, begin, end - begin) == _bytes_at(other, other_begin, end - begin)
    differences = load_eight(one, end - 8) ^ load_eight(other, other_end - 8)
    for i in range(0, end - begin - 8, 8):
        differences |= load_eight(one, begin + i) ^ load_eight(other, other_begin + i)
    return differences == 0


@kernel
def _intern(
    data: Array, begins: Array, ends: Array, table: Array, firsts: Array, codes: Array, done: int, count: int
) -> tuple[int, int]:
    """Code the ranges from `done` on, until the empty `table` is half full; returns how far it got.

    `firsts[:count]` holds the range where each string known so far first appeared. A row of the table
    is a fingerprint and a code plus one, so a short string is recognised with one read of memory.
    """
    mask = len(table) - 1
    for code in range(count):
        key = _fingerprint(data, begins[firsts[code]], ends[firsts[code]])
        slot = _mix(key) & mask
        while table[slot, 1]:
            slot = (slot + 1) & mask
        table[slot, 0], table[slot, 1] = key, code + 1
    while done < len(begins) and 2 * count < len(table):
        begin, end = begins[done], ends[done]
        key = _fingerprint(data, begin, end)
        slot = _mix(key) & mask
        while table[slot, 1]:
            if table[slot, 0] == key:
                if key >= 0:
                    break
                first = firsts[table[slot, 1] - 1]
                if _equal(data, begin, end, data, begins[first], ends[first]):
                    break
            slot = (slot + 1) & mask
        else:
            table[slot, 0], table[slot, 1], firsts[count] = key, count + 1, done
            count += 1
        codes[done] = table[slot, 1] - 1
        done += 1
    return done, count


@kernel
def _hash_table(data: Array, starts: Array, size: int) -> Array:
    slots = np.full(size, ABSENT, np.int32)
    for code in range(len(starts) - 1):
        slot = _mix(_fingerprint(data, starts[code], starts[code + 1]))
        while slots[slot & (size - 1)] != ABSENT:
            slot += 1
        slots[slot & (size - 1)] = code
    return slots


@kernel
def _find(data: Array, starts: Array, slots: Array, wanted: Array, wanted_starts: Array) -> Array:
    codes = np.empty(len(wanted_starts) - 1, np.int32)
    mask = len(slots) - 1
    for i in range(len(codes)):
        begin, end = wanted_starts[i], wanted_starts[i + 1]
        slot = _mix(_fingerprint(wanted, begin, end)) & mask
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
