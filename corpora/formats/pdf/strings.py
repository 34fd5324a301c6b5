"""Strings from PDFium. The wrappers of pypdfium2 fail on one that is badly encoded."""

import ctypes
from collections.abc import Callable
from typing import Any

from semplex.corpora.formats.pdf.words import plain


def read_bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    """What a function writes to the buffer that its last two arguments give."""
    if not (size := getter(*arguments, None, 0)):
        return b""
    buffer = ctypes.create_string_buffer(size)
    signature: Any = getter
    getter(*arguments, ctypes.cast(buffer, signature.argtypes[-2]), size)
    return buffer.raw


def read_string(getter: Callable[..., int], *arguments: object) -> str:
    return plain(read_bytes(getter, *arguments).decode("utf-16-le", errors="replace"))
