"""What a search returns. Stored text and the total are computed only when asked for."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from semplex.corpora.document import FieldValue, Passage
from semplex.knowledge.kernel import Array
from semplex.search.bm25 import Bm25, Terms
from semplex.search.evidence import Evidence, scaled
from semplex.search.expansion import Expansion
from semplex.search.occurrences import Occurrences
from semplex.search.operators.facets import FacetValue, count_facets
from semplex.search.operators.reading import Reading
from semplex.search.snippet import Snippet, Span, cut_snippet, find_marks
from semplex.search.subnet import Node
from semplex.search.vectors import model_of

LONGEST_ECHO = 200  # characters of a corrected query, in its notice
MEANING_WEIGHT = 3.0  # in choosing a passage: a cosine that is a third higher outweighs all its words
EXPANSION_MARK_WEIGHT = 0.2  # in choosing a passage and a snippet, beside a typed word


class Matching:
    """How one query matches text. Its hits share it, so their passages are found in one pass."""

    def __init__(self, bm25: Bm25, reading: Reading, evidence: Evidence | None, documents: Array) -> None:
        self.bm25, self.reading, self.evidence, self.documents = bm25, reading, evidence, documents
        self.terms = evidence.terms if evidence else reading.terms

    @cached_property
    def all_hits(self) -> Array:
        """Marks the hits of all pages."""
        if self.reading.is_listing:
            return self.reading.allowed
        marks = self.bm25.matches(self.terms) & self.reading.allowed
        if self.evidence:
            marks[self.evidence.candidates] = marks[self.evidence.synonyms.documents] = True
        return np.asarray(marks)

    @property
    def expansions(self) -> list[Expansion]:
        return self.evidence.synonyms.expansions + self.evidence.expansions if self.evidence else []

    @cached_property
    def marked_terms(self) -> Terms:
        if not self.evidence:
            return self.terms
        added = {term: EXPANSION_MARK_WEIGHT * one.weight for one in self.expansions for term in one.terms}
        return self.bm25.look_up(added | dict.fromkeys(self.terms.names, 1.0))

    @cached_property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.marked_terms.names, self.marked_terms.weights.tolist(), strict=True))

    @cached_property
    def best_passages(self) -> dict[int, int]:
        documents = np.sort(self.documents)
        occurrences = Occurrences.find(self.bm25.snapshot, self.marked_terms, documents)
        if not (vectors := self.evidence and self.evidence.vectors):
            numbers, _ = occurrences.best_passages(self.marked_terms.weights)
            return dict(zip(documents.tolist(), numbers.tolist(), strict=True))
        passages, best = occurrences.passages(self.marked_terms.weights), {}
        cuts = np.searchsorted(passages.documents, np.arange(len(documents) + 1)).tolist()
        for document, own in zip(documents.tolist(), map(slice, cuts, cuts[1:]), strict=True):
            scores = MEANING_WEIGHT * vectors.passage_similarities(document)
            scores[passages.numbers[own]] += scaled(passages.scores[own])
            best[document] = int(scores.argmax())
        return best


class Hit:
    """One document in the results. `signals` gives each signal's share of the score; they add up to 1."""

    def __init__(
        self, matching: Matching, document: int, id: str, score: float, signals: dict[str, float]
    ) -> None:
        self._matching, self._document = matching, document
        self.id, self.score, self.signals = id, score, signals

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    @property
    def title(self) -> str:
        segment, row = self._matching.bm25.snapshot.locate(self._document)
        return segment.content.title(row)

    @cached_property
    def fields(self) -> dict[str, FieldValue]:
        segment, row = self._matching.bm25.snapshot.locate(self._document)
        return segment.content.field_values(row)

    @property
    def url(self) -> str:
        """The address that the document states, or else that of its file; empty for a plain record."""
        if url := self.fields.get("url"):
            return str(url)
        address, place = self._matching.bm25.snapshot.file_address(self.id), self.passage
        fragment = place.anchor or (f"page={place.page}" if place.page else "")
        return f"{address}#{fragment}" if address and fragment else address

    @property
    def passage_number(self) -> int:
        """The place of the best passage among the document's passages."""
        return self._matching.best_passages[self._document]

    @cached_property
    def passage(self) -> Passage:
        segment, row = self._matching.bm25.snapshot.locate(self._document)
        return (
            segment.content.passage(row, self.passage_number)
            if segment.content.passage_count(row)
            else Passage("")
        )

    @property
    def snippet(self) -> str:
        """Plain text from the best passage."""
        return self._snippet.text

    @property
    def marks(self) -> list[Span]:
        """The matches in the snippet, as character offsets."""
        return self._snippet.marks

    @cached_property
    def _snippet(self) -> Snippet:
        text = self.passage.text.removeprefix(f"{self.passage.heading or self.title}\n\n")
        return cut_snippet(text, self._matching.weights, self._matching.bm25.snapshot.analyser)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "score": self.score,
            "snippet": self.snippet,
            "marks": self.marks,
            "url": self.url,
            "passage": self.passage_number,
            "heading": self.passage.heading,
            "anchor": self.passage.anchor,
            "page": self.passage.page or None,
            "signals": self.signals,
        }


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
