"""JSON: an array of records, or an object that holds one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import open_text, printable
from semplex.corpora.formats.data import jsonl
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.guessing import record_documents
from semplex.corpora.records.record import TEXT_KEYS, plain_name

LARGEST_MB = 256  # the file is parsed in memory
ARRAY_KEYS = ("documents", "docs", "records", "items", "data", "results", "rows")


def records(path: Path, columns: Columns) -> Iterator[Document]:
    with open_text(path) as file:
        opening = next(filter(str.strip, iter(lambda: file.readline(LARGEST_MB * 2**20), "")), "")
        rest = file.read(1000)
        if opening.rstrip().endswith("}") and opening.lstrip().startswith("{") and rest.lstrip()[:1] == "{":
            return jsonl.records(path, columns)  # JSON Lines is often saved as .json
        text = opening + rest + file.read(LARGEST_MB * 2**20)
    try:
        found = _array(_parse(text))
    except SemplexError as error:
        raise SemplexError(f"{printable(path)}: {error}") from None
    return record_documents(path, enumerate(found, 1), columns, unit="record")


def _parse(text: str) -> object:
    if len(text) > LARGEST_MB * 2**20:
        raise SemplexError(f"the file is over {LARGEST_MB} MB. Save it as JSON Lines, which has no limit.")
    try:
        return msgspec.json.decode(text)
    except UnicodeError:
        raise SemplexError("the encoding changes within the file. Save it all as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SemplexError(f"{error}. Correct it, or export the file again.") from None


def _array(value: object) -> list[dict[str, Any]]:
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            if not isinstance(item, dict):
                raise SemplexError(f'item {number} is no object. Write each as {{"id": ..., "text": ...}}.')
        return value
    if not isinstance(value, dict):
        raise SemplexError("it holds no records. Write an array of objects.")
    arrays = [
        key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)
    ]
    arrays = [key for key in arrays if key.lower() in ARRAY_KEYS] or arrays
    is_record = any(plain_name(key) in TEXT_KEYS and isinstance(item, str) for key, item in value.items())
    if not arrays or (is_record and arrays[0].lower() not in ARRAY_KEYS):
        return [value]
    if len(arrays) > 1:
        raise SemplexError(f'any of {arrays} could hold the records. Rename the right one to "records".')
    return _array(value[arrays[0]])
