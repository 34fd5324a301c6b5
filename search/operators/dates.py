"""The days of each document's `date`."""

import numpy as np

from semplex.core.kernel import Array
from semplex.search.operators.columns import columns_of
from semplex.search.operators.notation import DateNotation

YEAR = 10_000  # days are numbered YYYYMMDD


def days_of(order: DateNotation) -> Array:
    """(documents, 2): the first and last day, or NaN. `03/04/2020` is read as the other dates are written."""
    days = np.full((len(order.snapshot.live), 2), np.nan)
    for (segment, base), written in zip(order.snapshot, order.columns, strict=True):
        column = columns_of(segment)["date"]
        days[base + column.rows] = column.periods[column.codes, 0]
        documents, exact = base + written.rows, order.ranges(written)[written.codes]
        agrees = exact[:, 0] // YEAR == days[documents, 0] // YEAR
        days[documents[agrees]] = exact[agrees]
    return days
