"""Where two concepts meet in running text."""

from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.segments.segment import Segment
from semplex.search.exploring.mentions import Mention, Mentions, spread
from semplex.search.exploring.prose import is_prose
from semplex.search.exploring.reports import Sentence
from semplex.search.exploring.sentences import best_sentence, sentence_holding

MOST_PROBED = 5000  # mentions in a segment
SENTENCES_TRIED = 12
TELLING_DISTANCE = 5  # words; neighbours in a list stand closer, and what is further is seldom one statement


class Meeting(NamedTuple):
    one: Mention
    other: Mention


def find_meetings(one: Mentions, other: Mentions, most: int) -> list[Meeting]:
    """Pairs of mentions in one passage, the most telling first; of each document one before a second."""
    tables = [
        _pair_up(number, segment, own, other.positions[number], one.size, other.size)
        for number, (segment, own) in enumerate(one.by_segment())
    ]
    table = np.concatenate(tables)
    best = table[np.lexsort((table[:, 1], table[:, 0]))[:most], 2:].tolist()
    return [
        Meeting(
            Mention(one.segments[number], here, one.size), Mention(one.segments[number], there, other.size)
        )
        for number, here, there in best
    ]


def sentence_with(one: Mentions, other: Mentions) -> Sentence | None:
    return best_sentence(map(sentence_holding, find_meetings(one, other, SENTENCES_TRIED)))


def _pair_up(number: int, segment: Segment, ones: Array, others: Array, size: int, other_size: int) -> Array:
    """A row for each meeting: whether its document has a better, its fault, `number`, and both positions."""
    if len(ones) > len(others):
        return _pair_up(number, segment, others, ones, other_size, size)[:, [0, 1, 2, 4, 3]]
    stream, ones = segment.content.stream, spread(ones, MOST_PROBED)
    places = np.concatenate(
        [np.searchsorted(others, ones - other_size, "right") - 1, np.searchsorted(others, ones + size)]
    )
    is_there = (places >= 0) & (places < len(others))
    here, there = np.tile(ones, 2)[is_there], others[places[is_there]]
    is_near = stream.parts_at(here) == stream.parts_at(there)
    here, there = here[is_near], there[is_near]
    is_text = is_prose(segment, here) & is_prose(segment, there)
    here, there = here[is_text], there[is_text]
    faults = np.abs(np.abs(here - there) - TELLING_DISTANCE)
    order = np.argsort(faults, kind="stable")
    is_repeat = np.ones(len(here), bool)
    is_repeat[order[np.unique(segment.content.rows_at(here[order]), return_index=True)[1]]] = False
    return np.column_stack([is_repeat, faults, np.full(len(here), number), here, there])
