"""A message of Apple Mail: its length, the message, and a property list."""

import re

from semplex.corpora.document import Document
from semplex.corpora.formats.mail import mime
from semplex.corpora.formats.mail.composing import message_document
from semplex.corpora.formats.mail.letter import Letter

_LENGTH = re.compile(rb"(?:\xef\xbb\xbf)?\s*\d+[ \t]*\r?\n")
_PROPERTIES = re.compile(rb"<\?xml[^<>]*>\s*(?:<!DOCTYPE plist[^<>]*>\s*)?<plist")


def read(data: bytes, url: str) -> Document:
    return message_document(parse(data), url)


def parse(data: bytes) -> Letter:
    """The message ends at the property list. Its stated length is wrong once line ends have been changed."""
    start = length.end() if (length := _LENGTH.match(data)) else 0
    end = data.rfind(b"<?xml")
    return mime.parse(data[start : end if _PROPERTIES.match(data, max(end, 0)) else None])
