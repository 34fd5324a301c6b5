"""TREC document files: loose SGML, with each record between `<DOC>` and `</DOC>`."""

import html
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, open_lines, printable
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.limits import LONGEST_RECORD, TOO_LONG
from semplex.corpora.records.record import record_document

TITLE_TAGS = ("title", "headline", "head", "hl", "ti", "doctitle")
FIELD_TAGS = ("docno", "docid", "fileid", "docoldno", "dochdr", "date", "author", "url")  # the rest is text
UNREAD_TAGS = ("script", "style")

_BOUND = re.compile(r"(</?doc(?:\s[^<>]*)?>)", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-z][\w:-]*)(?:\s[^<>]*|/)?>|<[!?][^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_PRINTING_CODES = {"&hyph;": "-", "&blank;": " "}


def records(path: Path, columns: Columns) -> Iterator[Document]:
    named = [name.lower() for name in (columns.id, columns.title, *columns.text) if name]
    with open_lines(path) as lines:
        for line, markup in _documents(path, lines):
            with at_line(path, line):
                record = _record(markup, named)
                yield record_document(record, Columns(columns.id or "docno", columns.title, columns.text))


def _documents(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    held = io.StringIO()
    start, found = 0, False
    for number, line in enumerate(lines, 1):
        for position, piece in enumerate(_BOUND.split(line)):
            if position % 2 == 0:
                if start:
                    held.write(piece)
                    if held.tell() > LONGEST_RECORD:
                        with at_line(path, start):
                            raise SemplexError(TOO_LONG)
            elif piece.startswith("</") != bool(start):
                raise _unpaired(path, start or number)
            elif start:
                yield start, held.getvalue()
                held, start, found = io.StringIO(), 0, True
            else:
                start = number
    if start:
        raise _unpaired(path, start)
    if not found:
        raise SemplexError(f"{printable(path)} holds no <DOC> element. Check that it is the right file.")


def _unpaired(path: Path, line: int) -> SemplexError:
    return SemplexError(
        f"{printable(path)}, line {line}: <DOC> and </DOC> do not pair up. Add the missing tag."
    )


def _record(markup: str, named: list[str]) -> dict[str, str]:
    """The text of each element that has a use of its own, and all other text under `text`."""
    closed = {tag[1].lower() for tag in re.finditer(r"</([\w:-]+)", markup)}
    own = closed.intersection((*TITLE_TAGS, *FIELD_TAGS, *UNREAD_TAGS, *named)) - {"text"}
    if "html" in closed:  # the head of a web page is no headline
        own.discard("head")
    parts: dict[str, list[str]] = {"text": []}
    key, end = "text", 0
    for tag in _TAG.finditer(markup):
        parts.setdefault(key, []).append(markup[end : tag.start()])
        name, end = (tag[2] or "").lower(), tag.end()
        if tag[1] and name == key:
            key = "text"
        elif not tag[1] and key == "text" and name in own:
            key = name
    parts.setdefault(key, []).append(markup[end:])
    record = {key: _plain(" ".join(pieces)) for key, pieces in parts.items() if key not in UNREAD_TAGS}
    titles = " ".join(record.pop(tag, "") for tag in TITLE_TAGS if tag not in named)
    return dict.fromkeys(named, "") | {"title": " ".join(titles.split())} | record


def _plain(text: str) -> str:
    return _ENTITY.sub(
        lambda entity: _PRINTING_CODES.get(entity[0]) or html.unescape(entity[0]), text
    ).strip()
