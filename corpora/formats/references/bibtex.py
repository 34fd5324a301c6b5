"""BibTeX and BibLaTeX bibliographies."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import (
    Block,
    DuplicateBlockKeyBlock,
    DuplicateFieldKeyBlock,
    Entry,
    ParsingFailedBlock,
)
from pylatexenc.latex2text import LatexNodes2Text

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode, open_lines
from semplex.corpora.formats.references.entries import EntryError, bibliography, reference_documents
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.limits import LONGEST_RECORD, TOO_LONG
from semplex.corpora.records.record import NumberedRecord

VERBATIM = ("url", "doi", "file", "eprint")
PEOPLE = ("author", "editor")
SYNONYMS = {"journaltitle": "journal"}
PIECE_CHARACTERS = 2_000_000  # parsed at a time
LONGEST_LATEX = 100_000  # characters; a longer value keeps its markup, because the converter is slow

_LATEX = LatexNodes2Text()
_BLOCK_START = re.compile(r"\s*@\w+\s*[{(]")
_MARKUP = re.compile(r"[\\{}$~]")
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")  # in an exported abstract, not a comment or a table's column

for _library in ("bibtexparser", "pylatexenc"):  # faults are raised, and need not be printed as well
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(data: bytes, url: str) -> Document:
    return bibliography(_entries(io.StringIO(decode(data))), url)


def records(path: Path, columns: Columns) -> Iterator[Document]:
    with open_lines(path) as lines:
        yield from reference_documents(path, _entries(lines), columns)


def _pieces(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of whole entries, each after the number of its first line."""
    piece, first = io.StringIO(), 1
    start, length = 1, 0  # of the open entry
    for number, line in enumerate(lines, 1):
        if _BLOCK_START.match(line):
            start, length = number, 0
            if piece.tell() >= PIECE_CHARACTERS:
                yield first, piece.getvalue()
                piece, first = io.StringIO(), number
        length += len(line)
        if length > LONGEST_RECORD:
            raise EntryError(f"line {start}: {TOO_LONG}")
        piece.write(line)
    yield first, piece.getvalue()


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, Block]]:
    """Each block after its line. A piece is parsed after the `@string` definitions of those before it."""
    definitions = ""
    for first, piece in _pieces(lines):
        if len(definitions) > LONGEST_RECORD:
            raise EntryError(
                f"line {first}: the @string definitions are over {LONGEST_RECORD:,} characters. "
                "Split the file."
            )
        library, skipped = parse_string(definitions + piece), definitions.count("\n")
        yield from ((first + (block.start_line or 0) - skipped, block) for block in library.blocks)
        definitions = "".join(f"{string.raw}\n" for string in library.strings)


def _entries(lines: Iterable[str]) -> Iterator[NumberedRecord]:
    for line, block in _blocks(lines):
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
    if len(latex) > LONGEST_LATEX or not _MARKUP.search(latex):
        return latex
    try:
        return " ".join(_LATEX.latex_to_text(_BARE_SIGN.sub(r"\\\g<0>", latex)).split())
    except LookupError, TypeError, ValueError, AttributeError, RecursionError:  # a macro lacks arguments
        return latex
