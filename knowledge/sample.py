"""Text as the knowledge base sees it: keywords at their positions."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings

# What stands before a word, from the closest tie to the widest gap.
JOINED, SPACE, PUNCTUATION, PARAGRAPH = range(4)

OTHER_WORD = -1
CONNECTOR = -2  # no keyword, but it may stand inside a concept: "angle of attack"


@dataclass(frozen=True)
class Sample:
    """Passages in document order."""

    keywords: Ragged  # by passage, for each position: a keyword's number, OTHER_WORD or CONNECTOR
    gaps: Array  # beside keywords.values
    documents: Array  # by passage, ascending

    def paragraphs(self) -> tuple[Ragged, Array]:
        """The keywords of each paragraph, and its document."""
        starts = np.flatnonzero(self.gaps == PARAGRAPH)
        rows = Ragged(self.keywords.values, np.append(starts, len(self.gaps)))
        return rows.where(rows.values >= 0), self.documents_at(starts)

    def documents_at(self, positions: Array) -> Array:
        return self.documents[np.searchsorted(self.keywords.starts, positions, side="right") - 1]

    def take(self, passages: Array) -> Sample:
        gaps = Ragged(self.gaps, self.keywords.starts).take(passages).values
        return Sample(self.keywords.take(passages), gaps, self.documents[passages])


def draw(sizes: Array, budget: int) -> Array:
    """A seeded random choice of rows, ascending, whose sizes add up to about `budget`; all, if they fit."""
    share = budget / max(int(sizes.sum()), 1)
    return np.flatnonzero(np.random.default_rng(0).random(len(sizes)) < share)


def intern_sequences(values: Array, begins: Array, ends: Array) -> tuple[Strings, Array]:
    """Number the distinct sequences among the ranges of `values`, by treating them as bytes."""
    width = np.int64(values.itemsize)
    return Strings.intern(values.view(np.uint8), begins * width, ends * width)


@kernel
def count_documents(codes: Array, documents: Array, code_count: int) -> Array:
    """In how many documents each code occurs. `documents`, beside `codes`, must ascend."""
    counts, last = np.zeros(code_count, np.int32), np.full(code_count, -1, np.int32)
    for i in range(len(codes)):
        counts[codes[i]] += last[codes[i]] != documents[i]
        last[codes[i]] = documents[i]
    return counts


def distinct_mentions(mentions: Ragged, concept_count: int) -> Ragged:
    """The first of each concept in each row."""
    return mentions.where(_first_mentions(mentions.values, mentions.starts, concept_count))


@kernel
def _first_mentions(concepts: Array, starts: Array, concept_count: int) -> Array:
    is_first, seen_in = np.empty(len(concepts), np.bool_), np.full(concept_count, -1, np.int32)
    for passage in range(len(starts) - 1):
        for i in range(starts[passage], starts[passage + 1]):
            is_first[i] = seen_in[concepts[i]] != passage
            seen_in[concepts[i]] = passage
    return is_first
