"""Reads a document, and finds those of its pages that need OCR. It recognises nothing."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from semplex.corpora.document import Document
from semplex.corpora.formats import table
from semplex.corpora.formats.scans.scanned import Scanned
from semplex.corpora.reading import read_content, read_document

PICTURE = "image"
MODULES = {"pdf": "pdf_pages", PICTURE: "pictures"}  # by format; each has `find_scans` and `render`


def scanner(path: Path) -> ModuleType | None:
    """The module for a file that may hold scans."""
    name = MODULES.get(table.document_format(path.name) or "")
    return import_module(f"{__package__}.{name}") if name else None


def read_with_scans(path: Path, id: str, content: bytes | None = None) -> Document | Scanned:
    """As `read_document`. A picture or a PDF that has scans, or no text, is Scanned."""
    if not (module := scanner(path)):
        return read_document(path, id, content)
    data = read_content(path) if content is None else content
    document = read_document(path, id, data)
    scans = module.find_scans(data, document)
    if document.passages and not scans:
        return document
    return Scanned(document, scans, table.document_format(path.name) == PICTURE)
