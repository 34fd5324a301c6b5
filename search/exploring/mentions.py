"""Where the live documents mention a concept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.mining.capitals import acronym_of, in_capitals
from semplex.indexer.segments.phrases import find_phrases, keys_of_words
from semplex.indexer.segments.segment import Segment
from semplex.knowledge.sample import SPACE
from semplex.knowledge.senses import Senses, term_of
from semplex.search.exploring.prose import is_prose


class Mention(NamedTuple):
    segment: Segment
    position: int
    size: int  # in words

    @property
    def words(self) -> list[str]:
        """Folded, but not stemmed."""
        return list(map(self.segment.content.stream.spell, range(self.position, self.position + self.size)))


class Mentions(NamedTuple):
    """All those of one concept."""

    segments: Sequence[Segment]
    positions: list[Array]  # by segment, ascending
    size: int  # in words

    @staticmethod
    def find(segments: Sequence[Segment], keys: Sequence[str], senses: Senses, gap: int = SPACE) -> Mentions:
        """Where the keys stand in a row, with no wider gap between them."""
        return Mentions(segments, [_positions(segment, keys, senses, gap) for segment in segments], len(keys))

    @property
    def total(self) -> int:
        return sum(map(len, self.positions))

    def sample(self, most: int) -> list[Mention]:
        """At most `most`, spread evenly over the segment that has most."""
        segment, positions = max(self.by_segment(), key=lambda pair: len(pair[1]))
        return [Mention(segment, position, self.size) for position in spread(positions, most).tolist()]

    def within(self, segment: Segment, row: int, most: int) -> list[Mention]:
        """At most `most` in the running text of one document."""
        positions = self.positions[self.segments.index(segment)]
        begin, end = np.searchsorted(
            positions, [segment.content.body_starts(row), segment.content.bounds[row + 1]]
        )
        own = positions[begin:end][is_prose(segment, positions[begin:end])]
        return [Mention(segment, position, self.size) for position in spread(own, most).tolist()]

    def by_segment(self) -> list[tuple[Segment, Array]]:
        return list(zip(self.segments, self.positions, strict=True))

    def titled(self) -> list[Array]:
        """By segment: the rows whose whole title is a mention."""
        found = []
        for segment, positions in self.by_segment():
            content = segment.content
            rows = content.rows_at(positions)
            found.append(rows[(content.bounds[rows] == positions) & (content.title_sizes(rows) == self.size)])
        return found


def spread(values: Array, most: int) -> Array:
    """At most `most` of the values, evenly spaced."""
    return values if len(values) <= most else values[np.arange(most) * len(values) // most]


def _positions(segment: Segment, keys: Sequence[str], senses: Senses, gap: int) -> Array:
    terms = list(map(term_of, keys))
    numbers = segment.postings.terms.find(terms)
    if ABSENT in numbers:
        return np.empty(0, np.int32)
    if len(terms) == 1:
        positions = segment.postings.positions[numbers[0]]
    else:
        gaps = np.full(len(terms), gap, np.uint8)
        positions = find_phrases(segment, Ragged.of([numbers.tolist()]), gaps).values
    if acronym := acronym_of(keys[0]):
        positions, senses = in_capitals(acronym, segment, positions), Senses()
    for at in np.flatnonzero(senses.terms.find(terms) != ABSENT).tolist():
        codes, places = np.unique(segment.content.stream.codes[positions + at], return_inverse=True)
        is_meant = Strings.of([keys[at]]).find_rows(keys_of_words(segment, codes, senses)) != ABSENT
        positions = positions[is_meant[places]]
    return (
        positions[segment.live[segment.content.rows_at(positions)]] if segment.files.tombstones else positions
    )
