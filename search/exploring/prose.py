"""Tells running text from tables, lists and captions, which have hardly any stop words."""

from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.segments.postings import stop_terms
from semplex.indexer.segments.segment import Segment
from semplex.indexer.text.analyser import STOP_MARK
from semplex.indexer.text.languages import CONNECTORS

REACH = 8  # words on either side
LEAST_SHARE = 0.5  # of the stop words that the segment's text has on average
WORDS_SAMPLED = 4000
LINKING = sorted({STOP_MARK + word for word in ("of", *CONNECTORS.values())})  # captions have these too

_known: WeakKeyDictionary[Segment, tuple[Array, float]] = WeakKeyDictionary()


def is_prose(segment: Segment, positions: Array) -> Array:
    """By position. In a language without stop words, everything is."""
    is_stop, usual = _stop_words(segment)
    around = segment.content.stream.codes.take(positions[:, None] + np.arange(-REACH, REACH + 1), mode="clip")
    return np.asarray(is_stop[around].sum(axis=1) >= int(LEAST_SHARE * usual * (2 * REACH + 1)))


def _stop_words(segment: Segment) -> tuple[Array, float]:
    """Marks them in the segment's table of words, and gives their share of its text."""
    if segment not in _known:
        codes = segment.content.stream.codes
        stops = stop_terms(segment.postings.terms)
        stops[np.setdiff1d(segment.postings.terms.find(LINKING), ABSENT)] = False
        is_stop = stops[segment.postings.word_terms[:, 0]]
        sample = is_stop[codes[:: len(codes) // WORDS_SAMPLED + 1]]
        _known[segment] = is_stop, sample.sum() / max(len(sample), 1)
    return _known[segment]
