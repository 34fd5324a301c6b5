"""RIS, as reference managers and databases export it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.formats.references.entries import EntryError, Lines, bibliography, reference_documents
from semplex.corpora.passages import without_colours
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.limits import LONGEST_RECORD, TOO_LONG
from semplex.corpora.records.record import NumberedRecord

TAGS = {  # the first tag that an entry has gives the value
    "id": ("ID",),
    "type": ("TY",),
    "title": ("TI", "T1", "CT", "BT"),
    "abstract": ("AB", "N2"),
    "note": ("N1",),
    "author": ("AU", "A1"),
    "editor": ("ED", "A2"),
    "keywords": ("KW",),
    "journal": ("JF", "T2", "JO", "JA"),
    "publisher": ("PB",),
    "date": ("DA", "Y1"),
    "year": ("PY", "Y1"),
    "doi": ("DO",),
    "url": ("UR",),
    "volume": ("VL",),
    "number": ("IS",),
    "series": ("T3",),
    "address": ("CY",),
    "annote": ("RN",),
}
LISTS = ("author", "editor", "keywords")
PROSE = ("title", "abstract", "note", "annote", "journal", "series", "publisher")

_TAGGED = re.compile(r"\ufeff?\s*([A-Z][A-Z\d])\s{1,2}[-–—](?:\s|$)")


def read(data: bytes, url: str) -> Document:
    return bibliography(data, _entries, url)


def records(path: Path, columns: Columns) -> Iterator[Document]:
    return reference_documents(path, _entries, columns)


def _entries(lines: Lines, faults: list[str]) -> Iterator[NumberedRecord]:
    """An entry runs from `TY` to `ER`, or to the next entry if that is missing."""
    tagged: dict[str, list[str]] = {}
    start, length, tag, has_text = 0, 0, "ER", False
    for number, line in enumerate(map(without_colours, lines()), 1):
        has_text = has_text or bool(line.strip())
        if match := _TAGGED.match(line):
            if match[1] == "TY" or (tag == "ER" and match[1] != "ER"):
                if tagged:
                    yield start, _record(tagged)
                tagged, start, length = {}, number, 0
            tag, line = match[1], line[match.end() :]
        if tag != "ER" and line.strip():
            length += len(line)
            if length > LONGEST_RECORD:
                raise EntryError(f"line {start}: {TOO_LONG}")
            tagged.setdefault(tag, []).append(" ".join(line.split()))
    if tagged:
        yield start, _record(tagged)
    elif has_text:
        raise SemplexError('The file has no line that starts with "TY  - ". Export it again as RIS.')


def _record(tagged: dict[str, list[str]]) -> dict[str, Any]:
    """A tag that no field holds whole is kept under its own name, as in `ris.sp`."""
    record: dict[str, Any] = {}
    others = dict(tagged)
    for name, tags in TAGS.items():
        for tag in tags:
            if lines := tagged.get(tag):
                record[name] = lines if name in LISTS else " ".join(lines) if name in PROSE else lines[0]
                if len(lines) == 1 or name in LISTS or name in PROSE:
                    others.pop(tag, None)
                break
    return record | {f"ris.{tag.lower()}": it if len(it) > 1 else it[0] for tag, it in others.items()}
