"""One result. Its stored text is read only when asked for."""

from functools import cached_property
from typing import Any

from semplex.corpora.document import FieldValue, Passage
from semplex.indexer.snapshot import Snapshot
from semplex.search.highlight.passages import LazyHighlights
from semplex.search.highlight.snippet import Snippet, Span, cut_snippet


class Hit:
    """One document in the results. `signals` gives each signal's share of the score; they add up to 1."""

    def __init__(
        self,
        snapshot: Snapshot,
        highlights: LazyHighlights,
        document: int,
        id: str,
        score: float,
        signals: dict[str, float],
    ) -> None:
        self._snapshot, self._highlights, self._document = snapshot, highlights, document
        self.id, self.score, self.signals = id, score, signals

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    @property
    def title(self) -> str:
        segment, row = self._snapshot.locate(self._document)
        return segment.content.title(row)

    @cached_property
    def fields(self) -> dict[str, FieldValue]:
        segment, row = self._snapshot.locate(self._document)
        return segment.content.field_values(row)

    @property
    def url(self) -> str:
        """The address that the document states, or else that of its file; empty for a plain record."""
        if url := self.fields.get("url"):
            return str(url)
        address, place = self._snapshot.file_address(self.id), self.passage
        fragment = place.anchor or (f"page={place.page}" if place.page else "")
        return f"{address}#{fragment}" if address and fragment else address

    @property
    def passage_number(self) -> int:
        """The place of the best passage among the document's passages."""
        return self._highlights.get().passages[self._document]

    @cached_property
    def passage(self) -> Passage:
        segment, row = self._snapshot.locate(self._document)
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
        highlights = self._highlights.get()
        return cut_snippet(text, highlights.weights, self._snapshot.analyser, highlights.literals)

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
