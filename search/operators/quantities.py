"""Whether a field holds numbers or dates, and the order of its values. They are read as filters read them."""

import re
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import Column, columns_of
from semplex.search.operators.dates import YEAR
from semplex.search.operators.notation import DateNotation, NumberNotation

SAMPLED = 200  # distinct values of a field, which tell what it holds
MOST_PLACEHOLDERS = 5  # so many distinct words, such as "n/a" and "unknown", do not make it a field of text
LONGEST_DATE = 60  # characters; a longer value is text that mentions a date
DAY = 86_400  # seconds
EXACT_FLOATS = 2.0**53  # from here on, whole numbers share their floats

_SEVERAL = re.compile(r"[;|\n]")
_TIME = re.compile(
    r"(?<![\d:+-])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?|(?= ?[ap]\.?m\b))"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?:utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)


@dataclass(frozen=True)
class Survey:
    """What a sample of a field's live values says of it."""

    is_sortable: bool
    is_date: bool
    varies: bool  # it is sortable, and not all documents are alike in it
    other: str  # a value that is no number or date, if there is one


def survey(snapshot: Snapshot, field: str) -> Survey:
    """Reads only a sample of the values, so it builds no column."""
    values, holders = [], 0
    for segment in snapshot.segments:
        sampled, count = columns_of(segment).sample(field, SAMPLED)
        values += sampled
        holders += count
    places = np.arange(len(values))
    column = _apart(Column.of(values, places, places))
    is_short = np.array([len(key) <= LONGEST_DATE for key in column.keys], bool)
    is_number, is_date = column.is_number, ~np.isnan(column.periods).all(axis=(1, 2)) & is_short
    has_dates = is_date.sum() > is_number.sum()  # `2019` is both, and leaves it to the others
    is_read = is_date if has_dates else is_number
    count, others = int(is_read.sum()), np.flatnonzero(~is_read)
    is_sortable = count > 0 and len(others) <= max(count, MOST_PLACEHOLDERS)
    varies = is_sortable and (count > 1 or (not len(others) and holders < snapshot.document_count))
    return Survey(is_sortable, bool(has_dates), varies, column.labels[others[0]] if len(others) else "")


def extremes(snapshot: Snapshot, field: str, is_date: bool) -> Array:
    """(2, documents): the rank of each one's least and greatest value among all values, or NaN."""
    notation = (DateNotation if is_date else NumberNotation)(snapshot, field)
    columns = notation.columns = list(map(_apart, notation.columns))
    read = _moments if is_date else _numbers
    parts = [read(column, notation.ranges(column)[:, 0]) for column in columns]
    coarse, fine = np.concatenate(parts, axis=1)
    order = np.lexsort((fine, coarse))
    ranks = np.zeros(len(order))
    ranks[order[1:]] = np.cumsum((coarse[order[1:]] != coarse[order[:-1]]) | (np.diff(fine[order]) != 0))
    ranks[np.isnan(coarse)] = np.nan
    found, first = np.full((2, len(snapshot.live)), np.nan), 0
    for column, base in zip(columns, snapshot.bases, strict=False):
        np.fmin.at(found[0], base + column.rows, ranks[first + column.codes])
        np.fmax.at(found[1], base + column.rows, ranks[first + column.codes])
        first += len(column.keys)
    return found


def _apart(column: Column) -> Column:
    """With `3; 5`, as a cell of a table has it, taken for two values."""
    if not any(map(_SEVERAL.search, column.labels)):
        return column
    floats = set(column.floats)
    values = (
        float(column.keys[code]) if code in floats else [one for one in _SEVERAL.split(label) if one.strip()]
        for code, label in enumerate(column.labels)
    )
    return Column.of(values, column.rows, column.codes)


def _numbers(column: Column, values: Array) -> Array:
    """(2, keys): each number as a float, and what rounding took from a long whole one."""
    lost = np.zeros(len(values))
    for code in np.flatnonzero(np.isfinite(values) & (np.abs(values) >= EXACT_FLOATS)).tolist():
        if column.keys[code].removeprefix("-").isdecimal():
            lost[code] = int(column.keys[code]) - int(values[code])
    return np.array([values, lost])


def _moments(column: Column, days: Array) -> Array:
    """(2, keys): the day on which each begins, and the second; in UTC where it gives its zone."""
    known = np.nan_to_num(days).astype(np.int64)
    months = ((known // YEAR - 1970) * 12 + known // 100 % 100 - 1).astype("datetime64[M]")
    ordinals = months.astype("datetime64[D]").astype(np.int64) + known % 100
    carried, seconds = np.divmod(np.fromiter(map(_seconds, column.keys), float, len(days)), DAY)
    return np.array([np.where(np.isnan(days), np.nan, ordinals + carried), seconds])


def _seconds(key: str) -> float:
    """Since midnight; 0 for a date without a time."""
    if not (":" in key or "m" in key) or not (time := _TIME.search(key)):
        return 0
    hour = int(time["hour"]) % 12 + 12 * (time["half"] == "p") if time["half"] else int(time["hour"])
    ahead = (int(time["hours"] or 0) * 60 + int(time["minutes"] or 0)) * (-1 if time["sign"] == "-" else 1)
    return (hour * 60 + int(time["minute"] or 0) - ahead) * 60 + float(time["second"] or 0)
