"""The labels of vocabularies and acronyms, and the documents that have them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings, encode
from semplex.indexer.mining.capitals import CASE_SAMPLE, CASELESS, are_mostly_acronyms, cases_in, is_acronym
from semplex.indexer.segments.phrases import find_phrases, keys_of_words
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, fold
from semplex.knowledge.sample import SPACE
from semplex.knowledge.senses import Senses, form_of, term_of


class Label(NamedTuple):
    written: str  # as its vocabulary or definition has it
    keys: tuple[str, ...]

    @property
    def terms(self) -> list[str]:
        return list(map(term_of, self.keys))

    @property
    def keywords(self) -> list[str]:
        return [term for term in self.terms if term[0] != STOP_MARK]

    @property
    def is_acronym(self) -> bool:
        return len(self.keys) == 1 and is_acronym(self.written)

    def spells(self, word: str) -> bool:
        """Whether a folded word has the letters of this acronym, or of its plural."""
        return form_of(word) in (letters := fold(self.written), letters + "s")


class Typed(NamedTuple):
    """A label in a query."""

    label: Label
    start: int  # its characters
    end: int
    synonyms: list[tuple[Label, float]]  # with the certainty that each means the same, the most certain first
    is_stated: bool = True  # by a vocabulary of the user's own or by a definition, and not by WordNet


def holders(terms: Sequence[str], snapshot: Snapshot, gap: int = SPACE) -> tuple[Array, Array]:
    """The live documents that have the terms as a phrase, ascending, and how often each does."""
    return _counted(_mentions(terms, snapshot, gap))


def label_holders(label: Label, snapshot: Snapshot) -> tuple[Array, Array]:
    """As `holders`, but an acronym must be in capitals, and a word in the label's sense of its stem."""
    assert snapshot.knowledge
    senses = snapshot.knowledge.senses
    return _counted(
        (
            segment,
            base,
            _in_capitals(label, segment, found)
            if label.is_acronym
            else _in_sense(label, senses, segment, found),
        )
        for segment, base, found in _mentions(label.terms, snapshot, SPACE)
    )


def is_ordinary(label: Label, snapshot: Snapshot, choose: Callable[[Array], Array] | None = None) -> bool:
    """Whether it is only stop words, like `WHO`, or an acronym that documents often have in lower case.

    Of the documents with its letters, `choose` gives the places of those that decide. With none, all do.
    """
    if not label.keywords or not label.is_acronym:
        return not label.keywords
    documents, parts = _last_spellings(label, snapshot)
    places = choose(documents) if choose else documents[:0]
    places = places if len(places) else np.arange(0, len(documents), max(1, len(documents) // CASE_SAMPLE))
    owners = np.searchsorted(snapshot.bases, documents[places], side="right") - 1
    cases = [_cases(label, snapshot.segments[one], parts[places[owners == one]]) for one in np.unique(owners)]
    return (
        bool(cases) and not are_mostly_acronyms(np.concatenate(cases), np.zeros(len(places), int), 1).item()
    )


def _mentions(terms: Sequence[str], snapshot: Snapshot, gap: int) -> Iterator[tuple[Segment, int, Array]]:
    """Each segment that may have the phrase, its base, and the positions in its live documents."""
    for segment, base in snapshot:
        numbers = segment.postings.terms.find(terms)
        if ABSENT not in numbers:
            phrase = Ragged(numbers, np.array([0, len(numbers)]))
            found = find_phrases(segment, phrase, np.full(len(numbers), gap, np.uint8)).values
            yield (
                segment,
                base,
                found[segment.live[segment.content.rows_at(found)]] if segment.files.tombstones else found,
            )


def _counted(mentions: Iterator[tuple[Segment, int, Array]]) -> tuple[Array, Array]:
    documents = [segment.content.rows_at(positions) + base for segment, base, positions in mentions]
    return np.unique(np.concatenate([np.empty(0, np.int64), *documents]).astype(np.int32), return_counts=True)


def _in_sense(label: Label, senses: Senses, segment: Segment, positions: Array) -> Array:
    for at in np.flatnonzero(senses.terms.find(label.terms) != ABSENT).tolist():
        codes, places = np.unique(segment.content.stream.codes[positions + at], return_inverse=True)
        has_key = Strings.of([label.keys[at]]).find_rows(keys_of_words(segment, codes, senses)) != ABSENT
        positions = positions[has_key[places]]
    return positions


def _in_capitals(label: Label, segment: Segment, positions: Array) -> Array:
    """Text without any capital gets the benefit of the doubt."""
    positions = _spelled(label, segment, positions)
    parts, places = np.unique(segment.content.stream.parts_at(positions), return_inverse=True)
    return np.asarray(positions[_cases(label, segment, parts)[places] >= CASELESS])


def _spelled(label: Label, segment: Segment, positions: Array) -> Array:
    stream = segment.content.stream
    codes, places = np.unique(stream.codes[positions], return_inverse=True)
    return np.asarray(positions[np.array(list(map(label.spells, stream.table.take(codes))), bool)[places]])


def _last_spellings(label: Label, snapshot: Snapshot) -> tuple[Array, Array]:
    """The documents with the acronym's letters in any case, and the last part of each that has them."""
    documents, parts = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for segment, base, positions in _mentions(label.terms, snapshot, SPACE):
        positions = _spelled(label, segment, positions)[::-1]
        rows, lasts = np.unique(segment.content.rows_at(positions), return_index=True)
        documents.append(rows + base)
        parts.append(segment.content.stream.parts_at(positions[lasts]))
    return np.concatenate(documents).astype(np.int32), np.concatenate(parts)


def _cases(label: Label, segment: Segment, parts: Array) -> Array:
    return cases_in(segment, parts, encode([label.written]), np.zeros(len(parts), np.int32))
