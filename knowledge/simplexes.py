"""Maximal keyword simplexes (Lin 2012, sections 2.3 to 3.6).

A simplex is a sequence of keywords that occur in that order, not necessarily side by side, within one
paragraph of enough documents. Every subsequence of one, a face, is a simplex too.
"""

import math
from itertools import pairwise

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, spans
from semplex.core.strings import ABSENT, Strings
from semplex.knowledge.sample import Sample, count_documents, intern_sequences

LONGEST = 7
LEAST_WEIGHT = 0.002  # TF-IDF; one mention passes in 2,000 keywords if at most 1 document in 16 has the word
KEYWORDS_PER_PARAGRAPH = 14  # the sequences of a paragraph double with each keyword more
MOST_SEQUENCES = 100_000  # of one length; beyond it, the threshold rises from that length on
MOST_CANDIDATES = 12_000_000  # of one length; beyond it the threshold rises, which bounds time and memory


def find_simplexes(sample: Sample, idf: Array) -> Ragged:
    """The maximal simplexes of a sample. `idf` is log2(N / df) for each keyword."""
    paragraphs, documents = sample.paragraphs()
    keep = _leading_keywords(paragraphs.values, paragraphs.starts, documents, idf)
    paragraphs = paragraphs.where(keep)
    _, codes = intern_sequences(paragraphs.values, paragraphs.starts[:-1], paragraphs.starts[1:])
    firsts = np.unique(codes, return_index=True)[1]  # repeated text counts once
    threshold = max(2, round(math.log2(np.count_nonzero(np.diff(documents[firsts])) + 2) / 2.8))
    return mine(paragraphs.take(firsts), documents[firsts], threshold)


def mine(paragraphs: Ragged, documents: Array, threshold: int) -> Ragged:
    """The maximal sequences of 2 to LONGEST keywords that occur in at least `threshold` documents.

    `documents`, by paragraph, must ascend. Each level extends the occurrences of the level before.
    """
    keywords, rows = paragraphs.values, paragraphs.rows
    ends, homes = paragraphs.starts[1:][rows], documents[rows]
    lasts, owners = np.arange(len(keywords)), keywords  # each occurrence's last keyword, and its sequence
    levels = [np.arange(keywords.max(initial=0) + 1, dtype=np.int32)[:, None]]
    while len(lasts) and len(levels) < LONGEST:
        if len(levels) > 1 and (ends[lasts] - lasts - 1).sum() > MOST_CANDIDATES:
            return mine(paragraphs, documents, 2 * threshold)
        following = spans(lasts + 1, ends[lasts])
        pairs = np.column_stack([np.repeat(owners, following.sizes), keywords[following.values]])
        table, codes = Strings.of_rows(_as_bytes(pairs))
        supports = count_documents(codes, homes[following.values], len(table))
        if np.count_nonzero(supports >= threshold) > MOST_SEQUENCES:
            threshold = int(np.partition(supports, -MOST_SEQUENCES - 1)[-MOST_SEQUENCES - 1]) + 1
        is_frequent = supports >= threshold
        prefixes, additions = table.text.values.view(np.int32).reshape(-1, 2)[is_frequent].T
        levels.append(np.column_stack([levels[-1][prefixes], additions]))
        survives = is_frequent[codes]
        lasts, owners = (
            following.values[survives],
            (np.cumsum(is_frequent, dtype=np.int32) - 1)[codes[survives]],
        )
    maximal = [_without_faces(level, longer) for level, longer in pairwise(levels[1:])]
    maximal.append(levels[-1] if len(levels) > 1 else np.empty((0, 2), np.int32))
    return Ragged.join([_as_rows(level) for level in reversed(maximal)])


def match(simplexes: Ragged, sample: Sample, idf: Array) -> Ragged:
    """For each document up to the sample's last, the simplexes that one of its paragraphs holds."""
    paragraphs, documents = sample.paragraphs()
    rarest_first = np.lexsort((-idf[simplexes.values], simplexes.rows))
    anchors = simplexes.values[rarest_first[simplexes.starts[:-1]]]
    partners = simplexes.values[rarest_first[simplexes.starts[:-1] + 1]]
    anchored = Ragged.grouped(anchors, np.arange(len(simplexes), dtype=np.int32), len(idf))
    candidates = anchored.starts, anchored.values, partners[anchored.values]
    capacity = 4 * len(paragraphs.values)  # pages that are never written cost no memory
    while True:
        found, starts = np.empty(capacity, np.int32), np.zeros(sample.documents.max(initial=-1) + 2, np.int64)
        capacity = _match(
            paragraphs.values, paragraphs.starts, documents, simplexes.values, simplexes.starts,
            *candidates, found, starts,
        )  # fmt: skip
        if capacity <= len(found):
            return Ragged(found[:capacity], np.maximum.accumulate(starts))


