"""Word and PowerPoint 97-2003 files, from the tree of blocks that office-oxide makes of them."""

from collections.abc import Iterator
from typing import Any

from office_oxide import Document as OfficeFile
from office_oxide import OfficeOxideError
from olefile import OleFileIO

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.formats.markup.inline import raised
from semplex.corpora.formats.office.archive import LOCKED, damaged, refusing_panics
from semplex.corpora.formats.office.compound import wrapped_files
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading, table_row
from semplex.corpora.formats.office.ooxml import is_description
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.passages import Section

type Node = dict[str, Any]


def read(file: OleFileIO, data: bytes, url: str) -> Document:
    is_slides = file.exists("PowerPoint Document")
    if not is_slides and not file.exists("WordDocument"):
        raise damaged("it holds no document")
    tree, embedded = _parse(data, is_slides), Embedded(url)
    sections: list[Section] = []
    for page, section in enumerate(tree["sections"], 1):
        sections += group_paragraphs(_paragraphs(section, embedded.links), page if is_slides else 0)
    for name, content in wrapped_files(file):
        sections += group_paragraphs(embedded.read(name, content, is_labelled=True))
    stated = tree["metadata"]
    properties = Properties(
        title=stated.get("title") or "",
        author=stated.get("author") or "",
        date=stated.get("created") or "",
        keywords=";".join(stated.get("keywords", ())),
        subject=stated.get("subject") or "",
        description=stated.get("description") or "",
    )
    return embedded.added_to(properties.document(url, sections, (), opening_heading(sections)))


def _parse(data: bytes, is_slides: bool) -> Node:
    try:
        with refusing_panics(), OfficeFile.from_bytes(data, "ppt" if is_slides else "doc") as document:
            tree = document.to_ir()
    except OfficeOxideError as error:
        raise SemplexError(LOCKED) if "encrypted" in str(error) else damaged(error) from None
    if tree["metadata"].get("text_truncated"):
        raise damaged("part of its text is missing")
    return tree


def _paragraphs(node: object, links: list[str]) -> Iterator[Paragraph]:
    """Every paragraph at any depth, so those of lists, notes, comments, text boxes and headers too."""
    if isinstance(node, list):
        for item in node:
            yield from _paragraphs(item, links)
    elif isinstance(node, dict):
        if isinstance(link := node.get("hyperlink"), str):
            links.append(link)
        if node.get("type") in ("paragraph", "heading"):
            spans = node["content"]
            links += [span["hyperlink"] for span in spans if span.get("hyperlink")]
            yield Paragraph("".join(map(_text, spans)), node["type"] == "heading")
        elif "cells" in node:
            yield table_row(_paragraphs(node["cells"], links))
        else:
            for key, value in node.items():
                if key in ("alt_text", "caption", "content", "text") and isinstance(value, str):
                    yield Paragraph(value if is_description(value) else "")
                elif key != "data":  # the bytes of a picture
                    yield from _paragraphs(value, links)


def _text(span: Node) -> str:
    text: str = span.get("text", " ")
    return raised(text) if str(span.get("vertical_align")).lower() == "superscript" else text
