"""Parses an Internet message (RFC 5322 and MIME).

It uses the library's older policy: the newer takes most of the time, and raises on odd addresses.
"""

import codecs
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from typing import Any

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.mail.letter import DEEPEST, HEADERS, Attachment, Letter, Text

WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
LONGEST_HEADER = 100_000  # characters
SHOWN = ("text/plain", "text/html", "text/enriched", "text/markdown")
SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}  # as mailers mean them

_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
_PLAIN_NAME = re.compile(r'"([^",;<>@\\]*)"(?= <)')  # it needs no quotes
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n ?", re.MULTILINE)  # RFC 3676


class _Policy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Headers may hold raw bytes of any encoding."""
        value = value[:LONGEST_HEADER]
        return value if value.isascii() else _text(value.encode("utf-8", "surrogateescape"), "utf-8")


class _Part(Message):
    def get_param(
        self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True
    ) -> Any:
        """Always decoded. The library's own decoding of RFC 2231 raises on an odd character set."""
        try:
            value = super().get_param(param, failobj, header, unquote)
        except TypeError, ValueError:  # its pieces are numbered wrongly
            return failobj
        if not isinstance(value, tuple):
            return value
        charset, _, text = value
        return _text(text.encode("latin-1", "replace"), charset)


_PARSER = BytesParser(_Part, policy=_Policy())


def parse(data: bytes) -> Letter:
    if data.startswith(WIDE_MARKS):  # a message is parsed as bytes, so its headers must be ASCII
        data = decode(data).encode()
    try:
        return _letter(_PARSER.parsebytes(data.removeprefix(codecs.BOM_UTF8).lstrip()), 0)
    except RecursionError:
        raise SemplexError("The message's parts are nested too deeply. Save it as text.") from None


def parse_headers(data: bytes) -> dict[str, str]:
    return _headers(_PARSER.parsebytes(data[:LONGEST_HEADER].lstrip(), headersonly=True))


def header_text(value: str) -> str:
    """On one line, with its encoded words decoded."""
    return " ".join(_ENCODED_WORDS.sub(_decoded_words, value).split())


def _letter(message: Message, depth: int) -> Letter:
    return Letter(_headers(message), list(_parts(message, depth)) if depth <= DEEPEST else [])


def _headers(message: Message) -> dict[str, str]:
    headers = {name: header_text(message.get(name, "")) for name in HEADERS}
    headers |= {name: header_text(", ".join(message.get_all(name, []))) for name in ("to", "cc")}
    return headers | {name: _PLAIN_NAME.sub(r"\1", headers[name]) for name in ("from", "to", "cc")}


def _decoded_words(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(" ".join(words[0].split()))
    except HeaderParseError, ValueError:
        return words[0]
    return "".join(piece if isinstance(piece, str) else _text(piece, charset) for piece, charset in pieces)


def _parts(part: Message, depth: int) -> Iterator[Text | Attachment | Letter]:
    """All that a mail program shows or offers, in order."""
    kind = part.get_content_type()
    if not part.is_multipart():
        yield _leaf(part)
        return
    inner = [one for one in part.get_payload() if isinstance(one, Message)]
    if kind == "multipart/alternative":
        yield from _richest([list(_parts(one, depth)) for one in inner])
    elif kind == "message/delivery-status":
        yield Text("\n".join(f"{name}: {value}" for one in inner for name, value in one.items()))
    elif kind.startswith("message/"):
        yield from (_enclosed(part, one, depth + 1) for one in inner)
    else:
        for one in inner:
            yield from _parts(one, depth)
    if part.epilogue and part.epilogue.lstrip().startswith("From "):  # a mailbox's message without headers
        yield Text(_text(part.epilogue.encode("utf-8", "surrogateescape"), "utf-8"))


def _enclosed(wrapper: Message, message: Message, depth: int) -> Letter | Attachment:
    """The standard forbids encoding an enclosed message, but some programs do."""
    encoding = wrapper.get("content-transfer-encoding", "").strip().lower()
    if encoding == "base64" and not message.keys():
        message["content-transfer-encoding"] = encoding
        return Attachment(_name(wrapper), "message/rfc822", _content(message))
    return replace(_letter(message, depth), name=_name(wrapper))


def _richest(forms: list[list[Text | Attachment | Letter]]) -> Iterator[Text | Attachment | Letter]:
    """The text of the last form that has any, as the plain one may be only a notice; and all attachments."""

    def rank(form: list[Text | Attachment | Letter]) -> int:
        return max((1 + it.is_html for it in form if isinstance(it, Text) and it.content.strip()), default=0)

    best = max(reversed(forms), key=rank, default=[])
    others = [part for form in forms if form is not best for part in form]
    plain = [part for part in others if isinstance(part, Text) and not part.is_html]
    fallback = "\n\n".join(part.content for part in plain)
    yield from (replace(part, fallback=fallback) if isinstance(part, Text) else part for part in best[:1])
    yield from best[1:]
    yield from (part for part in others if not isinstance(part, Text))


def _leaf(part: Message) -> Text | Attachment:
    kind, name, content = part.get_content_type(), _name(part), _content(part)
    is_unsplit = kind.startswith("multipart/")  # its boundary is missing
    if is_unsplit or (kind in SHOWN and not name):
        text = _text(content, part.get_content_charset())
        if str(part.get_param("delsp", "")).lower() == "yes":
            text = _SOFT_BREAK.sub("", text)
        return Text(text, kind == "text/html")
    charset = part.get_content_charset()
    if kind == "text/plain" and charset and not content.startswith(WIDE_MARKS):
        content = _text(content, charset).encode() or content
    return Attachment(name, kind, content)


def _name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    return header_text(str(name))


def _content(part: Message) -> bytes:
    if encoding := part.get("content-transfer-encoding"):
        part.replace_header("content-transfer-encoding", encoding.strip())
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(content: bytes, charset: str | None) -> str:
    try:
        text = content.decode(SUPERSETS.get(charset or "", charset or "ascii"))
        text.encode()  # some codecs let lone surrogates through
    except LookupError, ValueError:  # the character set is unknown, or not the one declared
        try:
            return decode(content)
        except SemplexError:  # the words between stray bytes are still worth finding
            return content.decode(errors="ignore")
    return text
