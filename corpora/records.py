"""Turns a record's keys and values into a document, whichever format held them."""

from collections.abc import Mapping
from typing import Any

from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.corpora.fields import normalise_fields
from semplex.corpora.passages import split_passages

ID_KEYS = ("_id", "id", "docid", "doc_id", "docno", "document_id", "pid", "uid")
TITLE_KEYS = ("title", "headline")
TEXT_KEYS = ("abstract", "text", "body", "content", "contents")  # all are read, in this order


def record_document(record: Mapping[str, Any]) -> Document:
    """The document for a record. Keys count in any case, and those with no other use become fields.

    Raises SemplexError, to which the caller adds the file and line.
    """
    rest = {key.strip().lower(): value for key, value in record.items()}
    if rest.keys().isdisjoint(TITLE_KEYS + TEXT_KEYS):
        raise SemplexError(f'the record has no text. Put it under "text" (its keys are {list(record)}).')
    id_key = next((key for key in ID_KEYS if rest.get(key) not in (None, "")), None)
    if id_key is None:
        raise SemplexError(f'the record has no id. Put one under "id" (its keys are {list(record)}).')
    record_id = identifier(rest.pop(id_key))
    title = next((_text(key, rest.pop(key)) for key in TITLE_KEYS if key in rest), "")
    texts = dict.fromkeys(_text(key, rest.pop(key)) for key in TEXT_KEYS if key in rest)
    links = _links(rest.pop("links", None))
    if isinstance(rest.get("metadata"), dict):
        rest = rest.pop("metadata") | rest
    passages = tuple(passage for text in texts for passage in split_passages(text))
    return Document(record_id, title.strip(), passages, links, normalise_fields(rest))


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
    return tuple(dict.fromkeys(identifier(target) for target in targets if target not in (None, "")))
