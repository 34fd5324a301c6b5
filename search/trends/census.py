"""Which concepts each dated document of a commit mentions. It is taken on first use, and never stored."""

from dataclasses import dataclass, field
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import Strings
from semplex.indexer.segments.content import FIRST_PASSAGE, LABELS, TITLE
from semplex.indexer.segments.phrases import keys_of_words
from semplex.indexer.segments.postings import stop_terms
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.senses import Senses
from semplex.knowledge.trends.growth import FEWEST_DOCUMENTS
from semplex.knowledge.trends.spotting import Examples, Held, Trie, spot
from semplex.search.trends.dating import dates_of

_SPACE = ord(" ")


@dataclass(frozen=True)
class Census:
    """Its concepts are the words of the segments and the phrases of the knowledge base.

    So a word counts as soon as it is searchable, though the base was mined before it came.
    """

    concepts: Strings  # as in the knowledge base: keys, joined by spaces
    sizes: Array  # by concept: its words
    held: Held
    examples: Examples
    names: dict[int, str] = field(default_factory=dict)  # those that have been worked out


_taken: WeakKeyDictionary[Snapshot, Census] = WeakKeyDictionary()
_taking = Lock()  # requests that come together share one pass over the words


def census_of(snapshot: Snapshot) -> Census:
    """The snapshot must have a segment."""
    with _taking:
        if snapshot not in _taken:
            _taken[snapshot] = _take(snapshot)
        return _taken[snapshot]


def _take(snapshot: Snapshot) -> Census:
    senses = snapshot.knowledge.senses if snapshot.knowledge else Senses()
    words = [
        keys_of_words(segment, np.arange(len(segment.postings.word_terms)), senses)
        for segment in snapshot.segments
    ]
    concepts = Strings.of_rows(Ragged.join([_common_words(snapshot, words), *_phrases(snapshot)]))[0]
    keys, sequences = _split(concepts.text)
    trie, examples, is_dated = (
        Trie.of(sequences, len(keys)),
        Examples.none(len(concepts)),
        dates_of(snapshot).is_dated,
    )
    pieces = []
    for (segment, base), own in zip(snapshot, words, strict=True):
        stream, bounds = segment.content.stream, _bounds(segment, is_dated[base : base + len(segment)])
        pieces.append(spot(trie, keys.find_rows(own)[stream.codes], stream.gaps, bounds, base, examples))
    held = Held(
        Ragged.join([piece.concepts for piece in pieces]),
        np.concatenate([piece.is_stressed for piece in pieces]),
    )
    return Census(concepts, sequences.sizes, held, examples)


def _common_words(snapshot: Snapshot, words: list[Ragged]) -> Ragged:
    """The keys that enough documents may have, less stop words, numbers and single letters."""
    keys, frequencies = [], []
    for segment, own in zip(snapshot.segments, words, strict=True):
        terms, text = segment.postings.word_terms[:, 0], segment.postings.terms.text
        is_word = (text.values[text.starts[:-1]] > ord("9")) & (text.sizes > 1)
        chosen = np.flatnonzero((is_word & ~stop_terms(segment.postings.terms))[terms])
        keys.append(own.take(chosen))
        frequencies.append(segment.document_frequencies[terms[chosen]])
    table, codes = Strings.of_rows(Ragged.join(keys))
    return table.text.take(
        np.flatnonzero(np.bincount(codes, np.concatenate(frequencies)) >= FEWEST_DOCUMENTS)
    )


def _phrases(snapshot: Snapshot) -> list[Ragged]:
    """Those that the collection uses, and not only a vocabulary."""
    if not (knowledge := snapshot.knowledge):
        return []
    used = np.flatnonzero(knowledge.semnet.passages)
    return [knowledge.concepts.text.take(used[used >= len(knowledge.idf)])]


def _split(names: Ragged) -> tuple[Strings, Ragged]:
    """The distinct keys, and each name as a row of them."""
    spaces = names.where(names.values == _SPACE)
    at = np.flatnonzero(names.values == _SPACE)
    begins, ends = np.sort(np.append(names.starts[:-1], at + 1)), np.sort(np.append(names.starts[1:], at))
    keys, codes = Strings.intern(names.values, begins, ends)
    return keys, Ragged(codes, starts_of(spaces.sizes + 1))


def _bounds(segment: Segment, is_counted: Array) -> Array:
    """Of each title and body, as `spot` takes them. Labels, such as a list of authors, lie between."""
    parts, starts = segment.content.parts, segment.content.stream.starts
    firsts = parts[:-1]
    edges = np.stack([firsts + TITLE, firsts + LABELS, firsts + FIRST_PASSAGE, parts[1:]], axis=1)
    return np.asarray(starts[edges].astype(np.int64) * is_counted[:, None]).reshape(-1, 2, 2)
