"""Reads an attached file in a process of its own, so that it cannot cost its message."""

import os
import time
from mimetypes import MimeTypes
from pathlib import Path, PurePosixPath

from semplex.corpora.document import Document
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.screening import is_secret_text
from semplex.corpora.files.secrets import has_secret_name
from semplex.corpora.files.sniffing import sniff_format
from semplex.corpora.files.worker import read_isolated
from semplex.corpora.formats.mail.letter import Attachment
from semplex.corpora.formats.scans.scanned import Scanned
from semplex.corpora.formats.table import document_format
from semplex.corpora.reading import LARGEST_DOCUMENT_MB

# Together they end well before the reader of the message is stopped.
SECONDS_FOR_EACH, SECONDS_FOR_ALL = 30.0, 80.0
SCANNED = "It is a scan. Save it into an indexed folder, where its text is recognised."

_TYPES = MimeTypes()  # the library's own table, so that no machine's settings change what is read
_OFFICE_TYPES = {"application/vnd.ms-outlook": ".msg", "application/mbox": ".mbox", "text/rtf": ".rtf"}


def readable_name(attachment: Attachment) -> str:
    """A file name that chooses the attachment's reader, or "" if it is only to be named."""
    name, kind = (
        PurePosixPath(attachment.name.replace("\\", "/").replace("\0", "")).name,
        attachment.media_type,
    )
    by_name = _TYPES.guess_file_type(name)[0] or kind
    if not attachment.content or by_name.startswith(("image/", "audio/")) or has_secret_name(name):
        return ""
    if document_format(name):
        return name if sniff_format(Path(name), attachment.content) else ""
    suffix = _OFFICE_TYPES.get(kind) or _TYPES.guess_extension(kind) or ""
    if document_format(f"attachment{suffix}") and not kind.startswith("image/"):
        return f"attachment{suffix}"
    return (name or "attachment") if sniff_format(Path(name), attachment.content) else ""


def read_attachment(name: str, content: bytes, deadline: float) -> Document | Fault:
    """`deadline` is on the monotonic clock."""
    if len(content) > LARGEST_DOCUMENT_MB * 2**20:
        return Fault(f"It is over {LARGEST_DOCUMENT_MB} MB. Save it, and split it into smaller files.")
    seconds = min(SECONDS_FOR_EACH, deadline - time.monotonic())
    if seconds < min(SECONDS_FOR_EACH, 1):
        return Fault("The attachments before it took too long. Save it as a file of its own.")
    if is_secret_text(Path(name), content):
        return Document(name)
    found = read_isolated(os.fsencode(f"/{name}"), name, content, seconds=seconds)
    if not isinstance(found, Scanned):
        return found
    return found.document if found.document.passages else Fault(SCANNED)
