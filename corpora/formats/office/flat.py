"""The XML of Word and Excel 2003, which many programs export as `.doc` and `.xls`."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import FAULTS, damaged
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.ooxml import read_paragraphs
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.office.xml_tree import parse_xml


def read(data: bytes, url: str) -> Document:
    try:
        root = parse_xml(data.lstrip())
        sections = group_paragraphs(_rows(root) if root.tag == "Workbook" else read_paragraphs(root))
    except FAULTS as error:
        raise damaged(error) from None
    stated = {it.tag: it.text or "" for it in root.iterfind("DocumentProperties/*")}
    names = ("Title", "Author", "Created", "Keywords", "DOI", "Subject", "Description")
    links = (link for it in root.iter() if (link := it.get("HRef") or it.get("dest")))
    return Properties(*(stated.get(name, "") for name in names)).document(url, sections, links)


def _rows(workbook: Element) -> Iterator[Paragraph]:
    for sheet in workbook.iter("Worksheet"):
        yield Paragraph(sheet.get("Name", ""), is_heading=True)
        for row in sheet.iter("Row"):
            yield Paragraph(" ".join("".join(it.itertext()) for it in row.iter("Data")))
