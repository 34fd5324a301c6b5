"""Parses an Outlook message (MS-OXMSG)."""

import io
from collections.abc import Iterator
from dataclasses import replace

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment as StoredAttachment
from oxmsg.domain import constants as pid
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.mail.letter import DEEPEST, Attachment, Letter, Text
from semplex.corpora.formats.mail.mime import parse_headers
from semplex.corpora.formats.office import rtf

ENCLOSED = "__substg1.0_3701000D"  # the storage of an attached message
PROPERTIES = "__properties_version1.0"
RECIPIENT_KINDS = {"to": 1, "cc": 2}


def parse(data: bytes) -> Letter:
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            return _letter(Storage.from_ole(file), "", 0)
    except MemoryError:
        raise
    except Exception:  # the libraries check little, and fail in many ways
        raise SemplexError(
            "The file is damaged, or is no Outlook message. Open it in Outlook and save it again."
        ) from None


def _letter(storage: Storage, name: str, depth: int) -> Letter:
    message = Message(storage)
    headers = _headers(message)
    if depth > DEEPEST:
        return Letter(headers, [], name)
    return Letter(headers, [_body(message.properties), *_attachments(storage, depth)], name)


def _headers(message: Message) -> dict[str, str]:
    """A draft or an internal message has no Internet headers, only properties."""
    properties = message.properties
    sent = parse_headers(_string(properties, pid.PID_TRANSPORT_MESSAGE_HEADERS).encode())
    date = message.sent_date or properties.date_prop_value(pid.PID_MESSAGE_DELIVERY_TIME)
    stated = {
        "from": _person(
            properties, pid.PID_SENDER_NAME, pid.PID_SENDER_SMTP_ADDRESS, pid.PID_SENDER_EMAIL_ADDRESS
        ),
        "date": date.date().isoformat() if date else "",
    }
    for name, kind in RECIPIENT_KINDS.items():
        stated[name] = ", ".join(
            _person(one.properties, pid.PID_DISPLAY_NAME, pid.PID_SMTP_ADDRESS, pid.PID_EMAIL_ADDRESS)
            for one in message.recipients
            if one.properties.int_prop_value(pid.PID_RECIPIENT_TYPE) == kind
        )
    subject = " ".join(_string(properties, pid.PID_SUBJECT).split()) or sent["subject"]
    return {name: value or stated.get(name, "") for name, value in sent.items()} | {"subject": subject}


def _person(properties: Properties, name_id: int, *address_ids: int) -> str:
    name = _string(properties, name_id)
    address = next((found for id in address_ids if "@" in (found := _string(properties, id))), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _body(properties: Properties) -> Text:
    plain = _string(properties, pid.PID_BODY)
    if html := properties.binary_prop_value(pid.PID_HTML):
        try:
            return Text(html.decode(properties.body_encoding), True, plain)
        except LookupError, ValueError:
            return Text(decode(html), True, plain)
    if page := _string(properties, pid.PID_BODY_HTML):
        return Text(page, True, plain)
    if not plain and (packed := properties.binary_prop_value(pid.PID_RTF_COMPRESSED)):
        plain = "\n\n".join(passage.text for passage in rtf.read(decompress(packed), "").passages)
    return Text(plain)


def _attachments(storage: Storage, depth: int) -> Iterator[Attachment | Letter]:
    for stored in storage.iter_attachment_storages():
        name = ""
        try:
            attachment = StoredAttachment(stored)
            ids = (pid.PID_ATTACH_LONG_FILENAME, pid.PID_ATTACH_FILENAME, pid.PID_DISPLAY_NAME)
            name = next(filter(None, (_string(attachment.properties, id) for id in ids)), "")
            enclosed = next((one for one in stored.storages if one.name == ENCLOSED), None)
            if enclosed and any(stream.name == PROPERTIES for stream in enclosed.streams):
                yield _letter(_as_root(enclosed), name, depth + 1)
            else:
                kind = _string(attachment.properties, pid.PID_ATTACH_MIME_TAG).lower()
                yield Attachment(name, kind, attachment.file_bytes or b"")
        except Exception:  # a damaged attachment costs only itself
            yield Attachment(name, "", b"")


def _as_root(storage: Storage) -> Storage:
    """An attached message's properties have a header that is 8 bytes shorter."""
    streams = (
        replace(one, bytes_=one.bytes_[:24] + bytes(8) + one.bytes_[24:]) if one.name == PROPERTIES else one
        for one in storage.streams
    )
    return replace(storage, streams=tuple(streams))


def _string(properties: Properties, id: int) -> str:
    try:
        return (properties.str_prop_value(id) or "").rstrip("\0")
    except UnicodeDecodeError as error:  # it is not in the declared code page
        return decode(bytes(error.object).rstrip(b"\0"))
    except KeyError:  # it is listed, but not stored
        return ""
