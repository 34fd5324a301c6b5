"""Counts the values of fields over a set of documents, each with the filter that selects it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.categories.suggesting import decisions_of, shown_suggestions
from semplex.search.operators.columns import Column, columns_of, key_of, shared_depth
from semplex.search.operators.filters import BUILT_IN
from semplex.search.operators.suggested import SUGGESTED, field_columns, suggested_columns
from semplex.search.operators.tokens import QUOTE
from semplex.search.operators.topics import topic_filter, topic_name
from semplex.search.topics.points import layout_of

MOST_VALUES = 20  # of a field; years and topics are all given
MOST_OTHER_FIELDS = 8
MOST_VARIETY = 1000  # a field with more distinct values than this does not suit, unless it is USUAL
LONGEST_LABEL = 80
MOST_NUMBERS = 10  # more distinct numbers are measurements, not classes
USUAL = ("author", "keywords")
UNSUITED = frozenset({"", "url", "doi", "date_text", *BUILT_IN, *USUAL})


@dataclass(frozen=True)
class FacetValue:
    """Adding `filter` to the query keeps the `count` documents that have this value."""

    value: str
    count: int
    filter: str


def count_facets(snapshot: Snapshot, marks: Array) -> dict[str, list[FacetValue]]:
    """The facets that have a value among the marked documents. Years descend; the rest go by count."""
    shown = shown_suggestions(snapshot)
    facets = {
        "type": _field_facet(snapshot, marks, "type"),
        "year": _year_facet(snapshot, marks),
        "folder": _folder_facet(snapshot, marks),
        topic_name(snapshot): _topic_facet(snapshot, marks),
        **{name: _field_facet(snapshot, marks, name) for name in (*USUAL, *class_fields(snapshot))},
        **{
            SUGGESTED + name: _column_facet(
                snapshot, marks, SUGGESTED + name, suggested_columns(snapshot, one)
            )
            for name, one in shown.items()
        },
    }
    return {name: values for name, values in facets.items() if values}


def exact_filter(name: str, value: str) -> str:
    return f"{name}:={_quoted(value)}"


def class_fields(snapshot: Snapshot) -> list[str]:
    names = {name for segment in snapshot.segments for name in columns_of(segment).names} | set(
        decisions_of(snapshot)
    )
    suited = (name for name in sorted(names - UNSUITED - {"folder"}) if _suits(snapshot, name))
    return list(islice(suited, MOST_OTHER_FIELDS))


def _suits(snapshot: Snapshot, name: str) -> bool:
    """Whether a field sorts documents into classes: its values are short, few and shared."""
    if any(columns_of(segment).variety(name) > MOST_VARIETY for segment in snapshot.segments):
        return False
    columns = field_columns(snapshot, name)
    keys = {key for column in columns for key in column.keys}
    is_measure = len(keys) > MOST_NUMBERS and all(column.is_number.all() for column in columns)
    is_shared = len(keys) < sum(len(column.rows) for column in columns)
    return is_shared and not is_measure and max(map(len, keys)) <= LONGEST_LABEL


def _field_facet(snapshot: Snapshot, marks: Array, name: str) -> list[FacetValue]:
    return _column_facet(snapshot, marks, name, field_columns(snapshot, name))


def _column_facet(snapshot: Snapshot, marks: Array, name: str, columns: list[Column]) -> list[FacetValue]:
    counts = _count(snapshot, marks, columns, MOST_VALUES + 1)
    return [
        FacetValue(label, count, exact_filter(name, label))
        for label, count in _commonest(counts)
        if key_of(label)
    ]


def _topic_facet(snapshot: Snapshot, marks: Array) -> list[FacetValue]:
    if not snapshot.topics:
        return []
    layout = layout_of(snapshot)
    counts = np.bincount(layout.topics[marks] + 1)[1:]
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    return [
        FacetValue(layout.labels[one], int(counts[one]), topic_filter(snapshot, one)) for one in commonest
    ]


def _year_facet(snapshot: Snapshot, marks: Array) -> list[FacetValue]:
    years: Counter[str] = Counter()
    for date, count in _count(snapshot, marks, field_columns(snapshot, "date")).items():
        years[date[:4]] += count
    return [FacetValue(year, count, f"date:{year}") for year, count in sorted(years.items(), reverse=True)]


def _folder_facet(snapshot: Snapshot, marks: Array) -> list[FacetValue]:
    """The folders just below the deepest one that holds all the documents."""
    columns = [columns_of(segment).folders(snapshot.catalogue.paths) for segment in snapshot.segments]
    counts = _count(snapshot, marks, columns)
    depth = shared_depth(counts)
    below: Counter[str] = Counter()
    for folder, count in counts.items():
        if folder and len(parts := folder.split("/")) > depth:
            below["/".join(parts[: depth + 1])] += count
    return [FacetValue(name, count, f"path:{_quoted(f'/{name}/')}") for name, count in _commonest(below)]


def _count(
    snapshot: Snapshot, marks: Array, columns: list[Column], most: int | None = None
) -> dict[str, int]:
    """By label, in its first spelling. At least the `most` commonest are there, with exact counts."""
    counts = [column.counts(marks[base:]) for column, base in zip(columns, snapshot.bases, strict=False)]
    totals: Counter[str] = Counter()
    labels: dict[str, str] = {}
    for column, own in zip(columns, counts, strict=True):
        codes = np.flatnonzero(own)
        if most and len(columns) == 1 and len(codes) > most:
            codes = codes[own[codes] >= np.partition(own[codes], -most)[-most]]
        for code, count in zip(codes.tolist(), own[codes].tolist(), strict=True):
            totals[column.keys[code]] += count
            labels.setdefault(column.keys[code], column.labels[code])
    return {labels[key]: count for key, count in totals.items()}


def _commonest(counts: dict[str, int]) -> Iterable[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MOST_VALUES]


def _quoted(value: str) -> str:
    return value if value.isalnum() else f'"{QUOTE.sub(" ", value)}"'
