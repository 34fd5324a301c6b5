"""The formats that semplex reads.

A format is a module in this package with a line in FORMATS, and a function `read` for a
document or `records` for records.
The module is imported when the first such file is read, so it may import its library at the top.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

from semplex.corpora.document import Document
from semplex.corpora.formats.plain.names import CODE_NAMES, CODE_SUFFIXES, SETTINGS_SUFFIXES
from semplex.corpora.records.columns import Columns

# Takes a file's content and its URL, which is the id and the base of relative links.
type DocumentReader = Callable[[bytes, str], Document]
type RecordReader = Callable[[Path, Columns], Iterator[Document]]


class Format(NamedTuple):
    name: str  # the `type` field of its documents
    module: str
    suffixes: str
    is_document: bool = True  # its module has `read`
    is_records: bool = False  # its module has `records`; such a file may also be gzipped
    splits_in_folders: bool = False  # otherwise it is records only if it is named as a source


def _records(name: str, module: str, suffixes: str, is_document: bool, splits_in_folders: bool) -> Format:
    return Format(name, module, suffixes, is_document, True, splits_in_folders)


FORMATS = (
    Format("pdf", "pdf.reader", ".pdf"),
    Format("image", "scans.pictures", ".png .jpg .jpeg .tif .tiff"),
    # Office
    Format("doc", "office.reader", ".doc"),
    Format("docx", "office.reader", ".docx .docm .dotx .dotm"),
    Format("odp", "office.reader", ".odp .otp .odg"),
    Format("odt", "office.reader", ".odt .ott"),
    Format("ppt", "office.reader", ".ppt .pps"),
    Format("pptx", "office.reader", ".pptx .pptm .ppsx .ppsm .potx .potm"),
    Format("rtf", "office.reader", ".rtf"),
    Format("spreadsheet", "office.reader", ".xlsx .xlsm .xltx .xltm .xls .xlt .ods .ots"),
    # Markup
    Format("epub", "markup.epub", ".epub"),
    Format("html", "markup.html", ".html .htm .xhtml"),
    Format("markdown", "markup.markdown", ".md .markdown .mdown .mkd"),
    Format("notebook", "markup.notebook", ".ipynb"),
    Format("rst", "markup.rst", ".rst .rest"),
    # Plain text
    Format("text", "text", ".txt .text"),
    Format("asciidoc", "plain.asciidoc", ".adoc .asciidoc"),
    Format("code", "plain.code", CODE_SUFFIXES + SETTINGS_SUFFIXES),
    Format("latex", "plain.latex", ".tex .ltx .latex"),
    Format("mdx", "plain.mdx", ".mdx"),
    Format("org", "plain.org", ".org"),
    Format("subtitles", "plain.subtitles", ".srt .vtt .ass .ssa"),
    Format("xml", "plain.xml", ".xml .svg .rss .atom .opml .dita .xsd .xsl .xslt .plist"),
    # Data
    _records("csv", "data.csv", ".csv .tsv", is_document=True, splits_in_folders=False),
    _records("json", "data.json", ".json", is_document=True, splits_in_folders=False),
    _records("jsonl", "data.jsonl", ".jsonl .ndjson", is_document=False, splits_in_folders=True),
    _records("trec", "data.trec", ".trec .trectext .trecweb", is_document=False, splits_in_folders=True),
    # Mail and references
    Format("eml", "mail.eml", ".eml"),
    Format("emlx", "mail.emlx", ".emlx"),
    Format("msg", "mail.msg", ".msg"),
    _records("mbox", "mail.mbox", ".mbox", is_document=True, splits_in_folders=True),
    _records("bibtex", "references.bibtex", ".bib .bibtex", is_document=True, splits_in_folders=True),
    _records("ris", "references.ris", ".ris", is_document=True, splits_in_folders=True),
)
DOCUMENT_FORMATS = {one.name: tuple(one.suffixes.split()) for one in FORMATS if one.is_document}
RECORD_FORMATS = {one.name: tuple(one.suffixes.split()) for one in FORMATS if one.is_records}
RECORDS_IN_FOLDERS = tuple(one.name for one in FORMATS if one.splits_in_folders)
LISTINGS = ("code", "json")  # their passages are shown line for line
TEXT_FORMATS = frozenset(  # a file of these is what a text editor shows, and holds one document
    {"text", "asciidoc", "latex", "mdx", "org", "subtitles", "xml", "csv", *LISTINGS}
    | {"html", "markdown", "notebook", "rst"}
)
OFFICE_LOCK_PREFIX = "~$"  # of the file that Office keeps beside an open document

_MODULES = {one.name: one.module for one in FORMATS}
_DOCUMENT_SUFFIXES = {suffix: name for name, suffixes in DOCUMENT_FORMATS.items() for suffix in suffixes}
_RECORD_SUFFIXES = {suffix: name for name, suffixes in RECORD_FORMATS.items() for suffix in suffixes}


def document_format(file_name: str) -> str | None:
    """The format in which a file of this name is one document, if there is one."""
    if file_name.startswith(OFFICE_LOCK_PREFIX):
        return None
    name = file_name.lower()
    return "code" if name in CODE_NAMES else _DOCUMENT_SUFFIXES.get(_suffix(name))


def record_format(file_name: str) -> str | None:
    """The format in which a file of this name holds records, if there is one."""
    return _RECORD_SUFFIXES.get(_suffix(file_name.lower().removesuffix(".gz")))


def document_reader(name: str) -> DocumentReader:
    return cast(DocumentReader, import_module(f"{__package__}.{_MODULES[name]}").read)


def record_reader(name: str) -> RecordReader:
    return cast(RecordReader, import_module(f"{__package__}.{_MODULES[name]}").records)


def _suffix(file_name: str) -> str:
    return file_name[file_name.rfind(".") :]
