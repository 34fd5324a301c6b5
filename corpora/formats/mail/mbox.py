"""A mailbox, in which each message is a document."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from semplex.corpora.document import Document
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import read_isolated
from semplex.corpora.formats.mail import eml, mime
from semplex.corpora.formats.mail.composing import message_document, sent_day
from semplex.corpora.formats.mail.letter import Letter
from semplex.corpora.formats.mail.splitting import ABRIDGED, Stored, read_messages, split_messages
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.passages import Section, split_sections
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.partial import UNREAD, unread_parts
from semplex.corpora.records.recall import recall
from semplex.corpora.records.record import row_id

NO_SUBJECT = "(no subject)"


def read(data: bytes, url: str) -> Document:
    """All as one document, in which each message stands under its subject."""
    messages = [eml.read(message.content, url) for message in split_messages([data])]
    sections = (
        Section([message.title, *(passage.text for passage in message.passages)], message.title)
        for message in messages
    )
    links = dict.fromkeys(link for message in messages for link in message.links)
    return Document(url, "", split_sections(sections), tuple(links))


def records(path: Path, columns: Columns) -> Iterator[Document]:
    """An id comes from the message's content, so a message that is indexed need not be parsed again."""
    name, seen = unicodedata.normalize("NFC", row_id(path, 0).rpartition("#")[0]), set()
    for message in read_messages(path):
        id = f"{name}#{message.key}"
        if id not in seen:  # a second copy adds nothing
            seen.add(id)
            yield recall(id) or _document(message, id, path)


def _document(message: Stored, id: str, path: Path) -> Document:
    """A message that defeats its reader keeps its headers."""
    found = read_isolated(os.fsencode(path.with_name(f"{NO_SUBJECT}.eml")), id, message.content)
    unread = [ABRIDGED] if message.is_abridged else []
    if isinstance(found, Fault):
        unread.append(f"Only the message's headers were read. {found.reason}")
        found = message_document(Letter(mime.parse_headers(message.content), []), id)
    assert isinstance(found, Document)  # a message has no scans
    stated = {"date": found.fields.get("date") or sent_day(message.received), "type": "mbox"}
    fields = found.fields | normalise_fields(stated | {UNREAD: unread + unread_parts(found)})
    return Document(id, found.title or NO_SUBJECT, found.passages, found.links, fields)
