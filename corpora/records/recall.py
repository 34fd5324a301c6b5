"""Lets a reader whose ids come from the content skip the records that are indexed already."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from semplex.corpora.document import Document

type Memory = Callable[[str], Document | None]  # the document that the file had under an id

_MEMORY: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(memory: Memory | None) -> Iterator[None]:
    """Meanwhile, this thread's readers may ask `recall`."""
    token = _MEMORY.set(memory)
    try:
        yield
    finally:
        _MEMORY.reset(token)


def recall(id: str) -> Document | None:
    memory = _MEMORY.get()
    return memory(id) if memory else None
