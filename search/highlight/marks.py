"""Finds the words of a query in a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import LONGEST_WORD, Analyser
from semplex.search.operators.literals import Literal
from semplex.search.operators.quotes import Quote, quote_spans
from semplex.search.retrieval.bm25 import Terms

SIGNS = " "  # stands for the term of a match of quoted signs

type Span = tuple[int, int]
type Mark = tuple[int, int, str]  # its start, end and term


@dataclass(frozen=True)
class Marker:
    weights: Mapping[str, float]  # by term to mark
    analyser: Analyser
    quotes: Sequence[Quote] = ()

    @staticmethod
    def of(terms: Terms, weights: Array, analyser: Analyser, quotes: Sequence[Quote]) -> Marker:
        """The terms' variants are marked too."""
        own = dict(zip(terms.names, weights.tolist(), strict=True))
        variants = {mark: own[name] for name, one in terms.variants.items() for mark in one.marks}
        return Marker(variants | own, analyser, quotes)

    def find(self, text: str) -> list[Mark]:
        """Ascending. A match of quoted signs takes the place of the words within it."""
        marks = find_marks(text, self.weights, self.analyser)
        if not self.quotes or not (
            spans := quote_spans(text, [one for one in self.quotes if isinstance(one, Literal)])
        ):
            return marks
        covered = {at for span in spans for at in range(*span)}
        apart = [mark for mark in marks if covered.isdisjoint(range(*mark[:2]))]
        return sorted([*apart, *((start, end, SIGNS) for start, end in spans)])

    def spans(self, text: str) -> list[Span]:
        return [(start, end) for start, end, _ in self.find(text)]


def find_marks(text: str, weights: Mapping[str, float], analyser: Analyser) -> list[Mark]:
    """The start, end and term of each word that has one of the terms."""
    marks, spans_of, at = [], analyser.spans, 0
    for chunk in text.replace("\n", " ").split(" "):
        for term, start, end in spans_of(chunk) if len(chunk) <= LONGEST_WORD else analyser.find_spans(chunk):
            if term in weights:
                marks.append((at + start, at + end, term))
        at += len(chunk) + 1
    return marks
