"""Where a reader of one document stops: at what was typed, and never at an expansion.

The words of a quoted phrase count only together.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.search.highlight.marks import Marker, Span, find_marks
from semplex.search.operators.quotes import count_quotes, quote_spans
from semplex.search.query import Query
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import PASSAGE, Occurrences
from semplex.search.searcher import Searcher


@dataclass(frozen=True)
class Stops:
    passages: list[int]  # those of the document that hold something typed, ascending
    best: int | None  # the first with quoted text, or else the best for the loose words
    marker: Marker  # of the quoted text, and of the words outside quotes

    def matches(self, paragraph: str) -> list[tuple[float, Span]]:
        """Each match with its weight. Quoted text outweighs any word."""
        weights, quoted = self.marker.weights, quote_spans(paragraph, self.marker.quotes)
        marks = find_marks(paragraph, weights, self.marker.analyser)
        return [(np.inf, span) for span in quoted] + [
            (weights[term], (start, end)) for start, end, term in marks
        ]


def find_stops(searcher: Searcher, query: Query, id: str) -> Stops:
    """Goes by the postings, so only quoted signs make it read the document's text."""
    snapshot, quotes, terms = searcher.snapshot, query.reading.quotes, _loose_terms(searcher, query)
    if (document := snapshot.find_one(id)) == ABSENT:
        raise SemplexError(f"The index has no document {id!r}. Give the id of a hit.")
    occurrences = Occurrences.find(snapshot, terms, np.array([document], np.int32))
    with_words = occurrences.table[occurrences.table[:, PASSAGE] >= 0, PASSAGE]
    with_quoted = np.flatnonzero(count_quotes(quotes, *snapshot.locate(document)))
    best = None
    if len(with_quoted):
        best = int(with_quoted.min())
    elif len(with_words):
        best = int(occurrences.best_passages(terms.weights)[0][0])
    passages = np.union1d(with_words, with_quoted).tolist()
    return Stops(passages, best, Marker.of(terms, terms.weights, snapshot.analyser, quotes))


def _loose_terms(searcher: Searcher, query: Query) -> Terms:
    """The query's terms, less those that stand only within quotes."""
    typed = query.reading.terms
    rest = Counter(dict(zip(typed.names, typed.given.tolist(), strict=True)))
    for quote in query.reading.quotes:
        rest.subtract(bag_of_terms(quote.words, searcher.analyser))
    return query.terms.take(np.flatnonzero([rest[name] > 0 for name in query.terms.names]))
