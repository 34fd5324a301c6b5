"""Lets a writer that waits ask the one that holds the lock to give way."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from semplex.indexer.storage.store import MARKER, BusyIndexError, Writer, writing

KNOCKING_SECONDS = 0.1


@contextmanager
def writing_in_turn(folder: Path, patience: float) -> Iterator[Writer]:
    """As `writing`, but it knocks for so many seconds before it gives up."""
    deadline = time.monotonic() + patience
    with ExitStack() as stack:
        while True:
            try:
                writer = stack.enter_context(writing(folder))
                break
            except BusyIndexError:
                if time.monotonic() >= deadline:
                    raise
            with suppress(OSError):
                (folder / MARKER).touch()
            time.sleep(KNOCKING_SECONDS)
        yield writer


def last_knock(folder: Path) -> int:
    """A number that changes whenever another writer knocks."""
    try:
        return (folder / MARKER).stat().st_mtime_ns
    except OSError:
        return 0


def is_writable(folder: Path) -> bool:
    """Root could write anywhere, but a folder that nobody else may write to is meant to stay as it is."""
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)
