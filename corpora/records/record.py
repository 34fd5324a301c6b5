"""Turns a record's keys and values into a document, whichever format held them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import printable
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.passages import split_passages
from semplex.corpora.records.columns import GUESSED, Columns
from semplex.corpora.records.limits import check_record

# Keys as `plain_name` spells them.
ID_KEYS = ("_id", "id", "docid", "docno", "documentid", "pid", "uid")
TITLE_KEYS = ("title", "headline")
TEXT_KEYS = ("abstract", "text", "body", "content", "contents")  # all are read, in this order

type NumberedRecord = tuple[int, dict[str, Any]]  # with its line


def record_document(record: Mapping[str, Any], columns: Columns = GUESSED, default_id: str = "") -> Document:
    """The document for a record. Keys count in any case, and those with no other use become fields.

    Raises SemplexError, to which the caller adds the file and line.
    """
    check_record(record)
    keys = {plain_name(key): key for key in record}
    id_keys = _keys(keys, (columns.id,), ID_KEYS)
    title_keys = _keys(keys, (columns.title,), TITLE_KEYS)[:1]
    text_keys = _keys(keys, columns.text, TEXT_KEYS)
    if not title_keys and not text_keys:
        raise SemplexError(f"the record has no text. Name one of {list(record)} with --text-column.")
    id_key = next((key for key in id_keys if record[key] not in (None, "")), None)
    if id_key is None and not default_id:
        raise SemplexError(
            f"the record has no id. Give it one, or name one of {list(record)} with --id-column."
        )
    used = {id_key, *title_keys, *text_keys}
    rest = {key.strip().lower(): value for key, value in record.items() if key not in used}
    title = "".join(_text(key, record[key]) for key in title_keys)
    texts = dict.fromkeys(_text(key, record[key]) for key in text_keys)
    links = _links(rest.pop("links", None))
    if isinstance(rest.get("metadata"), dict):
        rest = rest.pop("metadata") | rest
    passages = tuple(passage for text in texts for passage in split_passages(text))
    record_id = default_id if id_key is None else identifier(record[id_key])
    return Document(record_id, title.strip(), passages, links, normalise_fields(rest))


@lru_cache(maxsize=1024)
def plain_name(key: str) -> str:
    """A key without case, spaces or joining marks: `Doc ID` is `docid`. `_id` stays apart from `id`."""
    return re.sub(r"(?<=.)[\s_-]", "", key.strip().lower())


def row_id(path: Path, position: int) -> str:
    """The id of a record that has none: `papers.csv#3` is the third in its file, gzipped or not."""
    return f"{printable(path.stem if path.suffix.lower() == '.gz' else path.name)}#{position}"


def _keys(keys: dict[str, str], named: tuple[str, ...], usual: tuple[str, ...]) -> list[str]:
    """The record's own spelling of the named keys, or if none is named, of the usual ones that it has."""
    if not any(named):
        return [keys[name] for name in usual if name in keys]
    for name in named:
        if plain_name(name) not in keys:
            raise SemplexError(f"there is no column {name!r}. Name one of {list(keys.values())}.")
    return [keys[plain_name(name)] for name in named]


def identifier(value: object) -> str:
    """An id as a string. `7.0`, as data frames write it, is `7`."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not str(value).strip():
        raise SemplexError(f"{value!r:.40} cannot be an id. Use a string or a number.")
    return str(value).strip()


def _text(key: str, value: object) -> str:
    if isinstance(value, dict):
        raise SemplexError(f'"{key}" holds an object. Make it a string or a list of strings.')
    if isinstance(value, list):
        return "\n\n".join(_text(key, item) for item in value)
    return "" if value is None else str(value)


def _links(value: object) -> tuple[str, ...]:
    targets = value if isinstance(value, list) else [value]
    if isinstance(value, str) and "://" not in value:  # a cell of a table
        targets = [target.strip() for target in value.split(";")]
    return tuple(dict.fromkeys(identifier(target) for target in targets if target not in (None, "")))
