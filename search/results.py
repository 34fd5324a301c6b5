"""What a search returns. The total and the facets are computed only when asked for."""

from dataclasses import asdict
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from semplex.core.kernel import Array
from semplex.search.expansion.candidates import Expanded
from semplex.search.expansion.paths import Expansion
from semplex.search.highlight.passages import LazyHighlights
from semplex.search.highlight.snippet import Span, find_marks, with_literals
from semplex.search.hit import Hit
from semplex.search.operators.facets import FacetValue, count_facets
from semplex.search.query import Query
from semplex.search.ranked import Ranked
from semplex.search.retrieval.vectors import model_of
from semplex.search.searcher import Searcher

LONGEST_ECHO = 200  # characters of a corrected query, in its notice


class Results:
    """One page of hits, and how the query was understood.

    `mode` is the one that ranked them. `corrected` is the query that was searched, if not the one typed.
    """

    def __init__(
        self, searcher: Searcher, query: Query, mode: str, expanded: Expanded | None, page: Ranked
    ) -> None:
        self.query, self.corrected, self.subnet = query.typed, query.corrected, query.subnet
        self.mode = mode if searcher.has_full_mode else "keyword"
        self._searcher, self._query, self._expanded = searcher, query, expanded
        self._highlights = LazyHighlights(searcher, query, expanded, page.documents)
        snapshot = searcher.snapshot
        columns = page.documents.tolist(), snapshot.identify_all(page.documents), page.scores.tolist()
        self.hits = list(map(Hit, repeat(snapshot), repeat(self._highlights), *columns, page.shares()))

    @property
    def notices(self) -> list[str]:
        """Where the query was not taken literally. A correction comes first."""
        notices, snapshot = self._query.reading.notices, self._searcher.snapshot
        if self.mode == "full" and snapshot.has_vectors and not model_of(snapshot):
            notices = [*notices, "The index's model is gone, so vectors played no part. Run `semplex index`."]
        if not self.corrected:
            return notices
        shown = self.corrected[:LONGEST_ECHO] + "…" * (len(self.corrected) > LONGEST_ECHO)
        return [f"Showing results for “{shown}”. A literal search keeps your spelling.", *notices]

    @cached_property
    def total(self) -> int:
        """How many hits all pages hold together."""
        return int(np.count_nonzero(self._all_hits()))

    @cached_property
    def facets(self) -> dict[str, list[FacetValue]]:
        """By field: its commonest values among the hits of all pages."""
        return count_facets(self._searcher.snapshot, self._all_hits())

    @property
    def expansions(self) -> list[Expansion]:
        return self._expanded.additions if self._expanded else []

    def marks(self, text: str) -> list[Span]:
        """The matches of this query in any text, such as a title or a passage."""
        highlights = self._highlights.get()
        found = find_marks(text, highlights.weights, self._searcher.snapshot.analyser)
        found = with_literals(found, text, highlights.literals)
        return [(start, end) for start, end, _ in found]

    def to_json(self, *, facets: bool = False) -> dict[str, Any]:
        answer: dict[str, Any] = {
            "query": self.query,
            "mode": self.mode,
            "total": self.total,
            "notices": self.notices,
            "corrected": self.corrected,
            "nodes": [asdict(node) for node in self.subnet],
            "expansions": [asdict(expansion) for expansion in self.expansions],
            "hits": [hit.to_json() for hit in self.hits],
        }
        if facets:
            answer["facets"] = {name: list(map(asdict, values)) for name, values in self.facets.items()}
        return answer

    def _all_hits(self) -> Array:
        """Marks the hits of all pages."""
        reading = self._query.reading
        if reading.is_listing or reading.lists_rest:
            return reading.allowed
        marks = self._searcher.bm25.matches(self._query.terms) & reading.allowed
        if self._expanded:
            marks[self._expanded.candidates] = marks[self._expanded.retrieved.synonyms.documents] = True
        return np.asarray(marks)
