"""Writes that have reached the disk when they return."""

import errno
import glob
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0)  # seconds between tries at a file that is in use
CANNOT_SYNC = (errno.EINVAL, errno.ENOTSUP)  # as some network and FUSE file systems say of a folder


def write_new(path: Path, blocks: Iterable[bytes | memoryview]) -> None:
    """Create a file. Its name is durable only once its folder has been synced too."""
    with path.open("xb") as file:
        file.writelines(blocks)
        file.flush()
        _sync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    """Replace a small file at one stroke. Of two writers one may fail, but none leaves half a file."""
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}*.draft"):
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        write_new(draft, [content])
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def rename(source: Path, target: Path) -> None:
    """Replace `target`, if there is one. That is durable only once its folder has been synced."""
    _when_free(lambda: source.replace(target))


def delete_file(path: Path) -> None:
    _when_free(path.unlink)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # it cannot open a folder, and NTFS journals renames by itself
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        _sync(descriptor)
    except OSError as error:
        if error.errno not in CANNOT_SYNC:
            raise
    finally:
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    """On macOS, `fsync` leaves the data in the drive's cache, but is all that some file systems offer."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (*CANNOT_SYNC, errno.ENOTTY):
                raise
    os.fsync(descriptor)


def _when_free(change: Callable[[], object]) -> None:
    """Windows neither replaces nor deletes a file while a reader, or a virus scanner, has it open."""
    for pause in PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()
