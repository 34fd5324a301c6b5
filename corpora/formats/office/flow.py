"""Groups the paragraphs of a word processor's text under their headings."""

from collections.abc import Iterable
from typing import NamedTuple

from semplex.corpora.formats.markup.blocks import LONGEST_HEADING
from semplex.corpora.passages import Section


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def group_paragraphs(paragraphs: Iterable[Paragraph]) -> list[Section]:
    """The sections, with white space tidied and empty paragraphs left out."""
    sections: list[Section] = []
    for paragraph in paragraphs:
        if text := " ".join(paragraph.text.replace("\xad", "").split()):
            if paragraph.is_heading or not sections:
                sections.append(Section([], text[:LONGEST_HEADING] if paragraph.is_heading else ""))
            sections[-1].paragraphs.append(text)
    return sections


def table_row(cells: Iterable[Paragraph]) -> Paragraph:
    """The paragraphs in a row's cells as one, so that a snippet shows a value beside its label."""
    return Paragraph(" ".join(paragraph.text for paragraph in cells))


def opening_heading(sections: list[Section]) -> str:
    """The heading with which the text starts, if it does."""
    return sections[0].heading if sections else ""
