"""Multi-word concepts: runs of keywords that stand together far more often than chance would have it."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.knowledge.sample import CONNECTOR, OTHER_WORD, SPACE, Sample, count_documents, intern_sequences

LONGEST = 4
LEAST_COHESION = 0.3  # normalised pointwise mutual information: 0 is chance, 1 is never apart
FRAGMENT_SHARE = 0.7  # a run that is part of one longer run this often is no concept by itself


@dataclass(frozen=True)
class Collocations:
    """Each mention of a multi-word concept in a sample."""

    sizes: Array  # by concept: its number of positions
    positions: Array  # by mention
    concepts: Array  # by mention


@dataclass(frozen=True)
class _Runs:
    """The frequent runs of one length."""

    at: Array  # by position: the run that starts there, or -1
    counts: Array  # by run
    first: Array  # by run: a position where it starts


def find_collocations(sample: Sample, support: int) -> Collocations:
    """The cohesive runs of 2 to LONGEST words that occur in at least `support` passages."""
    words, passages = sample.keywords.values, sample.keywords.rows
    singles = _Runs(np.maximum(words, OTHER_WORD), np.bincount(words[words >= 0]), np.empty(0, np.int64))
    continues = np.append((words != OTHER_WORD) & (sample.gaps <= SPACE), np.zeros(LONGEST, bool))
    levels = {1: singles}
    for size in range(2, LONGEST + 1):
        begins = np.flatnonzero((levels[size - 1].at >= 0) & continues[size - 1 : size - 1 + len(words)])
        levels[size] = _frequent_runs(words, begins, size, passages, support)
    sizes: list[Array] = []
    positions, concepts = [], []
    for size in range(2, LONGEST + 1):
        is_concept = _is_cohesive(levels, size, words) & ~_is_fragment(levels, size, words)
        numbers = np.append(np.where(is_concept, np.cumsum(is_concept) - 1 + sum(map(len, sizes)), -1), -1)
        starts = np.flatnonzero(levels[size].at >= 0)
        found = numbers[levels[size].at[starts]]
        sizes.append(np.full(is_concept.sum(), size))
        positions.append(starts[found >= 0])
        concepts.append(found[found >= 0])
    return Collocations(np.concatenate(sizes), np.concatenate(positions), np.concatenate(concepts))


def concepts_by_passage(sample: Sample, collocations: Collocations, keyword_count: int) -> Ragged:
    """Each passage's mentions of keywords and of collocations, which are numbered after the keywords."""
    keywords = sample.keywords.where(sample.keywords.values >= 0)
    rows = np.concatenate([keywords.rows, sample.keywords.rows[collocations.positions]])
    values = np.concatenate([keywords.values, (collocations.concepts + keyword_count).astype(np.int32)])
    return Ragged.grouped(rows, values, len(keywords))


def _frequent_runs(words: Array, begins: Array, size: int, passages: Array, support: int) -> _Runs:
    table, codes = intern_sequences(words, begins, begins + size)
    is_frequent = count_documents(codes, passages[begins], len(table)) >= support
    survives = is_frequent[codes]
    begins, runs = begins[survives], (np.cumsum(is_frequent) - 1)[codes[survives]]
    at, first = np.full(len(words), -1, np.int32), np.empty(is_frequent.sum(), np.int64)
    at[begins], first[runs] = runs, begins
    return _Runs(at, np.bincount(runs), first)


def _is_cohesive(levels: dict[int, _Runs], size: int, words: Array) -> Array:
    """Whether each run ends in a keyword, and holds together at every place where it could be cut."""
    runs, total = levels[size], levels[1].counts.sum()
    is_cohesive = (words[runs.first + size - 1] >= 0) & (words[runs.first] != words[runs.first + 1])
    for cut in range(1, size):
        end = cut - (words[runs.first + cut - 1] == CONNECTOR)
        begin = cut + (words[runs.first + cut] == CONNECTOR)
        left = _count_at(levels, runs.first, end)
        right = _count_at(levels, runs.first + begin, size - begin)
        information = np.log(runs.counts * total / np.maximum(left * right, 1))
        is_cohesive &= (left * right > 0) & (information >= LEAST_COHESION * np.log(total / runs.counts))
    return np.asarray(is_cohesive)


def _is_fragment(levels: dict[int, _Runs], size: int, words: Array) -> Array:
    runs = levels[size]
    is_fragment = np.zeros(len(runs.counts), bool)
    if longer := levels.get(size + 1):
        is_whole = words[longer.first + size] >= 0
        for offset in (0, 1):
            inner = runs.at[longer.first + offset]
            parts, counts = inner[is_whole & (inner >= 0)], longer.counts[is_whole & (inner >= 0)]
            is_fragment[parts[counts >= FRAGMENT_SHARE * runs.counts[parts]]] = True
    return is_fragment


def _count_at(levels: dict[int, _Runs], positions: Array, sizes: Array) -> Array:
    """How often the run of each given start and size occurs; 0 where there is no such run."""
    counts = np.zeros(len(positions))
    for size, runs in levels.items():
        counts[sizes == size] = np.append(runs.counts, 0)[runs.at[positions[sizes == size]]]
    return counts
