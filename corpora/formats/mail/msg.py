"""A message saved from Outlook."""

from semplex.corpora.document import Document
from semplex.corpora.formats.mail import mime, outlook
from semplex.corpora.formats.mail.composing import message_document
from semplex.corpora.formats.mail.letter import Letter

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read(data: bytes, url: str) -> Document:
    return message_document(parse(data), url)


def parse(data: bytes) -> Letter:
    """Other programs give the extension to messages in plain text."""
    is_text = not data.startswith(COMPOUND_FILE) and b"\0" not in data
    return mime.parse(data) if is_text else outlook.parse(data)
