"""Serves the file that a document was read from, as long as it is still the file that was indexed."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from flask import Blueprint, Response, abort, request, send_file
from msgspec.structs import replace

from semplex.core.strings import ABSENT
from semplex.corpora.files.stamp import Stamp
from semplex.corpora.formats.table import document_format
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
DOWNLOAD = "application/octet-stream"
# A sandbox has an origin of its own and runs no script. Browsers' PDF viewers refuse to work in one.
SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
PDF_POLICY = "script-src 'none'; frame-ancestors 'none'"
REMEDY = "Its indexed text can still be read. Rescan on the Documents page, or run `semplex index`."


@dataclass(frozen=True)
class Original:
    entry: Entry
    source: Path

    @staticmethod
    def find(snapshot: Snapshot, id: str) -> Original | None:
        """None for a record, a skipped file, and any other id."""
        entry = next((one for one in snapshot.catalogue.entries if one.id == id and one.documents), None)
        if entry is None or not document_format(Path(os.fsdecode(entry.path)).name):
            return None
        if entry.source == UPLOADED:
            home = snapshot.folder.resolve()
            return Original(replace(entry, path=os.fsencode(upload_path(home, entry.path))), home / UPLOADS)
        return Original(entry, Path(snapshot.manifest.sources[entry.source].path))

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.entry.path))

    @property
    def media_type(self) -> str:
        return SHOWN_AS.get(document_format(self.path.name) or "", DOWNLOAD)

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
        if not self.entry.stamp.is_of_same_version(Stamp.of(os.fstat(file.fileno()))):
            file.close()
            abort(409, f"The file has changed since it was indexed. {REMEDY}")
        return file


def original_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("original", __name__)

    @routes.get("/original")
    def file() -> Response:
        pinned, id = engine.pinned(), request.args.get("id", "")
        original = Original.find(pinned.snapshot, id)
        if original is None or pinned.snapshot.find_one(id) == ABSENT:
            abort(404, "The index has no file with this id.")
        name = "".join(filter(str.isprintable, original.path.name))
        response = send_file(original.open(), original.media_type, original.is_download, name)
        if original.media_type == SHOWN_AS["html"]:
            response.content_type = original.media_type  # with no charset, so that the file's own counts
        is_pdf = original.media_type == SHOWN_AS["pdf"]
        response.headers["Content-Security-Policy"] = PDF_POLICY if is_pdf else SANDBOX
        return response

    return routes
