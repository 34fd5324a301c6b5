"""Finds the messages of a mailbox, and names each by its content."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import Struct
from xxhash import xxh3_64

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import binary_blocks, open_text
from semplex.corpora.formats.mail.mime import LONGEST_HEADER, WIDE_MARKS

LARGEST_MESSAGE_MB = 64  # past this, encoded attachments are dropped
TEXT_ALLOWANCE_MB = 8  # for the parts after them
ABRIDGED = (
    f"The message is over {LARGEST_MESSAGE_MB} MB, and was read in part. Save its attachments as files."
)
ABRIDGED_MARK = b"X-Semplex-Abridged: yes\n"  # a header, so that it reaches a reader on any machine
BLOCK = 2**20
MARGIN = 2_000  # bytes; more than a separator and the header's name after it
PATCH_DATE = b"Mon Sep 17 00:00:00 2001"  # git starts a patch like a message, with this date
EXPUNGED = 0x8  # Thunderbird's mark on a deleted message, which stays until the folder is compacted

# Prose may start with "From " too. A separator has a time or nothing after the sender, and then a header.
_SEPARATOR = re.compile(
    rb"From (?<![^\n]From )(?:[^\r\n]{0,300}? (?P<date>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +"
    rb"(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d[\w :+()-]{0,60})"
    rb"|-?|MAILER-DAEMON|[^\s@]{1,99}@\S{1,99}(?= *\r?\n(?i:from|return-path|received):)) *\r?\n"
    rb"(?=[!-9;-~]{1,200}:|>From )"
)
_ESCAPED = re.compile(rb"\n>(>*From )")
_BASE64_LINE = re.compile(rb"^[A-Za-z0-9+/=]{60,}\r?$\n?", re.MULTILINE)
_STATUS = re.compile(rb"^X-Mozilla-Status: ([0-9a-f]{4})\b", re.MULTILINE | re.IGNORECASE)
_LASTING_HEADER = re.compile(  # mail programs rewrite others, such as Status, when a message is read
    rb"^(?:message-id|date|from|to|cc|subject|keywords|content-type):.*(?:\n[ \t].*)*", re.MULTILINE | re.I
)


class Stored(Struct, frozen=True):
    """A message of a mailbox."""

    content: bytes
    received: str  # the separator's date
    is_abridged: bool

    @property
    def key(self) -> str:
        """The same wherever the message stands, and whatever its flags and line ends."""
        head, _, body = self.content.replace(b"\r\n", b"\n").strip().partition(b"\n\n")
        digest = xxh3_64(b"\n".join(_LASTING_HEADER.findall(head)) or head)
        digest.update(body)
        return digest.hexdigest()

    @property
    def is_deleted(self) -> bool:
        head = self.content[:LONGEST_HEADER].replace(b"\r", b"").partition(b"\n\n")[0]
        return bool((status := _STATUS.search(head)) and int(status[1], 16) & EXPUNGED)


def read_messages(path: Path) -> Iterator[Stored]:
    """Stream the messages of a mailbox, gzipped or not."""
    return split_messages(_blocks(path))


def split_messages(blocks: Iterable[bytes]) -> Iterator[Stored]:
    """Those that are not deleted. Only one is in memory at a time."""
    content, received, is_abridged = bytearray(), "", False
    for piece, next_received in _pieces(blocks):
        is_abridged |= _extend(content, piece)
        if next_received is not None:
            message = Stored(_ESCAPED.sub(rb"\n\1", b"\n" + content)[1:], received, is_abridged)
            if content and not content.isspace() and not message.is_deleted:
                yield message
            content, received, is_abridged = bytearray(), next_received, False


def read_abridged(path: Path) -> bytes:
    """A file of one message that is too large to be read whole, after ABRIDGED_MARK."""
    content = bytearray(ABRIDGED_MARK)
    for piece, _ in _pieces(_blocks(path)):
        _extend(content, piece)
    return bytes(content)


def _extend(content: bytearray, lines: bytes) -> bool:
    """Add to a message what it has room for. Returns whether it is past the limit."""
    is_past = len(content) + len(lines) > LARGEST_MESSAGE_MB * 2**20
    room = (LARGEST_MESSAGE_MB + TEXT_ALLOWANCE_MB) * 2**20 - len(content)
    content += _BASE64_LINE.sub(b"", lines)[:room] if is_past else lines
    return is_past


def _pieces(blocks: Iterable[bytes]) -> Iterator[tuple[bytes, str | None]]:
    """What lies between separators. A piece that ends a message comes with the next one's date."""
    held, has_patches = b"", None
    for block in chain(filter(None, blocks), [b""]):
        held = (held + block).removeprefix(codecs.BOM_UTF8)
        end = max(len(held) - MARGIN, 0) if block else len(held)
        if block and (line := held.rfind(b"\n", 0, end) + 1) > end - BLOCK:
            end = line
        start = 0
        for separator in _SEPARATOR.finditer(held):
            if separator.start() >= end:
                break
            is_patch = separator["date"] == PATCH_DATE
            has_patches = is_patch if has_patches is None else has_patches
            if has_patches or not is_patch:
                yield held[start : separator.start()], (separator["date"] or b"").decode()
                start = separator.end()
        yield held[start:end], None if block else ""
        held = held[max(start, end) :]


def _blocks(path: Path) -> Iterator[bytes]:
    """Each message has its own encoding, unless an editor has saved the whole file in its way."""
    blocks = binary_blocks(path, BLOCK)
    first = next(blocks, b"")
    if first.startswith(WIDE_MARKS) or (b"\r" in first and b"\n" not in first):
        with open_text(path) as file:
            for text in iter(partial(file.read, BLOCK), ""):
                yield text.encode(errors="replace")
    elif b"\0" in first[:MARGIN] and not _SEPARATOR.search(first):
        raise SemplexError("The file holds binary data, not mail. Export the mailbox again as mbox.")
    else:
        yield first
        yield from blocks
