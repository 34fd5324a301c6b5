"""Reads an office file as what it holds. Programs save RTF and HTML as `.doc`, and any table as `.xls`."""

import re
from importlib import import_module
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.office.archive import (
    LOCKED,
    OLE_SIGNATURE,
    Archive,
    damaged,
    open_archive,
)
from semplex.corpora.formats.office.embedded import charge
from semplex.corpora.formats.office.opendocument import refuse_locked
from semplex.corpora.formats.office.parts import Relationships
from semplex.corpora.formats.table import document_reader

OPENING_BYTES = 4096
SIGNATURES = {
    "zip": re.compile(rb"PK\x03\x04"),
    "ole": re.compile(re.escape(OLE_SIGNATURE)),
    "rtf": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "pdf": re.compile(rb"%PDF-"),
}
OPENINGS = {  # of text in any encoding
    "flat": re.compile(r"\W*<.*<(?:\w+:)?(?:Workbook|wordDocument)\s", re.DOTALL),
    "eml": re.compile(r"\W*(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}MIME-Version:", re.IGNORECASE),
    "html": re.compile(
        r"[^\w<]*<(?:!--|!doctype html|\?xml[^<]*<(?:!doctype )?html|[a-z][a-z\d]*[\s>])", re.I
    ),
}
OOXML_MODULES = {"document": "docx", "presentation": "pptx"}
ODF_MODULES = {"spreadsheet": "sheets.ods", "presentation": "odp", "graphics": "odp"}

_TABLE = re.compile(r"[\t,;].*\n")


def read(data: bytes, url: str) -> Document:
    kind = content_kind(data)
    if kind == "zip":
        with open_archive(data) as archive:
            return _read_package(archive, data, url)
    if kind == "ole":
        return _read_compound(data, url)
    if kind in ("rtf", "flat"):
        return _read_with(kind, data, url)
    if kind == "html":
        from semplex.corpora.formats.markup.html import html_document

        return html_document(decode(data), url, is_site=False)
    return document_reader(kind or _plain_format(data, url))(data, url)


def content_kind(data: bytes) -> str:
    """A key of SIGNATURES or OPENINGS, or nothing."""
    for kind, signature in SIGNATURES.items():
        if signature.match(data):
            return kind
    opening = data[:OPENING_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    return next((kind for kind, pattern in OPENINGS.items() if pattern.match(opening)), "")


def _read_package(archive: Archive, data: bytes, url: str) -> Document:
    charge(archive.unpacked_size)
    if "META-INF/manifest.xml" in archive:
        refuse_locked(archive)
    if "content.xml" in archive:
        media_type = archive.content("mimetype").decode() if "mimetype" in archive else ""
        module = next((module for kind, module in ODF_MODULES.items() if kind in media_type), "odt")
        return _read_with(module, archive, url)
    for name in Relationships(archive, "").parts("officeDocument"):
        root = archive.xml(name)
        if root.tag == "workbook":
            return _read_with("sheets.xlsx", archive, name, root, data, url)
        if root.tag in OOXML_MODULES:
            return _read_with(OOXML_MODULES[root.tag], archive, name, root, url)
    raise damaged("it holds no document")


def _read_compound(data: bytes, url: str) -> Document:
    from semplex.corpora.formats.office.compound import open_compound

    with open_compound(data) as file:
        if file.exists("EncryptedPackage"):
            raise SemplexError(LOCKED)
        if file.exists("Workbook") or file.exists("Book"):
            return _read_with("sheets.xls", file, data, url)
        return _read_with("office97", file, data, url)


def _plain_format(data: bytes, url: str) -> str:
    """Word opens plain text, and Excel a table of it."""
    name = url.lower()
    if name.endswith(".doc") and data and b"\0\0" not in data:
        return "text"
    if name.endswith(".xls") and b"\0\0\0" not in data and _TABLE.search(decode(data[:OPENING_BYTES])):
        return "csv"
    raise damaged("it does not start as an office file does")


def _read_with(module: str, *arguments: Any) -> Document:
    """Each module is imported when it is first needed, with its library."""
    document: Document = import_module(f"{__package__}.{module}").read(*arguments)
    return document
