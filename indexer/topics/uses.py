"""The mentions of concepts in the openings of documents, and what each says about its document.

Naming is part of indexing, which has no tagger. But it has many mentions, and the stop words around them
tell enough: an adjective closes no noun phrase, a verb opens none, and a table has no stop words.
"""

from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.segments.phrases import concepts_at
from semplex.indexer.segments.postings import stop_terms
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, Analyser
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.indexer.topics.openings import by_segment, openings
from semplex.knowledge.sample import JOINED, SPACE, intern_sequences

WORDS_READ = 300  # of each document
OPENERS = {  # of a noun phrase. In other languages, any stop word is taken for one
    "dutch": "de het een van in op voor met uit door aan zijn haar hun deze",
    "english": "the a an of in on for with from by at between into its their his her our these each such",
    "french": "le la les un une des du de au aux en dans sur par avec son sa ses leur leurs ce cette ces",
    "italian": "il lo la i gli le un una di del della dei delle al alla in nel nella con su",
    "portuguese": "o os as um uma de do da dos das em no na nos nas ao com por pelo pela seu sua",
    "spanish": "el la los las un una de del al en con por su sus este esta",
}
LEAST_STOP_SHARE = 0.05  # of the words. A text with fewer shows nothing of its grammar
ARTICLES, COPULAS = "a an the any", "is was are were"
MOST_MODIFIERS = 4  # words between an opener and its noun
LEAST_CLOSING, LEAST_WHOLE = 0.25, 0.1  # shares of a noun's mentions
CONTEXT = 3  # words on either side. Mentions with the same are boilerplate, and share the worth of one
REACH = 8  # words on either side, in which running text has at least half its usual stop words
HALVING_STOPS = 20  # a mention after so many stop words counts half. A table before the text costs nothing
WHOLE, PARTIAL, STRAY, DEFINING = 0.7, 0.25, 0.02, 2.0  # what a mention is worth; one in a title is worth 1


class Uses(NamedTuple):
    """In columns."""

    concepts: Array
    documents: Array
    positions: Array  # in the document's segment
    sizes: Array  # in words
    opens: Array  # an article or a preposition leads up to it
    closes: Array  # a stop word or punctuation follows it
    worth: Array

    def take(self, chosen: Array) -> Uses:
        return Uses(*(column[chosen] for column in self))


def find_uses(snapshot: Snapshot, documents: Array) -> Uses:
    """The documents ascend, and there is at least one."""
    pieces = (
        _uses(snapshot, segment, rows, documents[at]) for segment, rows, at in by_segment(snapshot, documents)
    )
    return Uses(*map(np.concatenate, zip(*pieces, strict=True)))


def are_nouns(uses: Uses, count: int) -> Array:
    """By concept: whether it often is a whole noun phrase."""
    mentions, closing, whole = (
        np.bincount(uses.concepts, weights, count)
        for weights in (None, uses.closes, uses.opens & uses.closes)
    )
    return np.asarray((closing >= LEAST_CLOSING * mentions) & (whole >= LEAST_WHOLE * mentions))


def _uses(snapshot: Snapshot, segment: Segment, rows: Array, documents: Array) -> Uses:
    assert snapshot.knowledge
    read, stream = openings(segment, rows, WORDS_READ), segment.content.stream
    named = concepts_at(segment, read.values, snapshot.knowledge)
    begins, ends = named.begins, named.begins + named.sizes
    terms, gaps = segment.postings.word_terms[stream.codes[read.values], 0], stream.gaps[read.values]
    is_stop = stop_terms(segment.postings.terms)[terms]
    is_opener, is_defining = _cues(segment, terms, is_stop, snapshot.analyser)
    # The last word before each mention that is a stop word, or has punctuation after it.
    places = np.arange(len(terms))
    is_last = np.append(gaps[1:] > SPACE, True)
    leaders = np.append(0, np.maximum.accumulate(np.where(is_stop | is_last, places, 0)))[begins]
    is_led = ~is_last[leaders] & (gaps[begins] == SPACE) & (begins - leaders <= MOST_MODIFIERS + 1)
    stop_follows = np.append(is_stop & (gaps != JOINED), False)[ends] & ~is_last[ends - 1]
    closes = is_last[ends - 1] | stop_follows
    is_led &= (begins - leaders == 1) | ~stop_follows | is_defining[leaders]  # "the bird lives in" has a verb
    is_prose = _is_prose(is_stop & (terms != segment.postings.terms.find([snapshot.analyser.connector])))[
        begins
    ]
    opens = is_led & is_opener[leaders] & is_prose
    is_unspaced = 2 * np.count_nonzero(gaps == JOINED) > len(gaps)
    if is_unspaced or is_stop.sum() < LEAST_STOP_SHARE * len(is_stop):
        opens = closes = np.ones_like(opens)
    owners, is_body = np.divmod(read.rows[begins], 2)
    worth = np.select(
        [opens & closes & is_defining[leaders], opens & closes, is_prose],
        [DEFINING, WHOLE, PARTIAL],
        STRAY,
    )
    worth = np.where(
        is_body,
        worth / (1 + _counts_before(read, is_stop)[begins] / HALVING_STOPS),
        np.where(closes, 1, PARTIAL),
    )
    worth /= np.where(is_body, _copies(terms, begins, ends), 1)
    return Uses(named.numbers, documents[owners], read.values[begins], named.sizes, opens, closes, worth)


def _cues(segment: Segment, terms: Array, is_stop: Array, analyser: Analyser) -> tuple[Array, Array]:
    """Marks the words that open a noun phrase, and those that open a definition, as in "is a"."""
    is_opener, is_article, is_copula = (
        np.isin(terms, segment.postings.terms.find([STOP_MARK + word for word in words.split()]))
        for words in (OPENERS.get(analyser.language, ""), ARTICLES, COPULAS)
    )
    is_defining = is_article & np.roll(is_copula, 1) & (analyser.language == DEFAULT_LANGUAGE)
    return is_opener if analyser.language in OPENERS else is_stop, is_defining


def _counts_before(rows: Ragged, marks: Array) -> Array:
    """Beside the values: how many before each in its row are marked."""
    totals = np.append(0, np.cumsum(marks))
    return np.asarray(totals[:-1] - totals[rows.starts[:-1]].repeat(rows.sizes))


def _is_prose(is_stop: Array) -> Array:
    width = 2 * REACH + 1
    totals = np.cumsum(np.pad(is_stop, (REACH + 1, REACH)))
    return np.asarray(
        totals[width:] - totals[:-width] >= int(width * is_stop.sum() / max(2 * len(is_stop), 1))
    )


def _copies(terms: Array, begins: Array, ends: Array) -> Array:
    """How many mentions have the same words around them, or the same longer run before them."""
    windows = (begins - CONTEXT, ends + CONTEXT), (begins - 2 * CONTEXT, ends)
    contexts = (
        intern_sequences(terms, *(bound.clip(0, len(terms)) for bound in window))[1] for window in windows
    )
    return np.asarray(np.max([np.bincount(codes)[codes] for codes in contexts], axis=0))
