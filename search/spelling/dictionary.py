"""The words that a typo may stand for, and how likely a word is that the collection has not used yet."""

import math
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.core.strings import encode
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.search.spelling.channel import letter_sets, near_words
from semplex.search.spelling.lexicon import code_points, lexicon_of

SYMBOLS = 33  # a letter's last five bits, which tell the letters of one alphabet apart, or the word's edge
EDGE = SYMBOLS - 1
SMOOTHING = 8.0  # in observations: how far a context leans on the next shorter one


class Candidate(NamedTuple):
    word: str
    occurrences: int
    cost: float  # of the slips that would turn it into what was typed


class Dictionary:
    """The words of one segment that are made of letters."""

    def __init__(self, segment: Segment) -> None:
        lexicon = lexicon_of(segment)
        text = lexicon.words.text
        is_sign = (text.values < ord("a")) & (text.values != ord("'"))
        self._numbers = np.flatnonzero(text.where(is_sign).sizes == 0)
        self._words, self._counts = lexicon.words, lexicon.counts[self._numbers]
        self._letters = code_points(text.take(self._numbers))
        self._sets = letter_sets(self._letters.values, self._letters.starts)
        self.trigrams = _count_trigrams(self._letters.values, self._letters.starts)
        self.singletons = int(np.count_nonzero(self._counts == 1))

    def near(self, typed: Ragged, limit: float) -> list[Candidate]:
        places, costs = near_words(
            typed.values, self._letters.values, self._letters.starts, self._sets, limit
        )
        return [
            Candidate(self._words[self._numbers[place]], int(self._counts[place]), cost)
            for place, cost in zip(places, costs, strict=True)
        ]


_dictionaries: WeakKeyDictionary[Segment, Dictionary] = WeakKeyDictionary()


def _dictionaries_of(snapshot: Snapshot) -> list[Dictionary]:
    for segment in snapshot.segments:
        if segment not in _dictionaries:
            _dictionaries[segment] = Dictionary(segment)
    return [_dictionaries[segment] for segment in snapshot.segments]


def candidates(word: str, snapshot: Snapshot, limit: float) -> list[Candidate]:
    """The words of live documents that `word` is within a cost of `limit` of."""
    typed = code_points(encode([word]))
    counts: Counter[tuple[str, float]] = Counter()
    for dictionary in _dictionaries_of(snapshot):
        counts.update({(near.word, near.cost): near.occurrences for near in dictionary.near(typed, limit)})
    return [Candidate(near, count, cost) for (near, cost), count in counts.items()]


def novelty(word: str, snapshot: Snapshot) -> float:
    """The log of how often a collection of this size would be expected to use `word`, though it has not.

    By Good-Turing, unseen words together occur as often as the words seen once. A model of letter
    trigrams shares that out among spellings.
    """
    dictionaries = _dictionaries_of(snapshot)
    trigrams = np.sum([dictionary.trigrams for dictionary in dictionaries], axis=0)
    unigrams, bigrams = trigrams.sum(axis=(0, 1)) + 1, trigrams.sum(axis=0)
    symbols = [EDGE, EDGE, *(ord(letter) & 31 for letter in word), EDGE]
    first, second, third = symbols[:-2], symbols[1:-1], symbols[2:]
    chances = unigrams[third] / unigrams.sum()
    for followers in (bigrams[second], trigrams[first, second]):
        seen = followers[np.arange(len(third)), third]
        chances = (seen + SMOOTHING * chances) / (followers.sum(axis=1) + SMOOTHING)
    singletons = sum(dictionary.singletons for dictionary in dictionaries)
    return math.log(singletons + 1) + float(np.log(chances).sum())


@kernel
def _count_trigrams(letters: Array, starts: Array) -> Array:
    counts = np.zeros((SYMBOLS, SYMBOLS, SYMBOLS), np.int32)
    for word in range(len(starts) - 1):
        first, second = EDGE, EDGE
        for letter in letters[starts[word] : starts[word + 1]]:
            counts[first, second, letter & 31] += 1
            first, second = second, letter & 31
        counts[first, second, EDGE] += 1
    return counts
