"""A segment's fields as typed columns, each built on first use and kept as long as the segment."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, takewhile
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import msgpack

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings
from semplex.corpora.document import FieldValue
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import fold
from semplex.search.operators.ranges import numbers, periods
from semplex.search.operators.tokens import QUOTE, QUOTES

DOTTED = re.compile(r"\d\d?\.")
_STR8, _STR16, _ARRAY32 = 0xD9, 0xDA, b"\xdd"  # MessagePack's type bytes
_UNTYPABLE = re.compile(rf"^[\W_]+|[\s:{QUOTES}]+")


def key_of(text: str) -> str:
    """A value as it is compared: without case, accents, quotes or extra space."""
    pieces = QUOTE.sub(" ", text).split()
    return " ".join(pieces).lower() if text.isascii() else " ".join(map(fold, pieces))


def typable(name: str) -> str:
    """A field's name as a query gives it."""
    return _UNTYPABLE.sub(lambda match: "_" if match.start() else "", name)


@dataclass(frozen=True)
class Column:
    """The distinct values of a field, and a cell for each value that a row has."""

    keys: list[str]
    labels: list[str]  # beside the keys: the first spelling of each
    rows: Array  # by cell
    codes: Array  # by cell: a place in the keys
    floats: list[int]  # the keys that were stored as fractions and not as text, so are beyond doubt

    @staticmethod
    def of(values: Iterable[FieldValue], rows: Array, places: Array) -> Column:
        """Row `rows[i]` has the value at `places[i]`. A list gives a cell for each distinct item."""
        known: dict[str, int] = {}
        labels: list[str] = []
        codes: list[int] = []
        starts, floats = [0], []
        for value in values:
            own: dict[int, None] = {}
            for item in value if isinstance(value, list) else (value,):
                code = known.setdefault(key_of(label := str(item)), len(labels))
                own[code] = None
                if isinstance(item, float):
                    floats.append(code)
                if code == len(labels):
                    labels.append(label)
            codes += own
            starts.append(len(codes))
        cells = Ragged(np.array(codes, np.int32), np.array(starts)).take(places)
        return Column(list(known), labels, rows.repeat(cells.sizes), cells.values, floats)

    def adding(self, other: Column) -> Column:
        """With the cells of a column of texts."""
        new = {
            key: label for key, label in zip(other.keys, other.labels, strict=True) if key not in self.keys
        }
        keys = [*self.keys, *new]
        codes = np.array(list(map(keys.index, other.keys)), np.int32)[other.codes]
        rows, labels = np.append(self.rows, other.rows), [*self.labels, *new.values()]
        return Column(keys, labels, rows, np.append(self.codes, codes), self.floats)

    @cached_property
    def numbers(self) -> Array:
        """(keys, 2, 2): each key's `Readings`; NaN where it is no number."""
        readings, is_text = np.full((len(self.keys), 2, 2), np.nan), np.ones(len(self.keys), bool)
        stored = np.array([float(self.keys[code]) for code in self.floats])
        readings[self.floats, 0] = np.where(np.isfinite(stored), stored, np.nan)[:, None]
        is_text[self.floats] = False
        readings[is_text] = np.array(list(map(numbers, compress(self.keys, is_text)))).reshape(-1, 2, 2)
        return readings

    @cached_property
    def is_number(self) -> Array:
        return np.asarray(~np.isnan(self.numbers).all(axis=(1, 2)))

    @cached_property
    def is_dotted(self) -> Array:
        """By key: whether it has the full stops of `03.04.2020`."""
        return np.array([DOTTED.match(key) is not None for key in self.keys], bool)

    @cached_property
    def periods(self) -> Array:
        """(keys, 2, 2): each key's `Readings`, as first and last day; NaN where it is no date."""
        return np.array([periods(key) for key in self.keys]).reshape(-1, 2, 2)

    def counts(self, marks: Array) -> Array:
        """By key: how many of the marked rows have it."""
        return np.bincount(self.codes[marks[self.rows]], minlength=len(self.keys))


