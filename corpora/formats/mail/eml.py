"""An e-mail message, saved as a file or kept in a Maildir."""

from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.corpora.formats.mail import mime
from semplex.corpora.formats.mail.composing import message_document
from semplex.corpora.formats.mail.splitting import ABRIDGED, ABRIDGED_MARK
from semplex.corpora.records.partial import UNREAD, unread_parts

parse = mime.parse


def read(data: bytes, url: str) -> Document:
    document = message_document(parse(data), url)
    if not data.startswith(ABRIDGED_MARK):
        return document
    return replace(document, fields=document.fields | {UNREAD: [ABRIDGED, *unread_parts(document)]})
