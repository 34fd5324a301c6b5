"""The container of every index file: a dataclass of arrays, written once and then memory-mapped.

Layout: MAGIC, the header's size (8 bytes, little-endian), a JSON header, then the arrays, each
starting at a multiple of ALIGNMENT. The header maps dotted field names to `[dtype, shape, offset]`.
"""

import dataclasses
import json
import math
import mmap
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from semplex.core.kernel import Array

MAGIC = b"semplex\0"
ALIGNMENT = 64
_PREAMBLE = len(MAGIC) + 8


def serialise(record: object) -> Iterator[bytes | memoryview]:
    """The bytes of the file that holds `record`, whose fields are arrays, numbers or such records."""
    arrays = dict(_flatten(record, ""))
    entries, offset = {}, 0
    for name, array in arrays.items():
        entries[name] = [array.dtype.str, array.shape, offset]
        offset += _padded(array.nbytes)
    header = json.dumps(entries).encode()
    header = header.ljust(_padded(_PREAMBLE + len(header)) - _PREAMBLE)
    yield MAGIC + len(header).to_bytes(8, "little") + header
    for array in arrays.values():
        yield array.ravel().view(np.uint8).data
        yield bytes(-array.nbytes % ALIGNMENT)


def map_file[T](path: Path, kind: type[T]) -> T:
    """Map a file without reading its arrays. They must never be written to: that would end the process.

    A copy-on-write mapping would allow it, but Windows, and Linux under a limit, count one as memory in use.
    """
    options: dict[str, Any] = {} if sys.platform == "win32" else {"trackfd": False}  # keep no file open
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ, **options)
    memory = np.asarray(_Unflagged(np.frombuffer(data, np.uint8)))
    body = _PREAMBLE + int.from_bytes(data[len(MAGIC) : _PREAMBLE], "little")
    arrays = {
        name: np.frombuffer(memory, dtype, math.prod(shape), body + offset).reshape(shape)
        for name, (dtype, shape, offset) in json.loads(data[_PREAMBLE:body]).items()
    }
    record: T = _assemble(kind, "", arrays)
    return record


class _Unflagged:
    """Hides that an array is read-only, because numba would compile each kernel again for such arrays."""

    def __init__(self, array: Array) -> None:
        self._array = array  # it holds the mapping
        self.__array_interface__ = array.__array_interface__ | {"data": (array.ctypes.data, False)}


def _padded(size: int) -> int:
    return size + -size % ALIGNMENT


def _flatten(record: Any, prefix: str) -> Iterator[tuple[str, Array]]:
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if dataclasses.is_dataclass(value):
            yield from _flatten(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, np.asarray(value)


_field_types = cache(get_type_hints)


def _assemble(kind: Any, prefix: str, arrays: dict[str, Array]) -> Any:
    values = {}
    for name, field_type in _field_types(kind).items():
        if dataclasses.is_dataclass(field_type):
            if not any(key.startswith(f"{prefix}{name}.") for key in arrays):
                continue  # an older format lacks it, and it has a default
            values[name] = _assemble(field_type, f"{prefix}{name}.", arrays)
        elif prefix + name in arrays:
            array = arrays[prefix + name]
            values[name] = array if array.ndim else array.item()
    return kind(**values)
