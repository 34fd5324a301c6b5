"""Writes that have reached the disk when they return."""

import glob
import os
import secrets
from collections.abc import Iterable
from pathlib import Path


def write_new(path: Path, blocks: Iterable[bytes | memoryview]) -> None:
    """Create a file. Its name is durable only once its folder has been synced too."""
    with path.open("xb") as file:
        file.writelines(blocks)
        file.flush()
        os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    """Replace a small file at one stroke. Of two writers one may fail, but none leaves half a file."""
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}*.draft"):
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        write_new(draft, [content])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def delete_file(path: Path) -> None:
    path.unlink()
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder, and journals renames by itself
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
