"""Serves the file that a document was read from, as long as it is still the file that was indexed."""

import io
import os
from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from flask import Blueprint, Response, abort, request, send_file
from msgspec.structs import replace

from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.files.stamp import Stamp
from semplex.corpora.formats.mail.splitting import ABRIDGED, BLOCK, split_messages
from semplex.corpora.formats.table import document_format, record_format
from semplex.corpora.records.partial import unread_parts
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import UPLOADED, Entry
from semplex.indexer.sources.uploads import UPLOADS, upload_path
from semplex.search import Engine

SHOWN_AS = {  # by format; the others are downloads
    "html": "text/html",
    **dict.fromkeys(("asciidoc", "code", "json", "latex", "mdx", "org", "subtitles", "xml"), "text/plain"),
    "pdf": "application/pdf",
    **dict.fromkeys(("bibtex", "csv", "markdown", "ris", "rst", "text"), "text/plain"),
}
REFERENCES = ("bibtex", "ris")  # an entry's original is its whole file, which has its macros
LARGEST_SHOWN = 64 * 2**20  # bytes of text, which is decoded whole; a larger file is a download
DOWNLOAD = "application/octet-stream"
# A sandbox has an origin of its own and runs no script. Browsers' PDF viewers refuse to work in one.
SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
PDF_POLICY = "script-src 'none'; frame-ancestors 'none'"
REMEDY = "Its indexed text can still be read. Rescan on the Documents page, or run `semplex index`."


@dataclass(frozen=True)
class Original:
    entry: Entry
    source: Path
    format: str
    message: str = ""  # its key, if the document is a message of a mailbox

    @staticmethod
    def find(snapshot: Snapshot, id: str) -> Original | None:
        """None for a record that is no message or reference, a skipped file, and any other id."""
        if (found := snapshot.find_one(id)) == ABSENT:
            return None
        segment, row = snapshot.locate(found)
        origin, fields = segment.content.origins[row], segment.content.field_values(row)
        entry = next((one for one in snapshot.catalogue.entries if one.origin == origin), None)
        if entry is None or not (format := _format(entry, id, str(fields.get("type", "")))):
            return None
        message = id.rpartition("#")[2] if format == "mbox" and id != entry.id else ""
        if message and ABRIDGED in unread_parts(Document(id, fields=fields)):
            return None
        if entry.source == UPLOADED:
            home = snapshot.folder.resolve()
            entry, source = replace(entry, path=os.fsencode(upload_path(home, entry.path))), home / UPLOADS
        else:
            source = Path(snapshot.manifest.sources[entry.source].path)
        return Original(entry, source, format, message)

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.entry.path))

    @property
    def media_type(self) -> str:
        shown_as = SHOWN_AS.get(self.format, DOWNLOAD)
        return (
            DOWNLOAD if shown_as.startswith("text/") and self.entry.stamp.size > LARGEST_SHOWN else shown_as
        )

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/")

    @property
    def name(self) -> str:
        """Under which it is saved. A message needs the extension for a mail program to open it."""
        name = "".join(filter(str.isprintable, self.path.name))
        if self.message:
            return f"{name}-{self.message}.eml"
        return f"{name}.eml" if self.format == "eml" and document_format(name) != "eml" else name

    @property
    def is_download(self) -> bool:
        return self.media_type == DOWNLOAD

    def open(self) -> BinaryIO:
        """Checks the file after opening it, so that it cannot be swapped in between."""
        target = Path(os.path.realpath(self.path))
        if not target.is_relative_to(self.source):
            abort(409, f"The file has been replaced by a link that leaves its source. {REMEDY}")
        try:
            if not target.is_file():  # opening a pipe would wait for ever
                abort(410, f"The file has been moved or deleted. {REMEDY}")
            file = target.open("rb")
        except OSError as error:
            abort(409, f"The file cannot be read: {error.strerror}. {REMEDY}")
        if self.message:
            with file:
                return self._message_in(file)
        if not self.entry.stamp.is_of_same_version(Stamp.of(os.fstat(file.fileno()))):
            file.close()
            abort(409, f"The file has changed since it was indexed. {REMEDY}")
        return file

    def _message_in(self, mailbox: BinaryIO) -> BinaryIO:
        """Its key shows that it is the one that was indexed, however the rest of the mailbox has changed."""
        messages = split_messages(iter(partial(mailbox.read, BLOCK), b""))
        message = next((one for one in messages if one.key == self.message), None)
        if message is None:
            abort(410, f"The message is no longer in its mailbox. {REMEDY}")
        return io.BytesIO(message.content)


def _format(entry: Entry, id: str, kind: str) -> str | None:
    """That of the file, if it can be served for the document of this id and `type`."""
    name = Path(os.fsdecode(entry.path)).name
    by_name, as_records = document_format(name), record_format(name)
    if as_records and not by_name:  # records only, or gzipped
        return None
    if id == entry.id:
        return by_name or kind  # a file of no known extension was told by its content
    if by_name in REFERENCES:
        return by_name
    return kind if kind == "mbox" and as_records in (None, kind) else None


def _in_utf8(file: BinaryIO) -> BinaryIO:
    """The text as it was indexed. A file that is UTF-8 already keeps its bytes.

    Any other gets a byte-order mark, which overrules the encoding that it declares, in a saved copy too.
    """
    with file:
        data = file.read()
    text = decode(data).encode(errors="replace")
    is_utf8 = text == data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return io.BytesIO(data if is_utf8 else BOM_UTF8 + text)


def original_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("original", __name__)

    @routes.get("/original")
    def file() -> Response:
        pinned, id = engine.pinned(), request.args.get("id", "")
        original = Original.find(pinned.snapshot, id)
        if original is None:
            abort(404, "The index has no file with this id.")
        content = _in_utf8(original.open()) if original.is_text else original.open()
        response = send_file(content, original.media_type, original.is_download, original.name)
        is_pdf = original.media_type == SHOWN_AS["pdf"]
        response.headers["Content-Security-Policy"] = PDF_POLICY if is_pdf else SANDBOX
        return response

    return routes
