"""Finds the documents that pass a filter on their path, date or any other field."""

import fnmatch
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.corpora.formats.table import document_format
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import Column, columns_of, key_of
from semplex.search.operators.ranges import Range, number, period, read_range
from semplex.search.operators.syntax import Atom, Kind

DATE_RELATIONS = {"date": "", "year": "", "after": ">", "before": "<"}
BUILT_IN = frozenset({"title", "path", "type", *DATE_RELATIONS})
EXACT_DIGITS = 15  # a longer number is an identifier: a float would confuse it with its neighbours
_SPACED_LETTER = "[0-9a-z\u00c0-\u0dff]"  # of the scripts that put spaces between words
_YEARS = re.compile(r"^(\d{4})[-–](\d{4})$")


class UnreadableFilterError(Exception):
    """The message says what the filter's value should have been."""


def is_field(snapshot: Snapshot, name: str) -> bool:
    return name in BUILT_IN or _is_stored(snapshot, name)


def read_filter(snapshot: Snapshot, atom: Atom) -> Callable[[Segment], Array]:
    """A function that marks the rows of a segment, deleted ones too, that pass the filter."""
    field, key = atom.field, key_of(atom.text) + "*" * (atom.kind is Kind.PREFIX)
    if field == "path":
        return partial(_on_path, key.replace("\\", "/").removeprefix("./"), atom.relation == "=")
    if field == "date" or (field in DATE_RELATIONS and not _is_stored(snapshot, field)):
        days = read_range(DATE_RELATIONS[field] or atom.relation, _YEARS.sub(r"\1..\2", key), period)
        if days is None:
            raise UnreadableFilterError("a date such as 2015, 2015-06-30 or 2010..2015")
        return partial(_on_field, "date", partial(_within, None, days))
    if atom.relation == "=":
        return partial(_on_field, field, partial(_among, {key}))
    if field == "type":
        suffix = key.removeprefix(".")
        return partial(_on_field, field, partial(_among, {suffix, document_format(f"a.{suffix}") or suffix}))
    if atom.relation or ".." in key:
        numbers, days = (read_range(atom.relation, key, read) for read in (number, period))
        if numbers or days:
            return partial(_on_field, field, partial(_within, numbers, days))
        if atom.relation or number(key.partition("..")[0])[0] >= 0:
            raise UnreadableFilterError("a range of numbers or dates such as >10 or 10..20")
    return partial(_on_field, field, partial(_with_words, key))


def _is_stored(snapshot: Snapshot, name: str) -> bool:
    return any(name in columns_of(segment).names for segment in snapshot.segments)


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


def _on_field(field: str, choose: Callable[[Column], Array], segment: Segment) -> Array:
    column, marks = columns_of(segment)[field], np.zeros(len(segment), bool)
    marks[column.rows[choose(column)[column.codes]]] = True
    return marks


def _among(wanted: set[str], column: Column) -> Array:
    return np.array([key in wanted for key in column.keys], bool)


def _within(numbers: Range | None, days: Range | None, column: Column) -> Array:
    """A date passes if all of it lies in the range: `1995` is not in `1995-06..`."""
    chosen, is_number = np.zeros(len(column.keys), bool), np.zeros(len(column.keys), bool)
    if numbers:
        chosen = (numbers[0] <= column.numbers) & (column.numbers <= numbers[1])
        is_number = ~np.isnan(column.numbers)
    if days and not is_number.all():
        chosen |= ~is_number & (days[0] <= column.periods[:, 0]) & (column.periods[:, 1] <= days[1])
    return chosen


def _with_words(wanted: str, column: Column) -> Array:
    """The values that hold all the words, in any order. A number matches only an equal number."""
    keys, chosen = column.keys, np.zeros(len(column.keys), bool)
    codes: range | list[int] = range(len(keys))
    for word in dict.fromkeys(piece.strip(",;") for piece in wanted.split()):
        stem = word.removesuffix("*")
        ending = f"(?!{_SPACED_LETTER})" if stem == word else ""
        search = re.compile(f"(?<!{_SPACED_LETTER}){re.escape(stem)}{ending}").search
        codes = [code for code in codes if stem in keys[code] and search(keys[code])]
    chosen[codes] = True
    if len(wanted) <= EXACT_DIGITS and not np.isnan(value := number(wanted)[0]):
        return np.where(np.isnan(column.numbers), chosen, column.numbers == value)
    return chosen