def _as_rows(matrix: Array) -> Ragged:
    return Ragged(matrix.ravel(), np.arange(len(matrix) + 1) * matrix.shape[1])


def _as_bytes(matrix: Array) -> Ragged:
    return _as_rows(np.ascontiguousarray(matrix).view(np.uint8))


def _without_faces(sequences: Array, longer: Array) -> Array:
    faces = np.concatenate([np.delete(longer, column, axis=1) for column in range(longer.shape[1])])
    table, _ = Strings.of_rows(_as_bytes(faces))
    return np.compress(table.find_rows(_as_bytes(sequences)) == ABSENT, sequences, axis=0)


@kernel
def _leading_keywords(keywords: Array, starts: Array, documents: Array, idf: Array) -> Array:
    """Marks the first mention of each paragraph's heaviest keywords, by their TF-IDF in the document."""
    keep = np.zeros(len(keywords), np.bool_)
    counts, seen_in = np.zeros(len(idf), np.int32), np.full(len(idf), -1, np.int32)
    weights, places = np.empty(KEYWORDS_PER_PARAGRAPH), np.empty(KEYWORDS_PER_PARAGRAPH, np.int64)
    first = 0
    while first < len(documents):
        last = first
        while last < len(documents) and documents[last] == documents[first]:
            last += 1
        mentions = keywords[starts[first] : starts[last]]
        for keyword in mentions:
            counts[keyword] += 1
        for paragraph in range(first, last):
            for slot in range(KEYWORDS_PER_PARAGRAPH):
                weights[slot], places[slot] = LEAST_WEIGHT, -1
            for i in range(starts[paragraph], starts[paragraph + 1]):
                weight, lightest = counts[keywords[i]] / len(mentions) * idf[keywords[i]], weights.argmin()
                if seen_in[keywords[i]] != paragraph and weight > weights[lightest]:
                    weights[lightest], places[lightest] = weight, i
                seen_in[keywords[i]] = paragraph
            for place in places:
                if place >= 0:
                    keep[place] = True
        for keyword in mentions:
            counts[keyword] = 0
        first = last
    return keep


@kernel
def _match(
    keywords: Array,
    starts: Array,
    documents: Array,
    vertices: Array,
    vertex_starts: Array,
    anchor_starts: Array,
    anchored: Array,
    partners: Array,
    found: Array,
    found_starts: Array,
) -> int:
    """Writes matches into `found` while it has room, and returns how many there are.

    A simplex is tried only where its two rarest keywords, its anchor and its partner, both occur.
    """
    earliest = np.full(len(anchor_starts), -1, np.int64)  # by keyword; below the paragraph's start if absent
    again = np.empty(len(keywords), np.int32)  # by position: the same keyword's next one, or -1
    matched_in = np.full(len(anchored), -1, np.int32)
    count = 0
    for paragraph in range(len(documents)):
        begin, end, document = starts[paragraph], starts[paragraph + 1], documents[paragraph]
        for i in range(end - 1, begin - 1, -1):
            again[i] = earliest[keywords[i]] if earliest[keywords[i]] > i else -1
            earliest[keywords[i]] = i
        for i in range(begin, end):
            if again[i] >= 0:
                continue
            for j in range(anchor_starts[keywords[i]], anchor_starts[keywords[i] + 1]):
                if earliest[partners[j]] < begin or matched_in[j] == document:
                    continue
                reached = begin - 1
                for vertex in vertices[vertex_starts[anchored[j]] : vertex_starts[anchored[j] + 1]]:
                    at = earliest[vertex]
                    while begin <= at <= reached:
                        at = again[at]
                    reached = at
                    if at < begin:
                        break
                else:
                    matched_in[j] = document
                    if count < len(found):
                        found[count] = anchored[j]
                    count += 1
        found_starts[document + 1] = count
    return count
