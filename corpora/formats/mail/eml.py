"""An e-mail message, saved as a file or kept in a Maildir."""

from semplex.corpora.document import Document
from semplex.corpora.formats.mail import mime
from semplex.corpora.formats.mail.composing import message_document

parse = mime.parse


def read(data: bytes, url: str) -> Document:
    return message_document(parse(data), url)
