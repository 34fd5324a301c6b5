"""The documents that have a value of a field: stored with them, or confirmed by a person."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT
from semplex.corpora.metadata.fields import SYNONYMS
from semplex.indexer.segments.labels import UPLOADS
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import Column, columns_of, is_stored, key_of, shared_depth, typable

FOLDER = "folder"


@dataclass(frozen=True)
class Examples:
    """A cell for each value of each live document."""

    labels: list[str]  # the distinct values, in the order of their keys
    documents: Array
    values: Array  # places in the labels
    is_decided: Array  # by document: it has a value, or a person has said that none fits

    @property
    def counts(self) -> Array:
        return np.bincount(self.values, minlength=len(self.labels))


def field_name(snapshot: Snapshot, name: str) -> str:
    """As a query gives it. `tags` is `keywords`, as it is when documents are read."""
    name = typable(name.encode(errors="replace").decode().strip().lower())
    return name if is_stored(snapshot, name) else SYNONYMS.get(name, name)


def is_folder(snapshot: Snapshot, field: str) -> bool:
    return field == FOLDER and not is_stored(snapshot, field)


def stored_cells(snapshot: Snapshot, field: str) -> list[tuple[str, Array]]:
    """Each spelling of a value, and live documents that have it."""
    cells = []
    for segment, base in snapshot:
        columns = columns_of(segment)
        column: Column = (
            columns.folders(snapshot.catalogue.paths) if is_folder(snapshot, field) else columns[field]
        )
        is_live = segment.live[column.rows]
        holders = Ragged.grouped(column.codes[is_live], column.rows[is_live] + base, len(column.labels))
        cells += [(label, holders[code]) for code, label in enumerate(column.labels) if len(holders[code])]
    if is_folder(snapshot, field):  # the top folder, which holds all the others, is no category
        cells = [(label, own) for label, own in cells if label + "/" != UPLOADS]
        depth = shared_depth(label for label, _ in cells)
        cells = [(label, own) for label, own in cells if label.count("/") >= depth]
    return [(label, own) for label, own in cells if key_of(label)]


def gather_examples(snapshot: Snapshot, field: str, confirmed: Mapping[str, str]) -> Examples:
    """A value that a document has itself counts before a confirmed one."""
    cells, is_decided = stored_cells(snapshot, field), np.zeros(len(snapshot.live), bool)
    for _, documents in cells:
        is_decided[documents] = True
    for value, document in zip(confirmed.values(), snapshot.find(list(confirmed)).tolist(), strict=True):
        if document != ABSENT and not is_decided[document]:
            is_decided[document] = True
            if key_of(value):
                cells.append((value, np.array([document])))
    labels = dict(sorted({key_of(label): label for label, _ in reversed(cells)}.items()))
    places = {key: place for place, key in enumerate(labels)}
    values = np.repeat(
        np.array([places[key_of(label)] for label, _ in cells], int), [len(own) for _, own in cells]
    )
    documents = np.concatenate([np.empty(0, np.int64), *(own for _, own in cells)])
    return Examples(list(labels.values()), documents, values, is_decided)
