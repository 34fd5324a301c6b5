"""Suggested and confirmed values as columns, so that they are filtered and counted like stored ones."""

import numpy as np

from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.search.categories.examples import is_folder
from semplex.search.categories.suggesting import Suggestions, decisions_of
from semplex.search.operators.columns import Column, columns_of, is_stored

SUGGESTED = "suggested."  # before a field's name


def suggested_field(snapshot: Snapshot, name: str) -> str:
    """The field whose suggestions a filter of this name selects, or nothing."""
    if not name.startswith(SUGGESTED) or is_stored(snapshot, name):
        return ""
    field = name.removeprefix(SUGGESTED)
    return field if is_known(snapshot, field) or is_folder(snapshot, field) else ""


def is_known(snapshot: Snapshot, field: str) -> bool:
    """Whether it is stored, or a person has given documents values of it."""
    return is_stored(snapshot, field) or bool((one := decisions_of(snapshot).get(field)) and one.confirmed)


def suggested_columns(snapshot: Snapshot, suggestions: Suggestions) -> list[Column]:
    """By segment."""
    used = np.unique(suggestions.values[suggestions.values != ABSENT])
    labels, columns = [suggestions.examples.labels[value] for value in used.tolist()], []
    for segment, base in snapshot:
        values = suggestions.values[base : base + len(segment)]
        rows = np.flatnonzero(values != ABSENT)
        columns.append(Column.of(labels, rows, np.searchsorted(used, values[rows])))
    return columns


def field_columns(snapshot: Snapshot, field: str) -> list[Column]:
    """By segment: the stored values, and the confirmed ones of the documents that have none."""
    columns = [columns_of(segment)[field] for segment in snapshot.segments]
    if not (decisions := decisions_of(snapshot).get(field)):
        return columns
    confirmed = {id: value for id, value in decisions.confirmed.items() if value}
    values, joined = list(confirmed.values()), []
    for segment, column in zip(snapshot.segments, columns, strict=True):
        rows = segment.content.ids.find(list(confirmed))
        places = np.flatnonzero((rows != ABSENT) & ~np.isin(rows, column.rows))
        joined.append(column.adding(Column.of(values, rows[places], places)) if len(places) else column)
    return joined
