"""Where the live documents mention a concept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.knowledge.sample import SPACE


class Mention(NamedTuple):
    segment: Segment
    position: int
    size: int  # in words

    @property
    def words(self) -> list[str]:
        """Folded, but not stemmed."""
        return list(map(self.segment.content.stream.spell, range(self.position, self.position + self.size)))


def find_positions(segment: Segment, terms: Sequence[str]) -> Array:
    """Where the terms stand in a row in a live document, ascending."""
    numbers = segment.postings.terms.find(terms)
    if ABSENT in numbers:
        return np.empty(0, np.int32)
    if len(terms) == 1:
        positions = segment.postings.positions[numbers[0]]
    else:
        gaps = np.full(len(terms), SPACE, np.uint8)
        positions = find_phrases(segment, Ragged.of([numbers.tolist()]), gaps).values
    return (
        positions[segment.live[segment.content.rows_at(positions)]] if segment.files.tombstones else positions
    )


def is_mentioned_title(segments: Sequence[Segment], terms: Sequence[str]) -> bool:
    """Whether the terms are the whole title of a live document, and stand in another as well."""
    is_title, documents = False, 0
    for segment in segments:
        positions, content = find_positions(segment, terms), segment.content
        rows = content.rows_at(positions)
        is_title |= bool(
            np.any((content.bounds[rows] == positions) & (content.title_sizes(rows) == len(terms)))
        )
        documents += len(np.unique(rows))
    return is_title and documents > 1


def sample_mentions(segments: Sequence[Segment], terms: Sequence[str], most: int) -> list[Mention]:
    """At most `most` mentions, spread evenly over the segment that has most."""
    found = [(segment, find_positions(segment, terms)) for segment in segments]
    segment, positions = max(found, key=lambda pair: len(pair[1]))
    return [Mention(segment, position, len(terms)) for position in spread(positions, most).tolist()]


def spread(values: Array, most: int) -> Array:
    """At most `most` of the values, evenly spaced."""
    return values if len(values) <= most else values[np.arange(most) * len(values) // most]
