"""Tells from a file's first records where their ids and text are."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line
from semplex.corpora.metadata.fields import DATE_NAMES, LIST_SEPARATORS, SYNONYMS
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.limits import check_record, leading
from semplex.corpora.records.record import (
    ID_KEYS,
    TEXT_KEYS,
    TITLE_KEYS,
    NumberedRecord,
    plain_name,
    record_document,
    row_id,
)

SAMPLE = 100  # records
PROSE_WORDS = 4
PROSE_CHARACTERS = 10  # in a script without spaces
LIKELY_TEXT = ("description", "summary", "passage", "question", "answer", "comment", "review", "message")
NEVER_TEXT = (*ID_KEYS, *TITLE_KEYS, *DATE_NAMES, *LIST_SEPARATORS, *SYNONYMS, "links", "url")


def record_documents(
    path: Path, records: Iterable[NumberedRecord], columns: Columns, unit: str = "line"
) -> Iterator[Document]:
    """The documents for a file's records. If no early record has an id key, they are numbered."""

    def size(numbered: NumberedRecord) -> int:
        with at_line(path, numbered[0], unit):
            return check_record(numbered[1])

    records = iter(records)
    sample = list(leading(records, SAMPLE, size))
    values: dict[str, list[Any]] = {}
    for _, record in sample:
        for key, value in record.items():
            values.setdefault(plain_name(key), []).append(value)
    has_ids = bool(columns.id) or not values.keys().isdisjoint(ID_KEYS)
    guessed = () if columns.text else _text_columns(values, columns)
    for position, (number, record) in enumerate(chain(sample, records), 1):
        present = tuple(key for key in record if plain_name(key) in guessed) if guessed else ()
        with at_line(path, number, unit):
            yield record_document(
                record,
                replace(columns, text=present) if present else columns,
                "" if has_ids else row_id(path, position),
            )


def is_prose(value: object) -> bool:
    """Whether a value reads like running text, and not like a name or a code."""
    if not isinstance(value, str):
        return False
    is_unspaced = (
        len(value) >= PROSE_CHARACTERS and value[:PROSE_CHARACTERS].isalpha() and value[0] > "\u0e00"
    )
    return is_unspaced or len(value.split(None, PROSE_WORDS)) >= PROSE_WORDS


def _text_columns(values: dict[str, list[Any]], columns: Columns) -> tuple[str, ...]:
    """Where no column has a usual name for text, all those that hold prose."""
    if not values.keys().isdisjoint(TEXT_KEYS):
        return ()
    taken = set(map(plain_name, (*NEVER_TEXT, columns.id, columns.title)))
    return tuple(
        name
        for name, column in values.items()
        if name not in taken and (name in LIKELY_TEXT or any(map(is_prose, column)))
    )
