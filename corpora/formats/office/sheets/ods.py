"""OpenDocument spreadsheets, which store each cell both as a value and as it is shown."""

import re
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.ooxml import field_links
from semplex.corpora.formats.office.opendocument import Content
from semplex.corpora.formats.office.sheets.codes import unless_shown
from semplex.corpora.formats.office.sheets.workbook import row_paragraph, sheet_sections
from semplex.corpora.formats.office.xml_tree import local_name, localise, stream_xml
from semplex.corpora.passages import Section

OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{it}:1.0}}" for it in ("office", "table", "text")
)
VALUE, DATE, PARAGRAPH = f"{OFFICE}value", f"{OFFICE}date-value", f"{TEXT}p"
REPEATS, FORMULA = f"{TABLE}number-columns-repeated", f"{TABLE}formula"
MOST_REPEATS = 8  # of equal neighbours, which are stored once with their number


def read(archive: Archive, url: str) -> Document:
    """A row at a time, since the tree of a whole sheet takes ten times its size."""
    content = Content(archive, url)
    sections: list[Section] = []
    rows: list[Paragraph] = []
    notes: list[Paragraph] = []
    for element in stream_xml(archive.content("content.xml")):
        tag = local_name(element.tag)
        if tag == "table-row":
            rows.append(_row(element, content, notes))
            element.clear()
        elif tag == "table":
            element[:] = [it for it in element if len(it)]
            notes += [Paragraph(it.text) for it in content.paragraphs(localise(element))]
            sections += sheet_sections(element.get("name", ""), rows + notes)
            rows, notes = [], []
            element.clear()
        elif tag == "automatic-styles":
            content.add_styles(localise(element))
    return content.document(sections + group_paragraphs(content.margins(_margins(archive))))


def _row(row: Element, content: Content, notes: list[Paragraph]) -> Paragraph:
    shown, stored = [], []
    for cell in row:
        value, repeats = cell.get(VALUE) or cell.get(DATE), cell.get(REPEATS)
        if formula := cell.get(FORMULA):
            content.links += field_links(formula)
        if len(cell) == 1 and cell[0].tag == PARAGRAPH and not len(cell[0]):
            text = cell[0].text or ""
        else:
            text = _cell_text(localise(cell), content, notes)
        if text:
            shown += [text] * min(int(repeats), MOST_REPEATS) if repeats else [text]
        if value and value != text:
            stored.append(unless_shown(value, text))
    return row_paragraph(shown, stored)


def _cell_text(cell: Element, content: Content, notes: list[Paragraph]) -> str:
    """The text of a cell that has markup or none. Its comment and shapes go to `notes`."""
    own, beside = Element(""), Element("")
    for child in cell:
        (own if child.tag == "p" else beside).append(child)
    if len(beside):
        notes += [Paragraph(it.text) for it in content.paragraphs(beside)]
    if len(own):
        return " ".join(it.text for it in content.paragraphs(own))
    return next((cell.attrib[it] for it in ("value", "date-value", "string-value") if it in cell.attrib), "")


def _margins(archive: Archive) -> Element:
    """The headers and footers that someone has written. The default ones are fields, and one word."""
    margins = Element("")
    for paragraph in archive.optional_xml("styles.xml").iterfind("master-styles//p"):
        fields = [it for it in paragraph.iter() if it.tag not in ("p", "span", "s", "a")]
        for field in fields:
            field.text = " "
        if len(re.findall(r"\w+", "".join(paragraph.itertext()))) > bool(fields):
            margins.append(paragraph)
    return margins
