"""Counts each document once, although OCR may add or change it after the update's first commit."""

from collections.abc import Collection

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot


def count_changes(before: Snapshot, after: Snapshot, ids: Collection[str]) -> Array:
    """How many of these documents were added, changed and deleted."""
    counts = np.zeros(3, np.int64)
    for old, new in zip(_digests(before, ids), _digests(after, ids), strict=True):
        if old != new:
            counts[0 if old is None else 2 if new is None else 1] += 1
    return counts


def _digests(snapshot: Snapshot, ids: Collection[str]) -> list[int | None]:
    def digest(document: int) -> int:
        segment, row = snapshot.locate(document)
        return int(segment.content.digests[row])

    return [
        None if document == ABSENT else digest(document) for document in snapshot.find(list(ids)).tolist()
    ]
