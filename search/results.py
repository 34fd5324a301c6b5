"""What a search returns. The total and the facets are computed only when asked for."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from semplex.search.highlight.matching import Matching
from semplex.search.highlight.snippet import Span, find_marks
from semplex.search.hit import Hit
from semplex.search.operators.facets import FacetValue, count_facets
from semplex.search.ranking.expansion import Expansion
from semplex.search.retrieval.vectors import model_of
from semplex.search.subnet import Node

LONGEST_ECHO = 200  # characters of a corrected query, in its notice


class Results:
    """One page of hits, and how the query was understood.

    `mode` is the one that ranked them. `corrected` is the query that was searched, if not the one typed.
    """

    def __init__(
        self, query: str, mode: str, matching: Matching, hits: list[Hit], corrected: str | None
    ) -> None:
        self.query, self.mode, self.hits, self.corrected = query, mode, hits, corrected
        self._matching = matching

    @property
    def notices(self) -> list[str]:
        """Where the query was not taken literally. A correction comes first."""
        notices, snapshot = self._matching.reading.notices, self._matching.bm25.snapshot
        if self.mode == "full" and "vectors" in snapshot.stages and not model_of(snapshot):
            notices = [*notices, "The index's model is gone, so vectors played no part. Run `semplex index`."]
        if not self.corrected:
            return notices
        shown = self.corrected[:LONGEST_ECHO] + "…" * (len(self.corrected) > LONGEST_ECHO)
        return [f"Showing results for “{shown}”. A literal search keeps your spelling.", *notices]

    @cached_property
    def total(self) -> int:
        """How many hits all pages hold together."""
        return int(np.count_nonzero(self._matching.all_hits))

    @cached_property
    def facets(self) -> dict[str, list[FacetValue]]:
        """By field: its commonest values among the hits of all pages."""
        return count_facets(self._matching.bm25.snapshot, self._matching.all_hits)

    @property
    def subnet(self) -> list[Node]:
        return self._matching.evidence.subnet if self._matching.evidence else []

    @property
    def expansions(self) -> list[Expansion]:
        return self._matching.expansions

    def marks(self, text: str) -> list[Span]:
        """The matches of this query in any text, such as a title or a passage."""
        found = find_marks(text, self._matching.weights, self._matching.bm25.snapshot.analyser)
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
