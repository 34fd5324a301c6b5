"""Groups the paragraphs of a word processor's text under their headings."""

from collections.abc import Iterable
from typing import NamedTuple

from semplex.corpora.formats.markup.blocks import LONGEST_HEADING
from semplex.corpora.formats.markup.inline import settle
from semplex.corpora.passages import Section


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def group_paragraphs(paragraphs: Iterable[Paragraph], page: int = 0) -> list[Section]:
    """The sections, with marks settled, white space tidied and empty paragraphs left out."""
    sections: list[Section] = []
    for marked, is_heading in paragraphs:
        text, readings = (marked, "") if marked.isascii() else settle(marked.replace("\xad", ""))
        if text := " ".join(text.split()):
            if is_heading or not sections:
                sections.append(Section([], text[:LONGEST_HEADING] if is_heading else "", page=page))
            sections[-1].paragraphs.append(text)
            if readings:
                sections[-1].paragraphs.append(readings)
    return sections


def slide_sections(paragraphs: Iterable[Paragraph], page: int) -> list[Section]:
    """The text of a slide under its title, wherever that is among the shapes."""
    texts = list(paragraphs)
    title = Paragraph(" ".join(it.text for it in texts if it.is_heading), is_heading=True)
    return group_paragraphs([title, *(it for it in texts if not it.is_heading)], page)


def table_row(cells: Iterable[Paragraph]) -> Paragraph:
    """The paragraphs in a row's cells as one, so that a snippet shows a value beside its label."""
    return Paragraph(" ".join(paragraph.text for paragraph in cells))


def opening_heading(sections: list[Section]) -> str:
    """The heading with which the text starts, if it does."""
    return sections[0].heading if sections else ""
