"""BibTeX and BibLaTeX bibliographies."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String

from semplex.corpora.document import Document
from semplex.corpora.formats.references.comments import BLOCK_START, without_comments
from semplex.corpora.formats.references.entries import EntryError, Lines, bibliography, reference_documents
from semplex.corpora.formats.references.latex import plain
from semplex.corpora.formats.references.macros import MONTHS, Macros
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.limits import LONGEST_RECORD, TOO_LONG
from semplex.corpora.records.record import NumberedRecord

VERBATIM = ("url", "doi", "file", "eprint", "crossref")
PEOPLE = ("author", "editor")
SYNONYMS = {"journaltitle": "journal", "type": "subtype", "id": "own_id"}  # the last two name the entry's own
NOT_INHERITED = ("title", "subtitle", "shorttitle", "abstract", "annote", "annotation", "doi", "file", "key")
MOST_ANCESTORS = 5  # a chapter, its book, and the work of several volumes need two
PIECE_CHARACTERS = 2_000_000  # parsed at a time

_CROSSREF = re.compile(r'crossref\s*=\s*[{"]*\s*([^\s{}",]+)')
_MONTH_NUMBERS = {key: number for number, name in enumerate(MONTHS, 1) for key in (name, str(number))}

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # faults are reported, not printed


class _Written(NamedTuple):
    """An entry with its macros resolved, but still in LaTeX."""

    line: int
    key: str
    type: str
    fields: dict[str, str]


def read(data: bytes, url: str) -> Document:
    return bibliography(data, _entries, url)


def records(path: Path, columns: Columns) -> Iterator[Document]:
    return reference_documents(path, _entries, columns)


def _entries(lines: Lines, faults: list[str]) -> Iterator[NumberedRecord]:
    """An entry may refer to any other, so the few that are referred to are gathered first."""
    wanted = {key for _, piece in _pieces(lines()) for key in _CROSSREF.findall(piece.lower())}
    parents: dict[str, _Written] = {}
    for entry in _written(lines(), Macros(), []) if wanted else ():
        if entry.key.lower() in wanted:
            parents.setdefault(entry.key.lower(), entry)
    macros = Macros()
    for entry in _written(lines(), macros, faults):
        inherited = _inherited(entry, parents)
        macros.spend(sum(map(len, inherited.values())), entry.line)
        yield entry.line, _record(entry, entry.fields | inherited)


def _pieces(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of whole entries, each after the number of its first line."""
    piece, first = io.StringIO(), 1
    start, length = 1, 0  # of the open entry
    for number, line in enumerate(lines, 1):
        if BLOCK_START.match(line):
            start, length = number, 0
            if piece.tell() >= PIECE_CHARACTERS:
                yield first, piece.getvalue()
                piece, first = io.StringIO(), number
        length += len(line)
        if length > LONGEST_RECORD:
            raise EntryError(f"line {start}: {TOO_LONG}")
        piece.write(line)
    yield first, piece.getvalue()


def _written(lines: Iterable[str], macros: Macros, faults: list[str]) -> Iterator[_Written]:
    for first, piece in _pieces(without_comments(lines, faults)):
        library = parse_string(piece, parse_stack=[])
        for string in library.strings:  # some files define them last
            if string.key not in macros:
                macros.define(string.key, string.value, first + (string.start_line or 0))
        for block in library.blocks:
            line = first + (block.start_line or 0)
            while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:  # it repeats a name
                block = block.ignore_error_block
            if isinstance(block, ParsingFailedBlock):
                faults.append(f"The entry at line {line} is malformed. Check its braces, quotes and commas.")
            elif isinstance(block, String):
                macros.define(block.key, block.value, line)
            elif isinstance(block, Entry):
                yield _Written(line, block.key, block.entry_type.lower(), _fields(block, macros, line))


def _fields(entry: Entry, macros: Macros, line: int) -> dict[str, str]:
    """Exports repeat a field, such as `keywords`, for each of its values."""
    values: dict[str, dict[str, None]] = {}
    for field in entry.fields:
        name, value = field.key.lower(), " ".join(macros.expand(field.value, line).split())
        values.setdefault(SYNONYMS.get(name, name), {})[value] = None
    return {name: (" and " if name in PEOPLE else "; ").join(filter(None, it)) for name, it in values.items()}


def _inherited(entry: _Written, parents: dict[str, _Written]) -> dict[str, str]:
    """The fields that it lacks. The title of the book or journal that holds it is not its own."""
    inherited: dict[str, str] = {}
    child = entry
    for _ in range(MOST_ANCESTORS):
        parent = parents.get(child.fields.get("crossref", "").lower())
        if parent is None or parent.key == entry.key:
            break
        given = {name: value for name, value in parent.fields.items() if name not in NOT_INHERITED}
        if title := parent.fields.get("title"):
            is_part = "title" in entry.fields
            name = "journal" if parent.type == "periodical" else "booktitle" if is_part else "title"
            given.setdefault(name, title)
        inherited, child = given | inherited, parent
    return {name: value for name, value in inherited.items() if name not in entry.fields}


def _record(entry: _Written, fields: dict[str, str]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, value in fields.items():
        if name in PEOPLE:
            record[name] = [plain(person) for person in split_multiple_persons_names(value)]
        else:
            record[name] = value if name in VERBATIM else plain(value)
    month = _MONTH_NUMBERS.get(record.get("month", "").lower().lstrip("0")[:3])
    if month and record.get("year", "").isdigit():
        record.setdefault("date", f"{record['year']}-{month:02}")
    return record | {"type": entry.type} | ({"id": entry.key} if entry.key else {})
