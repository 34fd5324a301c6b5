"""Tells a file's format by how it opens, where its name does not."""

import re
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.table import document_format

OPENING_BYTES = 4096
MOST_CONTROLS = 0.02  # of the characters of a text; random bytes have 0.1
SHARED_SUFFIXES = ("code", "xml", "subtitles")  # binary files have their suffixes too: `.ts` is also video

_CONTROLS = re.compile("[\x00-\x06\x0e-\x1a\x1c-\x1f\ufffd]")
_HEADERS = (
    rb"(?=[!-9;-~]++:)(?:(?:[!-9;-~]++:|[ \t]).*\n)*?"
    rb"(?i:from|received|return-path|message-id|delivered-to|subject|date|x-mozilla-status):"
)
_MESSAGE = re.compile(_HEADERS)
_DELIVERED = re.compile(r"\d{9,}[._]")  # a Maildir's names end in the host's, which may look like a suffix
_OPENINGS = {
    "mbox": re.compile(rb"From .*\n" + _HEADERS),
    "pdf": re.compile(rb"%PDF-\d"),
    "rtf": re.compile(rb"\{\\rtf1"),
    "html": re.compile(rb"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype )?html\b", re.IGNORECASE),
    "xml": re.compile(rb"<\?xml "),
    "code": re.compile(rb"#! ?/"),
}


def sniff_format(path: Path, opening: bytes) -> str | None:
    """The format in which the file is one document, or None if it is binary. This opens nothing."""
    opening, name = opening[:OPENING_BYTES].removeprefix(b"\xef\xbb\xbf"), document_format(path.name)
    may_be_mail = path.parent.name in ("cur", "new") and (not name or _DELIVERED.match(path.name))
    if may_be_mail and _MESSAGE.match(opening):
        return "eml"
    if name:
        return None if name in SHARED_SUFFIXES and _is_binary(opening) else name
    name = next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None)
    return name or (None if _is_binary(opening) else "text")


def _is_binary(opening: bytes) -> bool:
    if not _CONTROLS.search(opening.decode("latin-1")):
        return False
    try:
        text = decode(opening)
    except SemplexError:
        return True
    return "\0" in text or len(_CONTROLS.findall(text)) > MOST_CONTROLS * len(text)