class Columns:
    """Fields go by the name that a query gives them: `unit price` is `unit_price`."""

    def __init__(self, content: Content, live: Array) -> None:
        self._content, self._live = content, live
        self._built: dict[str, Column] = {}
        self._folders: Column | None = None
        names, codes = _names_of_pairs(content.fields.table.text)
        self.names: dict[str, int] = {}
        places = [self.names.setdefault(typable(name), len(self.names)) for name in names]
        self._pair_names = np.array(places, np.int32)[codes]

    def __getitem__(self, name: str) -> Column:
        """Empty for a field that the segment lacks."""
        if name not in self._built:
            fields, is_named = self._content.fields, self._pair_names == self.names.get(name, -1)
            pairs = np.flatnonzero(is_named)
            cells = fields.codes.where(is_named[fields.codes.values])
            self._built[name] = Column.of(
                self._values(pairs), cells.rows, np.searchsorted(pairs, cells.values)
            )
        return self._built[name]

    def _values(self, pairs: Array) -> list[FieldValue]:
        text = self._content.fields.table.text.take(pairs).values.tobytes()
        return [value for _, value in msgpack.decode(_ARRAY32 + len(pairs).to_bytes(4) + text)]

    def sample(self, name: str, most: int) -> tuple[list[FieldValue], int]:
        """Up to `most` of a field's distinct live values, evenly spread, and how many documents have it."""
        pairs = np.flatnonzero((self._pair_names == self.names.get(name, -1)) & (self._uses > 0))
        places = np.linspace(0, len(pairs) - 1, min(most, len(pairs))).round().astype(np.int64)
        return self._values(pairs[places]), int(self._uses[pairs].sum())

    def holders(self) -> dict[str, int]:
        """By field: how many live documents have it."""
        counts = np.bincount(self._pair_names, self._uses, len(self.names)).astype(np.int64)
        return dict(zip(self.names, counts.tolist(), strict=True))

    @cached_property
    def _uses(self) -> Array:
        """By pair: the live documents that have it."""
        codes = self._content.fields.codes
        return np.bincount(codes.values[self._live.repeat(codes.sizes)], minlength=len(self._pair_names))

    def variety(self, name: str) -> int:
        """How many distinct values a field has, a list counting as one, without building its column."""
        return int(np.count_nonzero(self._pair_names == self.names.get(name, -1)))

    @cached_property
    def paths(self) -> list[str]:
        """By row: the key of its id, after a slash."""
        return ["/" + key_of(id) for id in self._content.ids.tolist()]

    def folders(self, files: Iterable[str]) -> Column:
        """The folder of each document that is one of the `files`; a record's id is no path."""
        if self._folders is None:
            ids = self._content.ids
            rows = ids.find(list(files))
            rows = rows[rows >= 0]
            folders = (ids[row].rpartition("/")[0] for row in rows.tolist())
            self._folders = Column.of(folders, rows, np.arange(len(rows)))
        return self._folders


_COLUMNS: WeakKeyDictionary[Segment, Columns] = WeakKeyDictionary()


def columns_of(segment: Segment) -> Columns:
    if segment not in _COLUMNS:
        _COLUMNS[segment] = Columns(segment.content, segment.live)
    return _COLUMNS[segment]


def is_stored(snapshot: Snapshot, name: str) -> bool:
    return any(name in columns_of(segment).names for segment in snapshot.segments)


def shared_depth(folders: Iterable[str]) -> int:
    """Of the deepest folder that holds them all."""
    levels = zip(*(folder.split("/") for folder in folders), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _names_of_pairs(pairs: Ragged) -> tuple[Sequence[str], Array]:
    """The distinct names in packed [name, value] pairs, and each pair's, with no value decoded."""
    at = pairs.starts[:-1] + 1
    kind, first, second = (pairs.values.take(at + i, mode="clip").astype(np.int64) for i in range(3))
    headers = [kind < _STR8, kind == _STR8, kind == _STR16]  # a longer name cannot be typed, so stays empty
    begins = at + np.select(headers, [1, 2, 3])
    sizes = np.select(headers, [kind & 31, first, first << 8 | second])
    names, codes = Strings.intern(pairs.values, begins, begins + sizes)
    return names.tolist(), codes
