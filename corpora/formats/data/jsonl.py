"""JSON Lines: one record on each line."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, numbered_lines, open_text
from semplex.corpora.passages import split_passages
from semplex.corpora.records.columns import GUESSED, Columns
from semplex.corpora.records.guessing import record_documents
from semplex.corpora.records.record import NumberedRecord, record_document


class _PlainRecord(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The usual record of a large collection, which needs no guessing of keys."""

    id: str = msgspec.field(name="_id")
    text: str
    title: str = ""
    metadata: dict[str, Any] | None = None


_decode_plain = msgspec.json.Decoder(_PlainRecord).decode


def records(path: Path, columns: Columns) -> Iterator[Document]:
    """Stream the records of a file. A malformed one raises SemplexError with its line."""
    with open_text(path) as file:
        lines = numbered_lines(path, file)
        first = list(islice(_filled(lines), 1))
        if first and columns == GUESSED and _plain_document(first[0][1]):
            for number, line in chain(first, lines):
                if document := _plain_document(line):
                    yield document
                elif not line.isspace():
                    yield _document(path, number, line)
        else:
            yield from record_documents(path, _objects(path, chain(first, _filled(lines))), columns)


def _filled(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in lines if not line.isspace())


def _plain_document(line: str) -> Document | None:
    try:
        plain = _decode_plain(line)
    except ValueError, RecursionError:
        return None
    if plain.metadata or not (record_id := plain.id.strip()):
        return None
    return Document(record_id, plain.title.strip(), split_passages(plain.text))


def _document(path: Path, number: int, line: str) -> Document:
    with at_line(path, number):
        return record_document(parse_object(line))


def _objects(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[NumberedRecord]:
    for number, line in lines:
        with at_line(path, number):
            yield number, parse_object(line)


def parse_object(line: str) -> dict[str, Any]:
    """The JSON object on a line. Raises SemplexError, to which the caller adds the file and line."""
    try:
        value = msgspec.json.decode(line.removeprefix("\ufeff"))  # files joined by `cat` keep their marks
    except UnicodeError:
        raise SemplexError("the encoding changes here. Save the whole file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        remedy = " If the file is one array, name it .json." if line.lstrip().startswith("[") else ""
        raise SemplexError(f"{error}. Each line must hold one whole JSON object.{remedy}") from None
    if not isinstance(value, dict):
        raise SemplexError('this is not a JSON object. Write one {"id": ..., "text": ...} on each line.')
    return value
