"""Word documents, with their notes, comments, headers, footers and embedded files."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.flow import group_paragraphs, opening_heading
from semplex.corpora.formats.office.ooxml import BODY_LEVEL, Context, is_raised, read_paragraphs
from semplex.corpora.formats.office.parts import Relationships, SideParts
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.xml_tree import attribute

_HEADING_NAME = re.compile(r"title|heading \d", re.IGNORECASE)  # stored in English in every language


def read(archive: Archive, name: str, body: Element, url: str) -> Document:
    related, sides = Relationships(archive, name), SideParts(archive, url)
    styles = [style for part in related.parts("styles") for style in archive.xml(part).iter("style")]
    context = Context(
        heading_styles=set(_heading_styles(styles)),
        raised_styles={style.get("styleId", "") for style in styles if is_raised(style)} - {""},
        chunk=lambda id: sides.file(related.by_id.get(id, "")),
    )
    sections = group_paragraphs(read_paragraphs(body, context))
    sections += group_paragraphs(sides.paragraphs(related, Context(raised_styles=context.raised_styles)))
    sides.add_field_links(body)
    document = office_properties(archive).document(url, sections, (), opening_heading(sections))
    return sides.embedded.added_to(document)


def _heading_styles(styles: list[Element]) -> Iterator[str]:
    """The ids of the built-in heading styles, of those based on one, and of those with an outline level."""
    names = {style.get("styleId", ""): attribute(style, "name", "val") for style in styles}
    for style in styles:
        id, base = style.get("styleId", ""), attribute(style, "basedOn", "val")
        level = attribute(style, "pPr/outlineLvl", "val")
        is_named = any(_HEADING_NAME.fullmatch(names.get(key, "")) for key in (id, base))
        if level != BODY_LEVEL and (level or is_named):
            yield id
