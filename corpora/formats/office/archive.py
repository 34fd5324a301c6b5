"""A zip file of XML parts, opened within limits."""

import io
import posixpath
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from semplex.core.errors import SemplexError
from semplex.corpora.formats.office.xml_tree import parse_xml

LARGEST_UNPACKED_MB = 256
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # the container of Office 97 files, and of encrypted newer ones
ENCRYPTED_FLAG = 1
LOCKED = "The file is locked with a password. Save a copy without the password."
FAULTS = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(ExpatError, ParseError, LookupError, ValueError, struct.error),
)


class Archive:
    """The parts of a zip file, by names in any case."""

    def __init__(self, file: ZipFile) -> None:
        self._file = file
        self._parts = {part.filename.lower(): part for part in file.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    @property
    def unpacked_size(self) -> int:
        return sum(part.file_size for part in self._file.infolist())

    def content(self, name: str) -> bytes:
        """A part that must be there. No more is unpacked than the size that it declares."""
        if name not in self:
            raise damaged(f"it has no part {name!r}")
        part = self._parts[name.lower()]
        if part.flag_bits & ENCRYPTED_FLAG:
            raise SemplexError(LOCKED)
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise damaged("it uses a compression that the format does not allow")
        with self._file.open(part) as stream:
            return stream.read(part.file_size)

    def xml(self, name: str) -> Element:
        return parse_xml(self.content(name))

    def optional_xml(self, name: str) -> Element:
        """The part, or an empty element if there is none."""
        return self.xml(name) if name in self else Element("")


@contextmanager
def open_archive(data: bytes) -> Iterator[Archive]:
    """Opens the content of a file. Any fault found in it while it is open raises SemplexError."""
    try:
        with ZipFile(io.BytesIO(data)) as file:
            archive = Archive(file)
            if archive.unpacked_size > LARGEST_UNPACKED_MB * 2**20:
                raise SemplexError(
                    f"The file unpacks to over {LARGEST_UNPACKED_MB} MB. Split it into smaller files."
                )
            yield archive
    except FAULTS as error:
        raise damaged(error) from None


def part_name(reference: str, source: str) -> str:
    """The name of the part to which the part `source` refers."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(reference))).lstrip("/")


def damaged(cause: object) -> SemplexError:
    """The error for a file that its format's parser refuses."""
    return SemplexError(
        f"The file is damaged, or is not what its extension says ({cause}). "
        "Open it in the program that made it and save it again."
    )


@contextmanager
def refusing_panics() -> Iterator[None]:
    """Turns the way in which a library written in Rust fails into a SemplexError."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # the class cannot be imported
            raise damaged(error) from None
        raise
