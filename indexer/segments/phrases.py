"""Finds runs of terms in a segment, by looking at the stream around each position of the rarest."""

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, encode
from semplex.indexer.segments.segment import Segment
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.collocations import LONGEST
from semplex.knowledge.naming import Named
from semplex.knowledge.sample import SPACE
from semplex.knowledge.senses import Senses


def find_phrases(segment: Segment, phrases: Ragged, gaps: Array) -> Ragged:
    """For each phrase, the positions where it starts, ascending; deleted documents' too.

    A phrase is a row of the segment's term numbers. `gaps`, beside them, has the widest gap that may
    stand before each.
    """
    stream, postings = segment.content.stream, segment.postings
    positions, starts = _find(
        stream.codes, stream.gaps, postings.word_terms, postings.positions.values,
        postings.positions.starts, phrases.values, phrases.starts, gaps,
    )  # fmt: skip
    return Ragged(positions, starts)


@kernel
def _find(
    stream: Array,
    gaps: Array,
    word_terms: Array,
    positions: Array,
    position_starts: Array,
    terms: Array,
    term_starts: Array,
    widest_gaps: Array,
) -> tuple[Array, Array]:
    rarest, capacity = np.full(len(term_starts) - 1, -1, np.int64), 0
    for phrase in range(len(rarest)):
        fewest = len(positions)
        for i in range(term_starts[phrase], term_starts[phrase + 1]):
            count = position_starts[terms[i] + 1] - position_starts[terms[i]] if terms[i] >= 0 else 0
            if count <= fewest:
                rarest[phrase], fewest = i if count else -1, count
        capacity += fewest * (rarest[phrase] >= 0)
    found, starts, count = np.empty(capacity, np.int32), np.zeros(len(term_starts), np.int64), 0
    for phrase in range(len(rarest)):
        first, size, anchor = (
            term_starts[phrase],
            term_starts[phrase + 1] - term_starts[phrase],
            rarest[phrase],
        )
        if anchor >= 0:
            for position in positions[position_starts[terms[anchor]] : position_starts[terms[anchor] + 1]]:
                start, same = position - (anchor - first), 0
                if start < 0 or start + size > len(stream):
                    continue
                while same < size and word_terms[stream[start + same], 0] == terms[first + same]:
                    if same > 0 and gaps[start + same] > widest_gaps[first + same]:
                        break
                    same += 1
                if same == size:
                    found[count] = start
                    count += 1
        starts[phrase + 1] = count
    return found[:count], starts


def concepts_at(segment: Segment, positions: Array, knowledge: KnowledgeBase) -> Named:
    """The concepts that begin with a concept of one word. They are placed among the positions."""
    stream = segment.content.stream
    codes, places = np.unique(stream.codes[positions], return_inverse=True)
    keys = keys_of_words(segment, codes, knowledge.senses).take(places)
    found = Named.find(knowledge.concepts, keys, stream.gaps[positions] <= SPACE, LONGEST)
    return found.where(np.isin(found.begins, found.begins[found.sizes == 1]))


def keys_of_words(segment: Segment, codes: Array, senses: Senses) -> Ragged:
    """In UTF-8, for some of the words in the segment's table."""
    numbers = segment.postings.word_terms[codes, 0]
    terms = segment.postings.terms.text.take(numbers)
    split, places = np.flatnonzero(senses.terms.find_rows(terms) != ABSENT), np.arange(len(codes))
    words = segment.content.stream.table.take(codes[split])
    places[split] = len(codes) + np.arange(len(split))
    keys = senses.keys(words, segment.postings.terms.take(numbers[split]))
    return Ragged.join([terms, encode(keys)]).take(places)
