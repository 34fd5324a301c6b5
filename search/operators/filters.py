"""Finds the documents that pass a filter on their path, links, date or any other field."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.wording import percent
from semplex.corpora.formats.table import document_format
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.search.categories.suggesting import TooFewExamplesError, suggestions_of
from semplex.search.operators.citations import LINK_FILTERS, linked
from semplex.search.operators.columns import Column, columns_of, is_stored, key_of
from semplex.search.operators.dates import days_of
from semplex.search.operators.notation import DateNotation, NumberNotation
from semplex.search.operators.ranges import Range, read_range
from semplex.search.operators.suggested import field_columns, is_known, suggested_columns, suggested_field
from semplex.search.operators.tokens import Atom, Kind
from semplex.search.operators.topics import in_topic, is_topic_filter

DATE_RELATIONS = {"date": "", "year": "", "after": ">", "before": "<"}
BUILT_IN = frozenset({"title", "path", "type", *DATE_RELATIONS})
EXACT_DIGITS = 15  # a longer number is an identifier: a float would confuse it with its neighbours
_SPACED_LETTER = "[0-9a-z\u00c0-\u0dff]"  # of the scripts that put spaces between words
_YEARS = re.compile(r"^(\d{4})[-–](\d{4})$")

type Passing = tuple[Array, list[str]]  # marks documents, deleted ones too; and notices


class UnreadableFilterError(Exception):
    """The message says what the filter's value should have been."""


def is_field(snapshot: Snapshot, name: str) -> bool:
    is_derived = (
        name in LINK_FILTERS or is_topic_filter(snapshot, name) or bool(suggested_field(snapshot, name))
    )
    return name in BUILT_IN or is_derived or is_known(snapshot, name)


def read_filter(snapshot: Snapshot, atom: Atom) -> Callable[[], Passing]:
    """Checks the filter, and gives a function that applies it."""
    field, key = atom.field, key_of(atom.text) + "*" * (atom.kind is Kind.PREFIX)
    if field in LINK_FILTERS and not is_stored(snapshot, field):
        return partial(linked, snapshot, atom)
    if is_topic_filter(snapshot, field):
        return partial(in_topic, snapshot, key)
    if suggested := suggested_field(snapshot, field):
        return partial(
            _on_suggestions,
            snapshot,
            suggested,
            partial(_among, {key}) if atom.relation == "=" else partial(_with_words, key),
        )
    if field == "path":
        on_path = partial(_on_path, key.replace("\\", "/").removeprefix("./"), atom.relation == "=")
        return lambda: (_joined(map(on_path, snapshot.segments)), [])
    if field == "date" or (field in DATE_RELATIONS and not is_stored(snapshot, field)):
        order = DateNotation(snapshot, "date")
        days = read_range(DATE_RELATIONS[field] or atom.relation, _YEARS.sub(r"\1..\2", key), order.read)
        if days is None:
            raise UnreadableFilterError("a date such as 2015, 2015-06-30 or 2010..2015")
        return lambda: (_inside(days_of(order), days), order.notices(days))
    if atom.relation == "=":
        return lambda: (_on_field(snapshot, field, partial(_among, {key})), [])
    if field == "type":
        suffix = key.removeprefix(".")
        wanted = {suffix, document_format(f"a.{suffix}") or suffix}
        return lambda: (_on_field(snapshot, field, partial(_among, wanted)), [])
    return _Comparison(snapshot, field, atom.relation, key).passing


