"""Word documents, with their notes, comments, headers and footers."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import open_archive
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading
from semplex.corpora.formats.office.ooxml import BODY_LEVEL, Relationships, main_part, read_paragraphs
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.xml_tree import attribute

SIDE_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")

_HEADING_NAME = re.compile(r"title|heading \d", re.IGNORECASE)  # stored in English in every language
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')


def read(data: bytes, url: str) -> Document:
    with open_archive(data) as archive:
        name, body = main_part(archive, "document")
        related = Relationships(archive, name)
        headings = {style for part in related.parts("styles") for style in _heading_styles(archive.xml(part))}
        sections = group_paragraphs(read_paragraphs(body, headings))
        links = related.links + _field_links(body)
        side_text: list[Paragraph] = []
        for part in related.parts(*SIDE_PARTS):
            root = archive.xml(part)
            side_text.extend(read_paragraphs(root))
            links += Relationships(archive, part).links + _field_links(root)
        sections += group_paragraphs(dict.fromkeys(side_text))  # each section may repeat the header
        return office_properties(archive).document(url, sections, links, opening_heading(sections))


def _heading_styles(styles: Element) -> Iterator[str]:
    """The ids of the built-in heading styles, of those based on one, and of those with an outline level."""
    names = {style.get("styleId", ""): attribute(style, "name", "val") for style in styles.iter("style")}
    for style in styles.iter("style"):
        id, base = style.get("styleId", ""), attribute(style, "basedOn", "val")
        level = attribute(style, "pPr/outlineLvl", "val")
        is_named = any(_HEADING_NAME.fullmatch(names.get(key, "")) for key in (id, base))
        if level != BODY_LEVEL and (level or is_named):
            yield id


def _field_links(root: Element) -> list[str]:
    """The targets of links written as field codes, which may be split over several runs."""
    codes = [code.text or "" for code in root.iter("instrText")]
    codes += [field.get("instr", "") for field in root.iter("fldSimple")]
    return _LINK_FIELD.findall("".join(codes))
