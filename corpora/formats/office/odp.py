"""OpenDocument presentations and drawings. A slide is a page, and its title is the heading."""

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.flow import group_paragraphs, opening_heading, slide_sections
from semplex.corpora.formats.office.opendocument import Content
from semplex.corpora.passages import Section


def read(archive: Archive, url: str) -> Document:
    content, body = Content(archive, url), archive.xml("content.xml")
    content.add_styles(body)
    sections: list[Section] = []
    for page, slide in enumerate(list(body.iter("page")), 1):
        sections += slide_sections(content.paragraphs(slide), page)
        slide.clear()
    title = opening_heading(sections)
    margins = content.margins(body) + content.margins(archive.optional_xml("styles.xml"))
    return content.document(sections + group_paragraphs(margins), title)
