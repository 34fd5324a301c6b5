"""Entries of a bibliography, whichever format held them."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, binary_blocks, decode, open_lines, printable
from semplex.corpora.passages import Section, split_sections
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.partial import UNREAD, PartlyReadError
from semplex.corpora.records.record import NumberedRecord, record_document, row_id

KEY = "citation_key"  # a field, since the id gains the file's name if another file has the same key
CITATION = (
    *(
        "subtitle",
        "author",
        "editor",
        "translator",
        "journal",
        "booktitle",
        "series",
        "school",
        "institution",
    ),
    *("organization", "howpublished", "publisher", "address", "location", "year", "keywords", "doi"),
)
PROSE = ("abstract", "note", "annote", "annotation", "comment", "review", "text")
LARGEST_WHOLE = 8 * 2**20  # bytes. A larger file is streamed, and only its start tells its encoding

type Lines = Callable[[], Iterable[str]]  # starts the file afresh
type Parser = Callable[[Lines, list[str]], Iterable[NumberedRecord]]  # adds to the list what it leaves out


class EntryError(SemplexError):
    """An entry is too long. The message starts with its line."""


def bibliography(data: bytes, parse: Parser, url: str) -> Document:
    """One document, with a section for each entry."""
    sections, faults = [], list[str]()
    for _, entry in parse(_decoded(data), faults):
        title = entry.get("title", "")
        sections.append(Section([title, *_paragraphs(entry)], title, entry.get("id", "")))
    if faults and not sections:
        raise SemplexError(faults[0])
    return Document(url, "", split_sections(sections), (), {UNREAD: [*faults]} if faults else {})


def reference_documents(path: Path, parse: Parser, columns: Columns) -> Iterator[Document]:
    """A document for each entry. One without a key is numbered. Malformed ones are raised after the last."""
    faults, count = list[str](), 0
    try:
        for position, (line, entry) in enumerate(parse(_lines(path), faults), 1):
            try:
                with at_line(path, line):
                    document = _document(entry, columns, row_id(path, position))
            except SemplexError as error:
                faults.append(str(error))
            else:
                count += 1
                yield document
    except EntryError as error:
        raise SemplexError(f"{printable(path)}, {error}") from None
    if faults:
        raise PartlyReadError(faults) if count else SemplexError(faults[0])


def _document(entry: dict[str, Any], columns: Columns, default_id: str) -> Document:
    """Whatever becomes its text stays a field as well, so that the entry can be written out again."""
    record: dict[str, Any] = {"title": ""} | entry | {KEY: entry.get("id")}
    if columns.text:
        record = dict.fromkeys(columns.text) | record
    else:
        record = {key: value for key, value in record.items() if key not in PROSE}
        record["text"] = _paragraphs(entry)
    document = record_document(record, columns, default_id)
    return replace(document, fields=document.fields | {key: entry[key] for key in PROSE if entry.get(key)})


def _lines(path: Path) -> Lines:
    start = next(binary_blocks(path, LARGEST_WHOLE), b"")
    return _decoded(start) if len(start) < LARGEST_WHOLE else partial(_streamed, path)


def _decoded(data: bytes) -> Lines:
    return partial(io.StringIO, decode(data).replace("\n\ufeff", "\n"))  # files joined by `cat` keep marks


def _streamed(path: Path) -> Iterator[str]:
    with open_lines(path) as lines:
        yield from lines


def _paragraphs(entry: dict[str, Any]) -> list[str]:
    citation = ". ".join(_joined(entry[key]) for key in CITATION if entry.get(key))
    return [*(entry[key] for key in PROSE if key in entry), citation]


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "; ".join(value)
