"""The compound files of Office 97, and the files that OLE objects wrap."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from olefile import OleFileIO

from semplex.corpora.formats.office.archive import FAULTS, OLE_SIGNATURE, damaged

OWN_STREAMS = ("WordDocument", "PowerPoint Document", "Workbook", "Book")
WHOLE_FILES = ("package", "contents", "embeddedodf", "package_stream")  # streams that are a file as it is
PACKAGED = "\x01ole10native"


@contextmanager
def open_compound(data: bytes) -> Iterator[OleFileIO]:
    """Any fault found in the file while it is open raises SemplexError."""
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            yield file
    except (*FAULTS, OSError, OverflowError, RecursionError) as error:
        raise damaged(error) from None


def unwrapped(name: str, data: bytes) -> list[tuple[str, bytes]]:
    """The named files in an OLE object. Anything else, and an Office 97 document, is its own file."""
    if not data.startswith(OLE_SIGNATURE) or name.lower().endswith(".msg"):
        return [(name, data)]
    with open_compound(data) as file:
        if any(map(file.exists, (*OWN_STREAMS, "EncryptedPackage"))):
            return [(name, data)]
        return list(wrapped_files(file))


def wrapped_files(file: OleFileIO) -> Iterator[tuple[str, bytes]]:
    """The files of the objects anywhere in a compound file."""
    for path in file.listdir():
        stream = path[-1].lower()
        if stream == PACKAGED:
            yield from packaged_file(file.openstream(path).read()[4:])
        elif stream in WHOLE_FILES and (content := file.openstream(path).read()).startswith((b"PK", b"%PDF")):
            yield path[-1], content


def packaged_file(data: bytes) -> list[tuple[str, bytes]]:
    """The file that Windows' Packager stores after its label and two paths, if this is one."""
    try:
        label, source, rest = data[2:].split(b"\0", 2)
        start = 8 + struct.unpack_from("<I", rest, 4)[0]
        size = struct.unpack_from("<I", rest, start)[0]
    except ValueError, struct.error:
        return []
    name = (source or label).decode("cp1252", "replace").rpartition("\\")[2]
    return [(name, rest[start + 4 : start + 4 + size])] if data.startswith(b"\2\0") else []
