"""Bytes to text, in whatever encoding they were saved, and errors that say where a file is at fault."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from semplex.core.errors import SemplexError, UnreachableError
from semplex.corpora.files.unpacking import BLOCK_BYTES, OverpackedError, open_unpacked, read_sample

SAMPLE_BYTES = 200_000  # of a streamed file, to tell its encoding
LONGEST_LINE = 16_000_000  # characters; War and Peace has about 3 million

ASCII_LOOKALIKES = ("hz", "utf-7")  # they would read the plain text `~{ab~}` and `+AGE-` as escapes
_UNDECODED = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """The text of a whole file, without a byte-order mark and with `\\n` for every line end."""
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data), errors="replace").read()


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a text file, gzipped or not. Bytes that do not fit its encoding become lone surrogates."""
    with _naming_faults(path):
        encoding = _encoding(read_sample(path, SAMPLE_BYTES))
        with open_unpacked(path) as file, io.TextIOWrapper(file, encoding, "surrogateescape") as text:
            text._CHUNK_SIZE = BLOCK_BYTES  # type: ignore[attr-defined]  # lines come a third faster
            yield text


def binary_blocks(path: Path, size: int) -> Iterator[bytes]:
    """Stream the bytes of a file, gzipped or not."""
    with _naming_faults(path), open_unpacked(path) as file:
        yield from iter(partial(file.read, size), b"")


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OverpackedError as error:
        raise SemplexError(f"{printable(path)}, {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise SemplexError(f"{printable(path)} is damaged ({error}). Copy or export it again.") from None
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def open_lines(path: Path) -> Iterator[Iterator[str]]:
    """Stream the lines of a text file. One that does not fit its encoding raises SemplexError."""
    with open_text(path) as file:
        yield _valid_lines(path, file)


def numbered_lines(path: Path, file: TextIO, longest: int = LONGEST_LINE) -> Iterator[tuple[int, str]]:
    """Each line of an open file, after its number. One that is too long is refused before it is all read."""
    for numbered in enumerate(iter(partial(file.readline, longest + 1), ""), 1):
        if len(numbered[1]) > longest and not numbered[1].endswith("\n"):
            with at_line(path, numbered[0]):
                raise SemplexError(f"the line is over {longest:,} characters. Split what it holds.")
        yield numbered


def read_utf8(path: Path, largest_mb: int, remedy: str, errors: str = "strict") -> bytes:
    """A whole text file as UTF-8, for a parser that cannot stream."""
    content = io.BytesIO()
    with open_text(path) as file:
        while block := file.read(BLOCK_BYTES):
            content.write(block.encode(errors=errors))
            if content.tell() > largest_mb * 2**20:
                raise SemplexError(f"{printable(path)}: the file is over {largest_mb:,} MB. {remedy}")
    return content.getvalue()


def _valid_lines(path: Path, file: TextIO) -> Iterator[str]:
    for number, line in numbered_lines(path, file):
        if not line.isascii() and _UNDECODED.search(line):
            with at_line(path, number):
                raise SemplexError("the encoding changes here. Save the whole file as UTF-8.")
        yield line.removeprefix("\ufeff")  # files joined by `cat` keep their marks


def printable(path: str | Path) -> str:
    """A path as valid Unicode. Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.txt`."""
    return os.fsencode(path).decode(errors="backslashreplace")


def unreadable(path: str | Path, error: OSError) -> SemplexError:
    """The error for a file or folder that the system would not open."""
    return UnreachableError(
        f"Cannot read {printable(path)}: {error.strerror}. Check the path and its permissions."
    )


@contextmanager
def at_line(path: Path, line: int, unit: str = "line") -> Iterator[None]:
    """Adds the file and line to a SemplexError raised inside."""
    try:
        yield
    except SemplexError as error:
        raise SemplexError(f"{printable(path)}, {unit} {line}: {error}") from None


def _encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, exclude_encodings=ASCII_LOOKALIKES)["encoding"]
    if encoding is None:
        raise SemplexError("The file holds binary data, not text. Save it as UTF-8 text.")
    return "utf-8" if encoding == "ascii" else encoding  # what follows an ASCII sample need not be ASCII