class _Comparison:
    """A filter on a field whose values may be numbers, dates or words."""

    def __init__(self, snapshot: Snapshot, field: str, relation: str, key: str) -> None:
        self._snapshot, self._field, self._key = snapshot, field, key
        self._decimals, self._order = NumberNotation(snapshot, field), DateNotation(snapshot, field)
        self._numbers = read_range(relation, key, self._decimals.read)
        self._days = read_range(relation, key, self._order.read)
        self._is_range = bool(relation or ".." in key) and bool(self._numbers or self._days)
        if self._is_range:
            return
        if relation or (".." in key and self._decimals.read(key.partition("..")[0])[0] >= 0):
            raise UnreadableFilterError("a range of numbers or dates such as >10 or 10..20")
        if self._numbers:
            self._days = None
        if sum(map(str.isdecimal, key)) > EXACT_DIGITS:
            self._numbers = None

    def passing(self) -> Passing:
        marks = _on_field(self._snapshot, self._field, self._choose)
        notices = self._decimals.notices(self._numbers) if self._numbers else []
        has_dates = self._days and not (self._numbers and self._decimals.reads_all)
        return marks, notices + (self._order.notices(self._days) if self._days and has_dates else [])

    def _choose(self, column: Column) -> Array:
        """A number matches only as a number. A date must lie wholly in the range."""
        chosen = np.zeros(len(column.keys), bool) if self._is_range else _with_words(self._key, column)
        if self._days and not (self._numbers and column.is_number.all()):
            chosen |= _inside(self._order.ranges(column), self._days)
        if self._numbers:
            return np.where(column.is_number, _inside(self._decimals.ranges(column), self._numbers), chosen)
        return chosen


def _on_path(key: str, is_exact: bool, segment: Segment) -> Array:
    """The key must begin at a folder or file name, or at the top if it starts with a slash."""
    paths, rooted = columns_of(segment).paths, "/" + key.removeprefix("/")
    if is_exact:
        return np.array([path == rooted for path in paths], bool)
    if "*" in key:
        glob = re.compile(fnmatch.translate((key if key == rooted else "*" + rooted).replace("[", "[[]")))
        return np.array([glob.match(path) is not None for path in paths], bool)
    if key == rooted:
        return np.array([path.startswith(key) for path in paths], bool)
    return np.array([rooted in path for path in paths], bool)


def _on_suggestions(snapshot: Snapshot, field: str, choose: Callable[[Column], Array]) -> Passing:
    try:
        suggestions = suggestions_of(snapshot, field)
    except TooFewExamplesError as error:
        return np.zeros(len(snapshot.live), bool), [str(error)]
    accuracy = percent(suggestions.accuracy)
    notice = f"These values of {field} are only suggested. In cross-validation, {accuracy} were right."
    return _on_columns(snapshot, suggested_columns(snapshot, suggestions), choose), [notice]


def _on_field(snapshot: Snapshot, field: str, choose: Callable[[Column], Array]) -> Array:
    return _on_columns(snapshot, field_columns(snapshot, field), choose)


def _on_columns(snapshot: Snapshot, columns: list[Column], choose: Callable[[Column], Array]) -> Array:
    marks = np.zeros(len(snapshot.live), bool)
    for column, base in zip(columns, snapshot.bases, strict=False):
        marks[base + column.rows[choose(column)[column.codes]]] = True
    return marks


def _joined(marks: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, bool), *marks])


def _among(wanted: set[str], column: Column) -> Array:
    return np.array([key in wanted for key in column.keys], bool)


def _inside(ranges: Array, bounds: Range) -> Array:
    """`1995` is not in `1995-06..`."""
    return np.asarray((bounds[0] <= ranges[:, 0]) & (ranges[:, 1] <= bounds[1]))


def _with_words(wanted: str, column: Column) -> Array:
    """The values that hold all the words, in any order."""
    keys, chosen = column.keys, np.zeros(len(column.keys), bool)
    codes: range | list[int] = range(len(keys))
    for word in dict.fromkeys(piece.strip(",;") for piece in wanted.split()):
        stem = word.removesuffix("*")
        ending = f"(?!{_SPACED_LETTER})" if stem == word else ""
        search = re.compile(f"(?<!{_SPACED_LETTER}){re.escape(stem)}{ending}").search
        codes = [code for code in codes if stem in keys[code] and search(keys[code])]
    chosen[codes] = True
    return chosen
