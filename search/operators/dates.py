"""Orders documents by their `date` field."""

import numpy as np

from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import columns_of
from semplex.search.ranked import Ranked


def by_date(snapshot: Snapshot, ranked: Ranked, newest_first: bool) -> Ranked:
    """By first day. Undated ones come last, and ties keep their order."""
    days = np.full(len(snapshot.live), np.nan)
    for segment, base in snapshot:
        column = columns_of(segment)["date"]
        days[base + column.rows] = column.periods[column.codes, 0]
    days = days[ranked.documents]
    return ranked.take(np.argsort(-days if newest_first else days, kind="stable"))
