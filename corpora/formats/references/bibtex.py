"""BibTeX and BibLaTeX bibliographies."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode, open_lines
from semplex.corpora.formats.references.entries import bibliography, reference_documents
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.record import NumberedRecord

VERBATIM = ("url", "doi", "file", "eprint")
PEOPLE = ("author", "editor")
SYNONYMS = {"journaltitle": "journal"}

_LATEX = LatexNodes2Text()
_MARKUP = re.compile(r"[\\{}$~]")
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")  # in an exported abstract, not a comment or a table's column

for _library in ("bibtexparser", "pylatexenc"):  # faults are raised, and need not be printed as well
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(data: bytes, url: str) -> Document:
    return bibliography(_entries(decode(data)), url)


def records(path: Path, columns: Columns) -> Iterator[Document]:
    with open_lines(path) as lines:
        text = "".join(lines)
    return reference_documents(path, _entries(text), columns)


def _entries(text: str) -> Iterator[NumberedRecord]:
    for block in parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):
            entry = block.ignore_error_block
        elif isinstance(block, ParsingFailedBlock):
            raise SemplexError(f"The entry at line {line} is malformed. Check its braces, quotes and commas.")
        else:
            entry = block
        if isinstance(entry, Entry):
            yield line, _record(entry)


def _record(entry: Entry) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for field in entry.fields:
        name, value = field.key.lower(), " ".join(str(field.value).split())
        if name in PEOPLE:
            record[name] = [_plain(person) for person in split_multiple_persons_names(value)]
        else:
            record[SYNONYMS.get(name, name)] = value if name in VERBATIM else _plain(value)
    return record | {"type": entry.entry_type.lower()} | ({"id": entry.key} if entry.key else {})


def _plain(latex: str) -> str:
    if not _MARKUP.search(latex):
        return latex
    try:
        return " ".join(_LATEX.latex_to_text(_BARE_SIGN.sub(r"\\\g<0>", latex)).split())
    except LookupError, TypeError, ValueError, AttributeError, RecursionError:  # a macro lacks arguments
        return latex
