"""Short pieces of stored text, spread evenly over a collection."""

from collections.abc import Iterator

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.segments.content import LABELS, Content
from semplex.indexer.segments.revision import Rows
from semplex.indexer.text.recognition import Excerpt

EXCERPTS, EXCERPT_BYTES = 600, 300  # a share of a tenth is then measured to about 0.012
FULL_WEIGHT_BYTES = 5_000
_GOLDEN = (5**0.5 - 1) / 2  # its multiples fall evenly, and in step with no pattern in the documents' order


def weigh(content: Content, rows: Array) -> Array:
    """Each document's say: its bytes if it is short, and their logarithm if it is long."""
    begins, ends = _byte_ranges(content, rows)
    return np.asarray(FULL_WEIGHT_BYTES * np.log1p((ends - begins) / FULL_WEIGHT_BYTES))


def total_weight(documents: Rows) -> float:
    return sum(float(weigh(segment.content, rows).sum()) for segment, rows in documents)


def draw_excerpts(documents: Rows) -> Iterator[Excerpt]:
    """From titles and passages, by the documents' weights. The same documents give the same excerpts."""
    total = total_weight(documents)
    points = np.sort(np.arange(1, EXCERPTS + 1) * _GOLDEN % 1) * total
    first, drawn = 0, set()
    for segment, rows in documents:
        content, weights = segment.content, weigh(segment.content, rows)
        limits = np.cumsum(weights)
        own = points[(points >= 0) & (points < limits[-1])] if len(rows) else points[:0]
        places = np.searchsorted(limits, own, side="right")
        begins, ends = _byte_ranges(content, rows[places])
        offsets = ends - 1 - ((limits[places] - own) / weights[places] * (ends - begins - 1)).astype(np.int64)
        parts = np.searchsorted(content.text.starts, offsets, side="right") - 1
        for row, part, offset in zip(rows[places].tolist(), parts.tolist(), offsets.tolist(), strict=True):
            piece = (offset - content.text.starts.item(part)) // EXCERPT_BYTES
            if part != content.parts[row] + LABELS and (first, part, piece) not in drawn:
                drawn.add((first, part, piece))
                text = content.text[part][piece * EXCERPT_BYTES :][:EXCERPT_BYTES]
                yield first + row, text.tobytes().decode(errors="ignore")
        points, first = points - weights.sum(), first + len(segment)


def _byte_ranges(content: Content, rows: Array) -> tuple[Array, Array]:
    return content.text.starts[content.parts[rows]], content.text.starts[content.parts[rows + 1]]
