"""PowerPoint presentations. A slide is a page, and its title is the heading."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive, damaged, open_archive
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading
from semplex.corpora.formats.office.ooxml import UNREAD, Relationships, main_part, read_paragraphs
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.xml_tree import attribute, outermost
from semplex.corpora.passages import Section

TITLES = ("title", "ctrTitle")
FURNITURE = ("sldNum", "dt")  # the slide's number and the day's date
SIDE_PARTS = ("diagramData", "chart", "notesSlide")


def read(data: bytes, url: str) -> Document:
    with open_archive(data) as archive:
        sections: list[Section] = []
        links: list[str] = []
        for page, slide in enumerate(_slides(archive), 1):
            related = Relationships(archive, slide)
            paragraphs = list(_slide_text(archive.xml(slide)))
            links += related.links
            for part in related.parts(*SIDE_PARTS):
                root = archive.xml(part)
                paragraphs.extend(_slide_text(root) if root.tag == "notes" else read_paragraphs(root))
                links += Relationships(archive, part).links
            sections += [Section(it.paragraphs, it.heading, page=page) for it in group_paragraphs(paragraphs)]
        return office_properties(archive).document(url, sections, links, opening_heading(sections))


def _slides(archive: Archive) -> list[str]:
    """The slides' parts in the order of the show, which need not be that of their names."""
    name, presentation = main_part(archive, "presentation")
    parts = Relationships(archive, name).by_id
    ids = [slide.get("r:id", "") for slide in presentation.iterfind("sldIdLst/sldId")]
    if not all(id in parts for id in ids):
        raise damaged("a slide is missing")
    return list(dict.fromkeys(parts[id] for id in ids))


def _slide_text(slide: Element) -> Iterator[Paragraph]:
    """The title, then the text of all other shapes and tables, in groups or not."""
    shapes = [
        (attribute(shape, ".//ph", "type"), shape)
        for shape in outermost(slide, ("sp", "graphicFrame"), UNREAD)
    ]
    title = (line.text for role, shape in shapes if role in TITLES for line in read_paragraphs(shape))
    yield Paragraph(" ".join(title), is_heading=True)
    for role, shape in shapes:
        if role not in TITLES + FURNITURE:
            yield from read_paragraphs(shape)
