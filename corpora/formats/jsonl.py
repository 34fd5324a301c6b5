"""JSON Lines: one record on each line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from semplex.corpora.decoding import at_line, open_text
from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.corpora.passages import split_passages
from semplex.corpora.records import record_document


class _PlainRecord(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The usual record of a large collection, which needs no guessing of keys."""

    id: str = msgspec.field(name="_id")
    text: str
    title: str = ""
    metadata: dict[str, Any] | None = None


def read(path: Path) -> Iterator[Document]:
    """Stream the records of a file. A malformed one raises SemplexError with its line."""
    decode_plain = msgspec.json.Decoder(_PlainRecord).decode
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                plain = decode_plain(line)
            except (ValueError, RecursionError):
                plain = None
            if plain is not None and not plain.metadata and (record_id := plain.id.strip()):
                yield Document(record_id, plain.title.strip(), split_passages(plain.text))
            elif not line.isspace():
                with at_line(path, number):
                    yield record_document(parse_object(line))


def parse_object(line: str) -> dict[str, Any]:
    """The JSON object on a line. Raises SemplexError, to which the caller adds the file and line."""
    try:
        value = msgspec.json.decode(line.removeprefix("\ufeff"))  # files joined by `cat` keep their marks
    except UnicodeError:
        raise SemplexError("the encoding changes here. Save the whole file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SemplexError(f"{error}. Each line must hold one whole JSON object.") from None
    if not isinstance(value, dict):
        raise SemplexError('this is not a JSON object. Write one {"id": ..., "text": ...} on each line.')
    return value
