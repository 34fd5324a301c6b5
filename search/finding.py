"""The steps of a search from an understood query to scored candidates, and which documents match."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.search.expansion.candidates import expand
from semplex.search.matching.matches import Matches
from semplex.search.operators.listing import with_rest
from semplex.search.operators.sorting import order_by
from semplex.search.query import Query
from semplex.search.ranked import Ranked
from semplex.search.ranking.evidence import gather_evidence
from semplex.search.ranking.fusion import Scored, score, score_plainly
from semplex.search.ranking.order import order
from semplex.search.retrieval.leaders import retrieve
from semplex.search.searcher import Searcher

LONGEST_ECHO = 200  # characters of a corrected query, in its notice


class Found:
    """All that a query finds. `scored` is None where BM25 alone ranks."""

    def __init__(
        self, searcher: Searcher, query: Query, scored: Scored | None, matches: Matches | None
    ) -> None:
        self.searcher, self.query, self.scored = searcher, query, scored
        self.matches = matches or Matches(searcher, query, scored)

    def best(self, k: int) -> Ranked:
        """The matches first."""
        reading = self.query.reading
        if self.scored:
            ranked = order(self.scored, self.matches, k)
        else:
            ranked = score_plainly(self.searcher, self.query, k)
        return with_rest(ranked, reading.allowed, k) if reading.lists_rest else ranked

    def sorted(self, sort: str, k: int) -> Ranked:
        """The matches in the order asked for, and then the weak hits, best first."""
        count = int(np.count_nonzero(self.matching))
        ranked = self.best(max(count, k))
        places = order_by(self.searcher.snapshot, ranked.documents[:count], sort)
        return ranked.take(np.append(places, np.arange(len(places), len(ranked)))[:k])

    def rescored(self, scored: Scored) -> Found:
        """The same documents match."""
        return Found(self.searcher, self.query, scored, self.matches)

    @property
    def notices(self) -> list[str]:
        """Where the query was not taken literally. A correction comes first."""
        corrected, notices = self.query.corrected, self.query.reading.notices
        if not corrected:
            return [*notices]
        shown = corrected[:LONGEST_ECHO] + "…" * (len(corrected) > LONGEST_ECHO)
        return [f"Showing results for “{shown}”. A literal search keeps your spelling.", *notices]

    @cached_property
    def hits(self) -> Array:
        """Marks those of all pages."""
        reading = self.query.reading
        if reading.is_listing or reading.lists_rest:
            return reading.allowed
        marks = self.searcher.bm25.matches(self.query.terms) & reading.allowed
        if self.scored:
            expanded = self.scored.expanded
            marks[expanded.candidates] = marks[expanded.retrieved.synonyms.documents] = True
        return np.asarray(marks)

    @cached_property
    def matching(self) -> Array:
        """Marks the hits that match the query as a whole."""
        return self.hits if self.query.reading.is_listing else self.hits & self.matches.marks


def find(searcher: Searcher, query: Query, unfiltered: Query | None = None) -> Found:
    """Where the query has filters, its `unfiltered` form decides what matches."""
    matches = find(searcher, unfiltered).matches if unfiltered else None
    if matches and query.subnet:
        query = replace(query, seeds=matches.near_best[query.reading.allowed[matches.near_best]])
    if not (query.subnet and (retrieved := retrieve(searcher, query))):
        return Found(searcher, query.plain(), None, matches)
    expanded = expand(searcher, query, retrieved)
    return Found(searcher, query, score(gather_evidence(searcher, query, expanded)), matches)
