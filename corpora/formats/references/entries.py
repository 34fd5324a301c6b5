"""Entries of a bibliography, whichever format held them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, printable
from semplex.corpora.passages import Section, split_sections
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.record import NumberedRecord, record_document, row_id

CITATION = ("author", "editor", "journal", "booktitle", "publisher", "year", "keywords", "doi")
PROSE = ("abstract", "note", "annote", "annotation")


class EntryError(SemplexError):
    """An entry is too long. The message starts with its line."""


def bibliography(entries: Iterable[NumberedRecord], url: str) -> Document:
    """One document, with a section for each entry."""
    sections = []
    for _, entry in entries:
        title = entry.get("title", "")
        sections.append(Section([title, *_paragraphs(entry)], title, entry.get("id", "")))
    return Document(url, "", split_sections(sections))


def reference_documents(
    path: Path, entries: Iterable[NumberedRecord], columns: Columns
) -> Iterator[Document]:
    """A document for each entry. One without a key is numbered."""
    for position, (line, entry) in enumerate(_naming(path, entries), 1):
        record: dict[str, Any] = {"title": ""} | entry
        if columns.text:
            record = dict.fromkeys(columns.text) | record
        else:
            record = {key: value for key, value in record.items() if key not in PROSE}
            record["text"] = _paragraphs(entry)
        with at_line(path, line):
            yield record_document(record, columns, row_id(path, position))


def _naming(path: Path, entries: Iterable[NumberedRecord]) -> Iterator[NumberedRecord]:
    try:
        yield from entries
    except EntryError as error:
        raise SemplexError(f"{printable(path)}, {error}") from None


def _paragraphs(entry: dict[str, Any]) -> list[str]:
    citation = ". ".join(_joined(entry[key]) for key in CITATION if entry.get(key))
    return [*(entry[key] for key in PROSE if key in entry), citation]


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "; ".join(value)
