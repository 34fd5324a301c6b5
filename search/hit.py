"""One result. Its stored text is read only when asked for."""

from functools import cached_property
from typing import TypedDict

from semplex.corpora.document import FieldValue, Passage
from semplex.corpora.formats.table import LISTINGS
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot
from semplex.search.categories.report import Suggested, confirmed_for, suggested_for
from semplex.search.highlight.excerpt import Excerpt, MarkedPassage
from semplex.search.highlight.marks import Span
from semplex.search.highlight.passages import Highlights


class HitReport(TypedDict):
    id: str
    title: str
    score: float
    snippet: str
    marks: list[Span]
    url: str
    passage: int
    heading: str
    anchor: str
    page: int | None
    line: int | None
    signals: dict[str, float]
    fields: dict[str, FieldValue]
    suggested: dict[str, Suggested]
    confirmed: dict[str, str]
    missing: list[str]
    passages: list[MarkedPassage]


class Hit:
    """One document in the results. `signals` gives each signal's share of the score; they add up to 1."""

    def __init__(
        self,
        snapshot: Snapshot,
        highlights: Highlights,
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
    def suggested(self) -> dict[str, Suggested]:
        """By field: a value that the document lacks, and its confidence. Only for categorised fields."""
        return suggested_for(self._snapshot, self._document)

    @property
    def confirmed(self) -> dict[str, str]:
        """By field: a value that the document lacks, and that a person has given it."""
        confirmed = confirmed_for(self._snapshot, self.id).items()
        return {field: value for field, value in confirmed if field not in self.fields}

    @property
    def url(self) -> str:
        """The address that the document states, or else that of its file; empty for a plain record."""
        if url := self.fields.get("url"):
            return str(url)
        address, place = self._snapshot.file_address(self.id), self.passage
        fragment = place.anchor or (f"page={place.page}" if place.page else "")
        return f"{address}#{fragment}" if address and fragment else address

    @cached_property
    def passages(self) -> list[Excerpt]:
        """Best first: as many as were asked for, if so many bear on the query, and always one."""
        (segment, row), highlights = self._snapshot.locate(self._document), self._highlights
        content, title, excerpts = segment.content, self.title, []
        for choice in highlights.passages(self._document):
            passage = content.passage(row, choice.number) if content.passage_count(row) else Passage("")
            is_code = bool(passage.line) and self.fields.get("type") in LISTINGS
            judge = highlights.judge(self._document, choice.number)
            excerpts.append(
                Excerpt(choice.number, choice.lag, passage, title, is_code, highlights.marker, judge)
            )
        return excerpts

    def text(self, most: int) -> str:
        """The whole document's, if that has at most so many bytes, or else that of `passages`."""
        segment, row = self._snapshot.locate(self._document)
        content = segment.content
        begin, end = content.text.starts[[content.parts[row] + FIRST_PASSAGE, content.parts[row + 1]]]
        passages = content.document(row).passages if end - begin <= most else self.passages
        return "\n\n".join(passage.text for passage in passages)

    @property
    def missing(self) -> list[str]:
        """The typed words that the document lacks."""
        return self._highlights.missing(self._document)

    @property
    def passage_number(self) -> int:
        """The place of the best passage among the document's passages."""
        return self.passages[0].number

    @property
    def passage(self) -> Passage:
        return self.passages[0].passage

    @property
    def snippet(self) -> str:
        """Plain text from the best passage."""
        return self.passages[0].snippet.text

    @property
    def marks(self) -> list[Span]:
        """The matches in the snippet, as character offsets."""
        return self.passages[0].snippet.marks

    @property
    def is_code(self) -> bool:
        """Whether the snippet is lines of code, with their line ends and indentation."""
        return self.passages[0].is_code

    @property
    def heading(self) -> str:
        return self.passages[0].heading

    @property
    def anchor(self) -> str:
        return self.passages[0].anchor

    @property
    def page(self) -> int | None:
        return self.passages[0].page

    @property
    def line(self) -> int | None:
        return self.passages[0].line

    def to_json(self) -> HitReport:
        return {
            "id": self.id,
            "title": self.title,
            "score": self.score,
            "snippet": self.snippet,
            "marks": self.marks,
            "url": self.url,
            "passage": self.passage_number,
            "heading": self.heading,
            "anchor": self.anchor,
            "page": self.page,
            "line": self.line,
            "signals": self.signals,
            "fields": self.fields,
            "suggested": self.suggested,
            "confirmed": self.confirmed,
            "missing": self.missing,
            "passages": [passage.to_json() for passage in self.passages],
        }
