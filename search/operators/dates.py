"""Orders documents by their `date` field."""

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import columns_of


def date_order(snapshot: Snapshot, documents: Array, newest_first: bool) -> Array:
    """Places in `documents`, by first day. Undated ones come last, and ties keep their order."""
    days = np.full(len(snapshot.live), np.nan)
    for segment, base in snapshot:
        column = columns_of(segment)["date"]
        days[base + column.rows] = column.periods[column.codes, 0]
    return np.argsort(-days[documents] if newest_first else days[documents], kind="stable")
