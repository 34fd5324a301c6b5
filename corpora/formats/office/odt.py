"""OpenDocument text, as LibreOffice Writer saves it."""

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.flow import group_paragraphs, opening_heading
from semplex.corpora.formats.office.opendocument import Content


def read(archive: Archive, url: str) -> Document:
    content, body, styles = (
        Content(archive, url),
        archive.xml("content.xml"),
        archive.optional_xml("styles.xml"),
    )
    content.add_styles(body)
    content.add_styles(styles)
    for text in [body, *body.iterfind("body/text")]:  # forms are stored first, before any title
        text[:] = sorted(text, key=lambda element: element.tag == "forms")
    sections = group_paragraphs(content.paragraphs(body)) + group_paragraphs(content.margins(styles))
    return content.document(sections, opening_heading(sections))
