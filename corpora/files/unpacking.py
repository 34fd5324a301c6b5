"""Opens a file that may be gzipped, and refuses one that unpacks to far more than real text does."""

import gzip
import io
import zlib
from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

MOST_EXPANSION = 100  # prose unpacks to 3 or 4 times its size, and gzip reaches 1,000
ALLOWANCE_MB = 32  # on top of that, so that a small file may be as repetitive as it likes
BLOCK_BYTES = 2**17


class OverpackedError(Exception):
    """The limit was passed on this line."""

    def __init__(self, line: int) -> None:
        super().__init__(
            f"line {line}: the file unpacks to over {MOST_EXPANSION} times its size. "
            "If it is the right file, unpack it with gunzip first."
        )


@contextmanager
def open_unpacked(path: Path) -> Iterator[BinaryIO]:
    """The bytes of a file, unpacked if its name ends in `.gz`. Reading may raise OverpackedError."""
    with path.open("rb") as file:
        yield io.BufferedReader(_Unpacker(file), BLOCK_BYTES) if _is_packed(path) else file


def read_sample(path: Path, size: int) -> bytes:
    """The first bytes. If they pack suspiciously well, the whole file is checked before anyone parses it."""
    with open_unpacked(path) as file:
        sample = file.read(size)
        if _is_packed(path) and len(sample) > MOST_EXPANSION * len(zlib.compress(sample)):
            while file.read(BLOCK_BYTES):
                pass
    return sample


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


class _Unpacker(io.RawIOBase):
    def __init__(self, packed: BinaryIO) -> None:
        self._packed, self._unpacked = packed, gzip.GzipFile(fileobj=packed)
        self._size, self._line = 0, 1

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        block = self._unpacked.read(len(view))
        self._size += len(block)
        if self._size > ALLOWANCE_MB * 2**20 + MOST_EXPANSION * self._packed.tell():
            raise OverpackedError(self._line)
        self._line += block.count(b"\n")
        view[: len(block)] = block
        return len(block)
