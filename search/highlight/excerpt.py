"""One passage of a hit: its text, its place and its marks."""

import re
from collections import defaultdict
from functools import cached_property
from typing import TypedDict

from semplex.corpora.document import Passage
from semplex.search.highlight.marks import Marker, Span
from semplex.search.highlight.snippet import Judge, Snippet, cut_snippet
from semplex.search.operators.quotes import quote_spans

_BLANK_LINES = re.compile(r"\n{3,}")


class PlacedPassage(TypedDict):
    number: int
    text: str
    heading: str
    anchor: str
    page: int | None
    line: int | None


class MarkedPassage(PlacedPassage):
    marks: list[Span]


class Excerpt:
    """`number` is its place among the document's passages, from 0, and `text` is all of it.

    `lag` is how far it is behind the hit's best passage, in log-odds. `page` is None outside a PDF or slides.
    """

    def __init__(
        self,
        number: int,
        lag: float,
        passage: Passage,
        title: str,
        is_code: bool,
        marker: Marker,
        judge: Judge | None,
    ) -> None:
        self.number, self.lag, self.passage, self.is_code = number, lag, passage, is_code
        self.text, self.heading, self.anchor = passage.text, passage.heading, passage.anchor
        self.page = passage.page or None
        self._title, self._marker, self._judge = title, marker, judge

    def __repr__(self) -> str:
        return f"Excerpt(number={self.number}, heading={self.heading!r})"

    @property
    def marks(self) -> list[Span]:
        """The matches in `text`, as character offsets."""
        return self._marker.spans(self.text)

    @cached_property
    def snippet(self) -> Snippet:
        """At most 320 characters, from the sentence that answers on."""
        return cut_snippet(self._body, self._marker, self.is_code, self._judge)

    @property
    def line(self) -> int | None:
        """The file's line with the snippet's best matches, from 1; None unless it was read as lines."""
        if not self.passage.line:
            return None
        weights = defaultdict(lambda: 1.0, self._marker.weights)
        terms = defaultdict(set)  # by the number of filled lines from theirs to the end of the passage
        for start, _, term in self._marker.find(self.snippet.text):
            rest = self._body[self.snippet.start + start :].split("\n")
            terms[len(rest) - rest.count("")].add(term)
        if not terms:
            return self.passage.line
        filled = [place for place, line in enumerate(self.text.split("\n")) if line]
        best = max(terms, key=lambda line: sorted((weights[term] for term in terms[line]), reverse=True))
        return self.passage.line + filled[-best]

    @cached_property
    def _body(self) -> str:
        """The passage without its heading, and in prose without the blank lines that stand for markup."""
        if self.is_code:
            return self.text
        text = self.text.removeprefix(f"{self.heading or self._title}\n\n")
        if self.passage.line:
            text = _BLANK_LINES.sub("\n\n", text.removeprefix(f"{self.heading}\n").lstrip("\n"))
        quotes = self._marker.quotes
        return self.text if quote_spans(self.text, quotes) and not quote_spans(text, quotes) else text

    def to_json(self) -> MarkedPassage:
        return {
            "number": self.number,
            "text": self.text,
            "marks": self.marks,
            "heading": self.heading,
            "anchor": self.anchor,
            "page": self.page,
            "line": self.line,
        }
