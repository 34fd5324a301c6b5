"""Files inside a file. One that cannot be read costs only itself, and is named among the unread parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.screening import is_secret_text
from semplex.corpora.files.secrets import has_secret_name
from semplex.corpora.formats.office.archive import FAULTS, damaged
from semplex.corpora.formats.office.flow import Paragraph
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.records.partial import UNREAD, unread_parts

VAGUE_SUFFIXES = ("", ".bin", ".dat", ".mht", ".mhtml")
DEEPEST = 3  # files within files
LARGEST_TOTAL_MB = 256  # of all that one file embeds at any depth, unpacked


@dataclass
class _Allowance:
    size: int
    depth: int = 0


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


def charge(size: int) -> None:
    """Counts unpacked bytes, if they are an embedded file's. Raises SemplexError once there are too many."""
    if allowance := _allowance.get():
        allowance.size -= size
        if allowance.size < 0:
            raise SemplexError(f"The embedded files unpack to over {LARGEST_TOTAL_MB} MB. Save them apart.")


class Embedded:
    """Reads the side parts and embedded files of one document, and gathers their links and faults."""

    def __init__(self, url: str) -> None:
        self.links: list[str] = []
        self._url = url
        self._unread: list[str] = []
        self._allowance = _allowance.get() or _Allowance(LARGEST_TOTAL_MB * 2**20)

    def read(self, name: str, data: bytes, is_labelled: bool = False) -> list[Paragraph]:
        """The paragraphs of a file in any format, or of the files in an OLE object.

        The name of a file that `is_labelled`, or is in an object, is shown under its icon and so is text too.
        """
        from semplex.corpora.formats.office.compound import unwrapped

        paragraphs: list[Paragraph] = []
        with self.part(name), self._deeper():
            for inner, content in unwrapped(name, data):
                charge(len(content))
                document = _read_file(inner, content)
                paragraphs += [Paragraph(it) for one in document.passages for it in one.text.split("\n\n")]
                if document.title not in (Path(inner).stem, *(it.text for it in paragraphs[:1])):
                    paragraphs.append(Paragraph(document.title))
                if (is_labelled or inner != name) and Path(inner).suffix:
                    paragraphs.append(Paragraph(inner))
                self.links += [link for link in document.links if not link.startswith(("file:", "[["))]
                self._unread += unread_parts(document)
        return paragraphs

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Notes a fault that is raised inside, in place of passing it on."""
        try:
            yield
        except (SemplexError, *FAULTS) as error:
            reason = error if isinstance(error, SemplexError) else damaged(error)
            self._unread.append(f"{PurePosixPath(name).name}: {reason}")

    def added_to(self, document: Document) -> Document:
        if self.links:
            links = dict.fromkeys(document.links + absolute_links(self.links, self._url))
            document = replace(document, links=tuple(links))
        if self._unread:
            document = replace(document, fields=document.fields | {UNREAD: list(self._unread)})
        return document

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._allowance.depth >= DEEPEST:
            raise SemplexError(f"It is embedded over {DEEPEST} files deep. Save it as a file of its own.")
        token = _allowance.set(self._allowance)
        self._allowance.depth += 1
        try:
            yield
        finally:
            self._allowance.depth -= 1
            _allowance.reset(token)


def _read_file(name: str, data: bytes) -> Document:
    """By its name or, as Word calls an embedded part `.bin` or `.dat`, by its content."""
    from semplex.corpora.formats.office import reader
    from semplex.corpora.reading import read_document

    path = Path(PurePosixPath(name.replace("\0", "")).name or "file")
    suffix, kind = path.suffix.lower(), reader.content_kind(data)
    if (kind and suffix in VAGUE_SUFFIXES) or kind == "flat":
        return reader.read(data, path.absolute().as_uri())
    if has_secret_name(path.name) or is_secret_text(path, data):
        return Document(name, path.stem)
    return read_document(path, name, data)
