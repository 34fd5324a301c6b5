"""One result. Its stored text is read only when asked for."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from semplex.corpora.document import FieldValue, Passage
from semplex.corpora.formats.table import LISTINGS
from semplex.indexer.snapshot import Snapshot
from semplex.search.highlight.passages import LazyHighlights
from semplex.search.highlight.snippet import Snippet, Span, cut_snippet, find_marks

_BLANK_LINES = re.compile(r"\n{3,}")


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

    @property
    def is_code(self) -> bool:
        """Whether the snippet is lines of code, with their line ends and indentation."""
        return bool(self.passage.line) and self.fields.get("type") in LISTINGS

    @property
    def line(self) -> int | None:
        """The file's line with the snippet's best matches, from 1; None unless it was read as lines."""
        if not self.passage.line:
            return None
        weights = self._highlights.get().weights
        terms = defaultdict(set)  # by the number of filled lines from theirs to the end of the passage
        for start, _, term in find_marks(self.snippet, weights, self._snapshot.analyser):
            rest = self._body[self._snippet.start + start :].split("\n")
            terms[len(rest) - rest.count("")].add(term)
        if not terms:
            return self.passage.line
        filled = [place for place, line in enumerate(self.passage.text.split("\n")) if line]
        best = max(terms, key=lambda line: sorted((weights[term] for term in terms[line]), reverse=True))
        return self.passage.line + filled[-best]

    @cached_property
    def _body(self) -> str:
        """The passage without its heading, and in prose without the blank lines that stand for markup."""
        if self.is_code:
            return self.passage.text
        text = self.passage.text.removeprefix(f"{self.passage.heading or self.title}\n\n")
        if not self.passage.line:
            return text
        return _BLANK_LINES.sub("\n\n", text.removeprefix(f"{self.passage.heading}\n").lstrip("\n"))

    @cached_property
    def _snippet(self) -> Snippet:
        highlights, analyser = self._highlights.get(), self._snapshot.analyser
        return cut_snippet(self._body, highlights.weights, analyser, highlights.literals, self.is_code)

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
            "line": self.line,
            "signals": self.signals,
        }
