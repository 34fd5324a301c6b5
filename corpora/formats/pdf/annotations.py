"""What a PDF shows beside the text of its pages: form fields, comments, descriptions and attached files."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import suppress
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from semplex.core.errors import SemplexError
from semplex.corpora.formats.markup.html import html_text
from semplex.corpora.formats.office.embedded import LARGEST_TOTAL_MB
from semplex.corpora.formats.office.xml_tree import parse_xml, texts
from semplex.corpora.formats.pdf.strings import read_bytes, read_string

WORDLESS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)  # a pop-up repeats the comment that it belongs to
UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
PASSWORD_FLAG = 1 << 13
MOST_ELEMENTS = 100_000  # of one page's structure, in which a damaged file may have a loop

type File = tuple[str, bytes]


class Extras:
    """Reads them page by page. It must be made before a page is opened."""

    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self._is_tagged = bool(raw.FPDFCatalog_IsTagged(pdf))
        self._bytes_left = LARGEST_TOTAL_MB * 2**20
        if pdf.get_formtype() != raw.FORMTYPE_NONE:
            pdf.init_forms()

    def of_page(self, page: pdfium.PdfPage, index: int) -> tuple[list[str], list[File]]:
        """The texts and the files. Those of the whole document count as the last page's."""
        notes = list(_descriptions(page)) if self._is_tagged else []
        files: list[File] = []
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, number)
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind not in WORDLESS and not raw.FPDFAnnot_GetFlags(annotation) & UNSHOWN:
                notes += self._values(annotation) if kind == raw.FPDF_ANNOT_WIDGET else _comment(annotation)
                if kind == raw.FPDF_ANNOT_FILEATTACHMENT:
                    files += self._file(raw.FPDFAnnot_GetFileAttachment(annotation))
            raw.FPDFPage_CloseAnnot(annotation)
        if index == len(self._pdf) - 1:
            notes += _dynamic_form(self._pdf)
            for number in range(raw.FPDFDoc_GetAttachmentCount(self._pdf)):
                files += self._file(raw.FPDFDoc_GetAttachment(self._pdf, number))
        return list(filter(None, dict.fromkeys(notes))), files

    def _values(self, widget: raw.FPDF_ANNOTATION) -> list[str]:
        """What is typed into a field, or chosen in it. A tick has no words."""
        form = self._pdf.formenv
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
        if kind < 0:  # a field that the form does not list, as after merging files
            is_text = _entry(widget, b"FT") in ("Tx", "Ch")
            flags = ctypes.c_float(0)
            raw.FPDFAnnot_GetNumberValue(widget, b"Ff", flags)
            return [_entry(widget, b"V")] if is_text and not int(flags.value) & PASSWORD_FLAG else []
        if kind in CHOICES:
            options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if chosen := [it for it in options if raw.FPDFAnnot_IsOptionSelected(form, widget, it)]:
                return [read_string(raw.FPDFAnnot_GetOptionLabel, form, widget, it) for it in chosen]
        elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
            return []
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FLAG
        return [] if is_secret else [read_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)]

    def _file(self, attachment: raw.FPDF_ATTACHMENT) -> list[File]:
        if not attachment:
            return []
        content = _stream(raw.FPDFAttachment_GetFile, attachment) if self._bytes_left > 0 else b""
        self._bytes_left -= len(content)
        return [(read_string(raw.FPDFAttachment_GetName, attachment), content)]


def _entry(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    return read_string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _comment(annotation: raw.FPDF_ANNOTATION) -> list[str]:
    return [_entry(annotation, b"Contents") or html_text(_entry(annotation, b"RC"))]


def _descriptions(page: pdfium.PdfPage) -> Iterator[str]:
    """The alternative texts in the page's structure."""
    tree = raw.FPDF_StructTree_GetForPage(page)
    if not tree:
        return
    try:
        count = raw.FPDF_StructTree_CountChildren(tree)
        pending = [raw.FPDF_StructTree_GetChildAtIndex(tree, it) for it in reversed(range(count))]
        for _ in range(MOST_ELEMENTS):
            if not pending:
                break
            if element := pending.pop():
                if raw.FPDF_StructElement_GetAltText(element, None, 0):
                    yield read_string(raw.FPDF_StructElement_GetAltText, element)
                children = reversed(range(raw.FPDF_StructElement_CountChildren(element)))
                pending += [raw.FPDF_StructElement_GetChildAtIndex(element, it) for it in children]
    finally:
        raw.FPDF_StructTree_Close(tree)


def _dynamic_form(pdf: pdfium.PdfDocument) -> list[str]:
    """The labels and entries of an XFA form, whose pages only ask for another viewer."""
    found: list[str] = []
    is_dynamic = pdf.get_formtype() == raw.FORMTYPE_XFA_FULL
    for number in range(raw.FPDF_GetXFAPacketCount(pdf) if is_dynamic else 0):
        name = read_bytes(raw.FPDF_GetXFAPacketName, pdf, number).rstrip(b"\0")
        if name in (b"template", b"datasets"):
            with suppress(SemplexError, ExpatError, ParseError):
                root = parse_xml(_stream(raw.FPDF_GetXFAPacketContent, pdf, number))
                found += texts(root, "text") + texts(root, "p") if name == b"template" else texts(root, "*")
    return found


def _stream(getter: Callable[..., int], *arguments: object) -> bytes:
    size = ctypes.c_ulong(0)
    getter(*arguments, None, 0, size)
    buffer = ctypes.create_string_buffer(size.value)
    getter(*arguments, buffer, len(buffer), size)
    return buffer.raw
