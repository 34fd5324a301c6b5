"""Turns a parsed message into a document: its text, and that of its attachments under their names."""

import time
from collections.abc import Iterable
from email.utils import parsedate
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document, Passage
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.sniffing import sniff_format
from semplex.corpora.formats.mail import attachments, mime
from semplex.corpora.formats.mail.letter import DEEPEST, Attachment, Letter, Text
from semplex.corpora.formats.mail.splitting import split_messages
from semplex.corpora.formats.markup.html import html_document
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.passages import LONGEST_PLACE, split_passages
from semplex.corpora.records.partial import UNREAD

MAIL_FORMATS = ("eml", "emlx", "mbox", "msg")
TOO_DEEP = f"It lies within over {DEEPEST} other messages. Save it as a file of its own."


def message_document(letter: Letter, url: str) -> Document:
    headers, composer = letter.headers, _Composer(url)
    passages = composer.passages(letter, 0)
    stated = {"author": [headers["from"]], "attachments": composer.names}
    stated |= {name: [headers[name]] for name in ("to", "cc", "keywords")}
    fields = normalise_fields(stated | {"date": sent_day(headers["date"]), UNREAD: composer.unread})
    return Document(url, headers["subject"], tuple(passages), tuple(dict.fromkeys(composer.links)), fields)


def sent_day(date: str) -> str:
    """The day where the sender was, or the text itself if it is in no form that mail uses."""
    try:
        parts = parsedate(date)
    except ValueError, IndexError:
        parts = None
    return "{:04}-{:02}-{:02}".format(*parts) if parts else date


class _Composer:
    def __init__(self, url: str) -> None:
        self._url, self._deadline = url, time.monotonic() + attachments.SECONDS_FOR_ALL
        self.links: list[str] = []
        self.names: list[str] = []
        self.unread: list[str] = []

    def passages(self, letter: Letter, depth: int) -> list[Passage]:
        """The message's own text comes first, however its attachments lie between the parts."""
        own: list[Passage] = []
        attached: list[Passage] = []
        for part in letter.parts:
            if isinstance(part, Text):
                own += self._text(part)
                continue
            self.names += filter(None, [part.name])
            if isinstance(part, Letter):
                name = part.name or part.headers["subject"]
                attached += _under(name, self._enclosed(name, [part], depth + 1))
            else:
                attached += _under(part.name, self._attachment(part, depth))
        return own + attached

    def _text(self, text: Text) -> tuple[Passage, ...]:
        if not text.is_html:
            return split_passages(text.content)
        page = html_document(text.content, self._url, is_site=False)
        self.links += page.links
        return page.passages or split_passages(text.fallback)

    def _attachment(self, attachment: Attachment, depth: int) -> list[Passage]:
        if not (name := attachments.readable_name(attachment)):
            return []
        if (
            kind := sniff_format(Path(name), attachment.content)
        ) in MAIL_FORMATS:  # read here, where the depth is known
            return self._enclosed(attachment.name, _letters(str(kind), attachment.content), depth + 1)
        found = attachments.read_attachment(name, attachment.content, self._deadline)
        if isinstance(found, Fault):
            return self._failed(attachment.name, found.reason)
        self.links += (link for link in found.links if not link.startswith(("file:", "[[")))
        opening = found.passages[0].text if found.passages else found.title
        is_news = found.title not in opening and not f"{name}.".startswith(f"{found.title}.")
        return [*split_passages(found.title if is_news else ""), *found.passages]

    def _enclosed(self, name: str, letters: Iterable[Letter], depth: int) -> list[Passage]:
        if depth > DEEPEST:
            return self._failed(name, TOO_DEEP)
        passages: list[Passage] = []
        try:
            for letter in letters:
                shown = (f"{key.title()}: {value}" for key, value in letter.headers.items() if value)
                passages += [*split_passages("\n".join(shown)), *self.passages(letter, depth)]
        except SemplexError as error:
            self._failed(name, str(error))
        return passages

    def _failed(self, name: str, reason: str) -> list[Passage]:
        self.unread.append(f"The attachment {name or 'without a name'} was not read. {reason}")
        return []


def _letters(kind: str, content: bytes) -> Iterable[Letter]:
    if kind == "mbox":
        yield from (mime.parse(message.content) for message in split_messages([content]))
    else:
        yield import_module(f"{__package__}.{kind}").parse(content)


def _under(name: str, passages: list[Passage]) -> list[Passage]:
    """The name is the heading, and the first paragraph. An attachment's pages are not its message's."""
    heading = name[:LONGEST_PLACE]
    placed = [Passage(passage.text, heading) for passage in passages]
    if not name:
        return placed
    if not placed:
        return [Passage(heading, heading)]
    return [replace(placed[0], text=f"{heading}\n\n{placed[0].text}"), *placed[1:]]
