"""What a search returns. The total and the facets are computed only when asked for."""

from functools import cached_property
from itertools import repeat
from typing import NotRequired, TypedDict

import numpy as np
from msgspec import to_builtins

from semplex.core.wording import percent
from semplex.search.expansion.paths import Expansion
from semplex.search.finding import Found
from semplex.search.highlight.marks import Span
from semplex.search.highlight.passages import Highlights
from semplex.search.highlight.stops import Stops, find_stops
from semplex.search.hit import Hit, HitReport
from semplex.search.meaning.model import model_of
from semplex.search.operators.facets import FacetValue, count_facets
from semplex.search.ranked import Ranked
from semplex.search.subnet import Node
from semplex.search.trends.matches import timeline_of
from semplex.search.trends.reports import Period


class SearchReport(TypedDict):
    query: str
    mode: str
    total: int
    matches: int
    answered: bool | None
    notices: list[str]
    corrected: str | None
    nodes: list[Node]
    expansions: list[Expansion]
    hits: list[HitReport]
    facets: NotRequired[dict[str, list[FacetValue]]]


class Results:
    """One page of hits, and how the query was understood.

    `mode` is the one that ranked them. `corrected` is the query that was searched, if not the one typed.
    """

    def __init__(self, found: Found, page: Ranked, mode: str, passages: int, fallback: str = "") -> None:
        searcher, query = found.searcher, found.query
        self.query, self.corrected, self.subnet = query.typed, query.corrected, query.subnet
        self.mode = mode if searcher.has_full_mode else "keyword"
        self._found, self._fallback, self._documents = found, fallback, page.documents
        self._highlights = Highlights(searcher, query, found.scored, page.documents, passages)
        snapshot = searcher.snapshot
        columns = page.documents.tolist(), snapshot.identify_all(page.documents), page.scores.tolist()
        self.hits = list(map(Hit, repeat(snapshot), repeat(self._highlights), *columns, page.shares()))

    @property
    def notices(self) -> list[str]:
        """Where the query was not taken literally, or a mode had to do without. A correction comes first."""
        notices, snapshot = self._found.notices, self._found.searcher.snapshot
        if self.mode != "keyword" and snapshot.manifest.model and snapshot.segments:
            if not model_of(snapshot):
                notices.append("The index's model is gone, so vectors played no part. Run `semplex index`.")
            elif (share := snapshot.coverage.share) < 1:
                notices.append(
                    f"Vectors cover {percent(share)} of the passages so far. The rest are found by words."
                )
        return [*notices, self._fallback] if self._fallback else notices

    @cached_property
    def total(self) -> int:
        """How many hits all pages hold together."""
        return int(np.count_nonzero(self._found.hits))

    @cached_property
    def matches(self) -> int:
        """How many of them match the query as a whole. They come before the weak hits."""
        return int(np.count_nonzero(self._found.matching))

    @property
    def matches_shown(self) -> int:
        """How many of `hits` are matches."""
        return int(np.count_nonzero(self._found.matching[self._documents]))

    @property
    def answered(self) -> bool | None:
        """Whether something seems to answer. Only deep mode can tell, and only of a question."""
        if self.mode != "deep":
            return None
        answers = self._found.scored and self._found.scored.evidence.answers
        return answers.are_found if answers else None if self.total else False

    @cached_property
    def facets(self) -> dict[str, list[FacetValue]]:
        """By field: its commonest values among the matches."""
        return count_facets(self._found.searcher.snapshot, self._found.matching)

    @cached_property
    def timeline(self) -> list[Period]:
        """By period: how many of its documents match. Empty without dates."""
        return timeline_of(self._found).describe()

    @property
    def candidates(self) -> Ranked | None:
        """All that the signals scored, in no order, before weak hits were set below the matches."""
        return self._found.scored.fused if self._found.scored else None

    @property
    def nodes(self) -> list[Node]:
        """The `subnet`, under its name in JSON."""
        return self.subnet

    @property
    def expansions(self) -> list[Expansion]:
        return self._found.scored.expanded.additions if self._found.scored else []

    def marks(self, text: str) -> list[Span]:
        """The matches of this query in any text, such as a title or a passage."""
        return self._highlights.marker.spans(text)

    def stops(self, id: str) -> Stops:
        """Where the document of this id has what was typed."""
        return find_stops(self._found.searcher, self._found.query, id)

    def to_json(self, *, facets: bool = False) -> SearchReport:
        """Plain dictionaries and lists throughout."""
        answer: SearchReport = {
            "query": self.query,
            "mode": self.mode,
            "total": self.total,
            "matches": self.matches,
            "answered": self.answered,
            "notices": self.notices,
            "corrected": self.corrected,
            "nodes": to_builtins(self.subnet),
            "expansions": to_builtins(self.expansions),
            "hits": [hit.to_json() for hit in self.hits],
        }
        if facets:
            answer["facets"] = to_builtins(self.facets)
        return answer
