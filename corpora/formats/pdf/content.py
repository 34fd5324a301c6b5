"""Takes lines, links, the outline and the metadata out of a PDF file. All use of PDFium starts here."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from semplex.core.errors import SemplexError
from semplex.corpora.formats.office.archive import LOCKED, damaged
from semplex.corpora.formats.pdf import annotations
from semplex.corpora.formats.pdf.glyphs import page_text, separate_marks, units
from semplex.corpora.formats.pdf.lines import Line
from semplex.corpora.formats.pdf.strings import read_bytes, read_string
from semplex.corpora.formats.pdf.words import HYPHEN, plain

METADATA_KEYS = ("Title", "Author", "Subject", "Keywords", "CreationDate", "doi")

_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_LETTER = re.compile(r"[^\W\d_]")
_PDFIUM = threading.Lock()  # the library is not thread-safe


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    links: list[str]
    headings: list[str]  # the entries of the outline that lead here
    notes: list[str] = field(default_factory=list)  # form fields, comments and descriptions of pictures
    files: list[tuple[str, bytes]] = field(default_factory=list)  # attached, by name


def read_content(data: bytes) -> tuple[list[Page], dict[str, str]]:
    """The pages, and a value for each of METADATA_KEYS. Raises SemplexError if locked or damaged."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            outline = _outline(pdf)
            extras = annotations.Extras(pdf)
            pages = []
            for index in range(len(pdf)):
                with closing(pdf[index]) as page:
                    lines, links = list(_lines(page)), list(_links(pdf, page))
                    pages.append(Page(lines, links, outline.get(index, []), *extras.of_page(page, index)))
            return pages, {key: _metadata(pdf, key) for key in METADATA_KEYS}
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise SemplexError(LOCKED) from None
        raise damaged(str(error).rstrip(".")) from None


def _lines(page: pdfium.PdfPage) -> Iterator[Line]:
    box = raw.FS_RECTF()
    with closing(page.get_textpage()) as characters:
        text = page_text(characters)
        offset = start = 0  # PDFium counts in UTF-16 units
        for match in _LINE.finditer(text):
            first = (_LETTER.search(text, *match.span()) or match).start()  # symbols have odd heights
            offset += units(text[start:first])
            start = first
            index = raw.FPDFText_GetCharIndexFromTextIndex(characters, offset)
            raw.FPDFText_GetLooseCharBox(characters, index, box)
            if line := plain(separate_marks(characters, match[0], offset, first - match.start())):
                yield Line(line, box.bottom, box.top - box.bottom)


def _links(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if action and (address := read_bytes(raw.FPDFAction_GetURIPath, pdf, action)):
            yield address.partition(b"\0")[0].decode(errors="replace")


def _outline(pdf: pdfium.PdfDocument) -> dict[int, list[str]]:
    """The titles of the outline's entries, by the index of their page."""
    outline: dict[int, list[str]] = {}
    for entry in pdf.get_toc():
        destination = entry.get_dest()
        if destination and (title := read_string(raw.FPDFBookmark_GetTitle, entry)):
            outline.setdefault(destination.get_index(), []).append(title)
    return outline


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    return read_string(raw.FPDF_GetMetaText, pdf, key.encode())
