"""The formats that semplex reads.

A format is a module in this package with a line in a table below, and a function `read` for a
document or `records` for records. A file in both tables is records only if it is named as a source.
The module is imported when the first such file is read, so it may import its library at the top.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import cast

from semplex.corpora.document import Document
from semplex.corpora.records.columns import Columns

# Takes a file's content and its URL, which is the id and the base of relative links.
type DocumentReader = Callable[[bytes, str], Document]
type RecordReader = Callable[[Path, Columns], Iterator[Document]]

# The name of a format is the `type` field of its documents.
DOCUMENT_FORMATS = {
    "bibtex": (".bib", ".bibtex"),
    "csv": (".csv", ".tsv"),
    "eml": (".eml",),
    "docx": (".docx", ".docm"),
    "epub": (".epub",),
    "html": (".html", ".htm", ".xhtml"),
    "mbox": (".mbox",),
    "notebook": (".ipynb",),
    "ris": (".ris",),
    "rst": (".rst", ".rest"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "odt": (".odt",),
    "office97": (".doc", ".ppt"),  # refused with a remedy
    "pdf": (".pdf",),
    "pptx": (".pptx", ".pptm", ".ppsx"),
    "rtf": (".rtf",),
    "spreadsheet": (".xlsx", ".xlsm", ".xls", ".ods"),
    "text": (".txt", ".text"),
}
RECORD_FORMATS = {  # each may also be gzipped
    "bibtex": (".bib", ".bibtex"),
    "csv": (".csv", ".tsv"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "ris": (".ris",),
    "trec": (".trec", ".trectext", ".trecweb"),
}
RECORDS_IN_FOLDERS = ("jsonl", "trec")  # a .json file in a folder is mostly some program's settings
OFFICE_LOCK_PREFIX = "~$"  # of the file that Office keeps beside an open document

_FAMILIES = {
    "data": ("csv", "json", "jsonl", "trec"),
    "mail": ("eml", "mbox"),
    "markup": ("epub", "html", "markdown", "notebook", "rst"),
    "office": ("docx", "odt", "office97", "pptx", "rtf", "spreadsheet"),
    "references": ("bibtex", "ris"),
}
_MODULES = {name: f"{family}.{name}" for family, names in _FAMILIES.items() for name in names} | {
    "pdf": "pdf.reader",
    "text": "text",
}
_DOCUMENT_SUFFIXES = {suffix: name for name, suffixes in DOCUMENT_FORMATS.items() for suffix in suffixes}
_RECORD_SUFFIXES = {suffix: name for name, suffixes in RECORD_FORMATS.items() for suffix in suffixes}
KNOWN_SUFFIXES = ", ".join(sorted(_DOCUMENT_SUFFIXES | _RECORD_SUFFIXES))


def document_format(file_name: str) -> str | None:
    """The format in which a file of this name is one document, if there is one."""
    if file_name.startswith(OFFICE_LOCK_PREFIX):
        return None
    return _DOCUMENT_SUFFIXES.get(_suffix(file_name.lower()))


def record_format(file_name: str) -> str | None:
    """The format in which a file of this name holds records, if there is one."""
    return _RECORD_SUFFIXES.get(_suffix(file_name.lower().removesuffix(".gz")))


def document_reader(name: str) -> DocumentReader:
    return cast(DocumentReader, import_module(f"{__package__}.{_MODULES[name]}").read)


def record_reader(name: str) -> RecordReader:
    return cast(RecordReader, import_module(f"{__package__}.{_MODULES[name]}").records)


def _suffix(file_name: str) -> str:
    return file_name[file_name.rfind(".") :]
