"""Bytes to text, in whatever encoding they were saved, and errors that say where a file is at fault."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from semplex.corpora.errors import SemplexError

SAMPLE_BYTES = 200_000  # of a streamed file, to tell its encoding


def decode(data: bytes) -> str:
    """The text of a whole file, without a byte-order mark and with `\\n` for every line end."""
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data), errors="replace").read()


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a text file, gzipped or not. Bytes that do not fit its encoding become lone surrogates."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            encoding = _encoding(file.read(SAMPLE_BYTES))
        with opener(path, "rt", encoding=encoding, errors="surrogateescape") as text:
            yield text
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise SemplexError(f"{printable(path)} is damaged ({error}). Copy or export it again.") from None
    except OSError as error:
        raise unreadable(path, error) from None


def printable(path: str | Path) -> str:
    """A path as valid Unicode. Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.txt`."""
    return os.fsencode(path).decode(errors="backslashreplace")


def unreadable(path: str | Path, error: OSError) -> SemplexError:
    """The error for a file or folder that the system would not open."""
    return SemplexError(
        f"Cannot read {printable(path)}: {error.strerror}. Check the path and its permissions."
    )


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Adds the file and line to a SemplexError raised inside."""
    try:
        yield
    except SemplexError as error:
        raise SemplexError(f"{printable(path)}, line {line}: {error}") from None


def _encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1)["encoding"]
    if encoding is None:
        raise SemplexError("The file holds binary data, not text. Save it as UTF-8 text.")
    return "utf-8" if encoding == "ascii" else encoding  # what follows an ASCII sample need not be ASCII
