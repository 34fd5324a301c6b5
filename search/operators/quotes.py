"""Where a query's quoted words and signs stand, in a document or in a text."""

from collections.abc import Iterable, Sequence

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.segments.segment import Segment
from semplex.indexer.text.analyser import Analyser, tokens, words
from semplex.search.operators.literals import Literal
from semplex.search.operators.text import phrase_starts

type Span = tuple[int, int]


class Phrase:
    """Words in a row. It belongs to one search."""

    def __init__(self, text: str, analyser: Analyser) -> None:
        self.words, self._analyser = words(text), analyser
        self._starts: dict[Segment, Array] = {}

    def held_by(self, segment: Segment, parts: Array) -> Array:
        if segment not in self._starts:
            self._starts[segment] = phrase_starts(segment, self.words, self._analyser)
        starts, bounds = self._starts[segment], segment.content.stream.starts
        return np.asarray(np.searchsorted(starts, bounds[parts]) < np.searchsorted(starts, bounds[parts + 1]))

    def spans(self, text: str) -> list[Span]:
        found, size = list(tokens(text)), len(self.words)
        terms = [self._analyser.terms(word)[0] for word in (*self.words, *(word for word, _, _ in found))]
        wanted, terms = terms[:size], terms[size:]
        spans = (
            (found[at][1], found[at + size - 1][2])
            for at, term in enumerate(terms)
            if term == wanted[0] and terms[at : at + size] == wanted
        )
        return [(start, end) for start, end in spans if "\n\n" not in text[start:end]]


type Quote = Phrase | Literal


def count_quotes(quotes: Iterable[Quote], segment: Segment, row: int) -> Array:
    """By passage of a document: how many of them it holds."""
    content = segment.content
    parts = np.arange(content.parts[row] + FIRST_PASSAGE, content.parts[row + 1])
    counts = np.zeros(len(parts), np.int64)
    for quote in quotes:
        counts += (
            quote.held_by(segment, parts)
            if isinstance(quote, Phrase)
            else quote.held_by(content, parts, parts + 1)
        )
    return counts


def quote_spans(text: str, quotes: Sequence[Quote]) -> list[Span]:
    """The matches of them all, ascending, with those that overlap made one."""
    merged: list[Span] = []
    for start, end in sorted(span for quote in quotes for span in quote.spans(text)):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
