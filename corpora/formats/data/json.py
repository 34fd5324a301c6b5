"""JSON: one document, or an array of records, or an object that holds one."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, decode, open_text, printable, read_utf8
from semplex.corpora.formats.data import jsonl
from semplex.corpora.passages import split_lines, without_colours
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.guessing import record_documents
from semplex.corpora.records.limits import LONGEST_RECORD, TOO_LONG
from semplex.corpora.records.record import TEXT_KEYS, NumberedRecord, plain_name

LARGEST_MB = 256  # the file is held in memory, and its records are parsed one at a time
MOST_RECORDS = 5_000_000
REMEDY = "Save it as JSON Lines, which may have any size."
ARRAY_KEYS = ("documents", "docs", "records", "items", "data", "results", "rows", "hits")

_ARRAY = re.compile(rb"\s*\[")
_ARRAY_OF_OBJECTS = re.compile(rb"\[\s*\{")
_OBJECT = re.compile(rb"\s*\{")
_STRING = re.compile(rb'"')
_ITEM = re.compile(r"\$\[(\d+)\]")  # in msgspec's message
_ESCAPE = re.compile(r"(?:\\u[\da-fA-F]{4})+|\\[\\/bfnrt]")
_CONTROL = re.compile(r"[\x00-\x1a\x1c-\x1f]")  # but the one that starts a colour code

type _Json = bytes | msgspec.Raw


class _AnyObject(msgspec.Struct, gc=False):
    """Skips an object, whatever it holds."""


def read(data: bytes, url: str) -> Document:
    """The file as it is written, valid or not, but with escapes spelled out: they would spoil their words."""
    text = without_colours(_ESCAPE.sub(_unescaped, decode(data)))
    return Document(url, "", split_lines(text.split("\n"), is_code=True))


def _unescaped(escape: re.Match[str]) -> str:
    try:
        return _CONTROL.sub(" ", msgspec.json.decode(f'"{escape[0]}"', type=str))
    except ValueError:  # half a surrogate pair
        return " "


def records(path: Path, columns: Columns) -> Iterator[Document]:
    if _is_json_lines(path):  # it is often saved as .json
        return jsonl.records(path, columns)
    try:
        content = read_utf8(path, LARGEST_MB, REMEDY)
    except UnicodeError:
        raise SemplexError(
            f"{printable(path)}: the encoding changes within the file. Save it all as UTF-8."
        ) from None
    try:
        items = _items(content)
    except SemplexError as error:
        raise SemplexError(f"{printable(path)}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise SemplexError(f"{printable(path)}: {_malformed(error)}") from None
    return record_documents(path, _parsed(path, items), columns, unit="record")


def _is_json_lines(path: Path) -> bool:
    with open_text(path) as file:
        opening = next(filter(str.strip, iter(lambda: file.readline(LONGEST_RECORD + 1), "")), "").strip()
        return opening.startswith("{") and opening.endswith("}") and file.read(1000).lstrip()[:1] == "{"


def _parsed(path: Path, items: Sequence[_Json]) -> Iterator[NumberedRecord]:
    for number, item in enumerate(items, 1):
        with at_line(path, number, "record"):
            if len(item) > LONGEST_RECORD and len(str(item, "utf-8")) > LONGEST_RECORD:
                raise SemplexError(TOO_LONG)
            try:
                record = msgspec.json.decode(item)
            except (ValueError, RecursionError) as error:
                raise SemplexError(_malformed(error)) from None
        yield number, _from_hit(record) if _is_hit(record) else record


def _is_hit(record: dict[str, Any]) -> bool:
    """Whether semplex wrote it, as one result of a search."""
    return {"id", "title", "snippet", "signals", "url"} <= record.keys() and isinstance(
        record.get("fields"), dict
    )


def _from_hit(hit: dict[str, Any]) -> dict[str, Any]:
    text = hit.get("text", hit["snippet"])
    return {
        "id": hit["id"],
        "title": hit["title"],
        "text": text,
        "metadata": {"url": hit["url"], **hit["fields"]},
    }


def _malformed(error: Exception) -> str:
    return f"{error}. Correct it, or export the file again."


def _items(content: bytes) -> Sequence[_Json]:
    """The records, still unparsed."""
    if _ARRAY.match(content):
        return _array(content)
    if not _OBJECT.match(content):
        msgspec.json.decode(content, type=msgspec.Raw)
        raise SemplexError("it holds no records. Write an array of objects.")
    value = msgspec.json.decode(content, type=dict[str, msgspec.Raw])
    arrays = [key for key, item in value.items() if _ARRAY_OF_OBJECTS.match(item)]
    arrays = [key for key in arrays if key.lower() in ARRAY_KEYS] or arrays
    is_record = any(_STRING.match(item) and plain_name(key) in TEXT_KEYS for key, item in value.items())
    if not arrays or (is_record and arrays[0].lower() not in ARRAY_KEYS):
        return [content]
    if len(arrays) > 1:
        raise SemplexError(f'any of {arrays} could hold the records. Rename the right one to "records".')
    return _array(value[arrays[0]])


def _array(content: _Json) -> list[msgspec.Raw]:
    try:
        count = len(msgspec.json.decode(content, type=list[_AnyObject]))
    except msgspec.ValidationError as error:
        if not (item := _ITEM.search(str(error))):
            raise
        raise SemplexError(
            f'item {int(item[1]) + 1} is no object. Write each as {{"id": ..., "text": ...}}.'
        ) from None
    if count > MOST_RECORDS:
        raise SemplexError(f"the file has over {MOST_RECORDS:,} records. {REMEDY}")
    return msgspec.json.decode(content, type=list[msgspec.Raw])
