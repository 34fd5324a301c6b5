"""OpenDocument text, as LibreOffice Writer saves it."""

from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import open_archive
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading, table_row
from semplex.corpora.formats.office.opendocument import refuse_locked
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.xml_tree import outermost

SPACES = frozenset({"s", "tab", "line-break"})
INSETS = frozenset({"note", "annotation", "frame", "custom-shape"})  # hold paragraphs inside a paragraph
UNREAD = frozenset({"tracked-changes", "table-of-content", "binary-data", "ruby-text"})
TITLE_STYLE = "Title"


def read(data: bytes, url: str) -> Document:
    with open_archive(data) as archive:
        refuse_locked(archive)
        content = archive.xml("content.xml")
        derived = content.iterfind(f".//style[@parent-style-name='{TITLE_STYLE}']")
        titles = {TITLE_STYLE, *(style.get("name", "") for style in derived)}
        sections = group_paragraphs(_paragraphs(content, titles))
        sections += group_paragraphs(dict.fromkeys(_paragraphs(archive.optional_xml("styles.xml"))))
        # A relative link starts inside the file, as if that were a folder.
        links = [link.get("href", "").removeprefix("../") for link in content.iter("a")]
        return office_properties(archive).document(url, sections, links, opening_heading(sections))


def _paragraphs(root: Element, title_styles: Container[str] = ()) -> Iterator[Paragraph]:
    """The paragraphs and table rows under `root`. A note or frame follows the paragraph that holds it."""
    for element in outermost(root, ("p", "h", "table-row"), UNREAD):
        if element.tag == "table-row":
            yield table_row(_paragraphs(element))
            continue
        is_heading = element.tag == "h" or element.get("style-name", "") in title_styles
        yield Paragraph("".join(_pieces(element)), is_heading)
        for inset in outermost(element, INSETS):
            yield from _paragraphs(inset)


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in SPACES:
            yield " "
        elif child.tag not in INSETS and child.tag not in UNREAD:
            yield from _pieces(child)
        yield child.tail or ""
