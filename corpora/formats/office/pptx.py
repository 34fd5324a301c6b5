"""PowerPoint presentations. A slide is a page, and its title is the heading."""

from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive, damaged
from semplex.corpora.formats.office.flow import opening_heading, slide_sections
from semplex.corpora.formats.office.ooxml import read_paragraphs
from semplex.corpora.formats.office.parts import Relationships, SideParts
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.passages import Section


def read(archive: Archive, name: str, presentation: Element, url: str) -> Document:
    sides = SideParts(archive, url)
    sections: list[Section] = []
    for page, slide in enumerate(_slides(archive, name, presentation), 1):
        paragraphs = [*read_paragraphs(archive.xml(slide)), *sides.paragraphs(Relationships(archive, slide))]
        sections += slide_sections(paragraphs, page)
    document = office_properties(archive).document(url, sections, (), opening_heading(sections))
    return sides.embedded.added_to(document)


def _slides(archive: Archive, name: str, presentation: Element) -> list[str]:
    """The slides' parts in the order of the show, which need not be that of their names."""
    parts = Relationships(archive, name).by_id
    ids = [slide.get("r:id", "") for slide in presentation.iterfind("sldIdLst/sldId")]
    if not all(id in parts for id in ids):
        raise damaged("a slide is missing")
    return list(dict.fromkeys(parts[id] for id in ids))
