"""An e-mail message: its subject, its body and the names of its attachments."""

import codecs
from email import message_from_bytes, policy
from email.message import EmailMessage

from semplex.corpora.document import Document, Passage
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.html import html_document
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.passages import split_passages

WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read(data: bytes, url: str) -> Document:
    if data.startswith(WIDE_MARKS):  # a message is parsed as bytes, so its headers must be ASCII
        data = decode(data).encode()
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=policy.default)
    body = _body(message, url)
    attachments = [name for part in message.walk() if (name := part.get_filename())]
    stated = {"author": [_header(message, "from")], "attachments": attachments}
    stated |= {name: [_header(message, name)] for name in ("to", "cc", "keywords")}
    fields = normalise_fields(stated | {"date": _header(message, "date")})
    passages = body.passages + split_passages("\n".join(attachments))
    return Document(url, _header(message, "subject"), passages, body.links, fields)


def _header(message: EmailMessage, name: str) -> str:
    return " ".join(str(message.get(name, "")).split())


def _body(message: EmailMessage, url: str) -> Document:
    """All the text that is shown inline, also of forwarded messages, and one of any alternatives."""
    passages: list[Passage] = []
    links: list[str] = []
    pending = [message]
    while pending:
        part = pending.pop()
        if part.get_content_type() == "multipart/alternative":
            pending += _alternative(part)
        elif part.is_multipart():
            pending += [inner for inner in part.get_payload() if isinstance(inner, EmailMessage)][::-1]
        elif part.get_content_type() == "text/html":
            page = html_document(_text(part), url)
            passages += page.passages
            links += page.links
        elif part.get_content_type() == "text/plain":
            passages += split_passages(_text(part))
    return Document(url, "", tuple(passages), tuple(dict.fromkeys(links)))


def _alternative(part: EmailMessage) -> list[EmailMessage]:
    """The richest form, since the plain one may be only a notice."""
    body = part.get_body(("html", "plain"))
    return [body] if isinstance(body, EmailMessage) else []


def _text(part: EmailMessage) -> str:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    try:
        return content.decode(part.get_content_charset("ascii"))
    except LookupError, ValueError:  # the character set is unknown, or not the one declared
        return decode(content)
