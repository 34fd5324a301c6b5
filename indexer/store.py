"""The index folder: files that are written once, checked before use, and switched by one rename."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from xxhash import xxh3_64

from semplex.corpora.errors import SemplexError
from semplex.indexer.arrayfile import map_file, serialise
from semplex.indexer.manifest import (
    MANIFEST,
    DamagedIndexError,
    Manifest,
    StoredFile,
    encode_manifest,
    read_manifest,
)

MARKER = "semplex.index"  # says that the folder is ours, also before its first commit
LOCK = "semplex.lock"
_OWN_FILE = re.compile(r"[a-z]+-[0-9a-f]{16}\.semplex")  # nothing else is ever deleted
T = TypeVar("T")


def verify(folder: Path, file: StoredFile) -> None:
    """Read a whole file, and raise DamagedIndexError unless it is what was committed."""
    path, state = folder / file.name, xxh3_64()
    if not path.is_file():
        raise DamagedIndexError(path, "is missing")
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            state.update(block)
    if state.hexdigest() != file.checksum:
        raise DamagedIndexError(path, "fails its checksum")


def load(folder: Path, file: StoredFile, kind: type[T]) -> T:
    """Map a file. It is read through first only if its size or time is not that of its commit."""
    path = folder / file.name
    try:
        stat = path.stat()
        if (stat.st_size, stat.st_mtime_ns) != (file.size, file.modified):
            verify(folder, file)
        return map_file(path, kind)
    except FileNotFoundError as error:
        raise DamagedIndexError(path, "is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedIndexError(path, "has an unreadable header") from error


class Writer:
    """The right to change an index. Get one from `writing`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._uncommitted: set[str] = set()

    def write(self, record: object) -> StoredFile:
        """Put a dataclass of arrays in a new file, durably. It counts once a commit names it."""
        path = self._new_path(type(record).__name__.lower())
        checksum = _write_durably(path, serialise(record))
        stat = path.stat()
        return StoredFile(path.name, stat.st_size, stat.st_mtime_ns, checksum)

    def commit(self, manifest: Manifest) -> None:
        """Switch to `manifest` at one stroke, and only then delete the files that it does not name."""
        _sync_folder(self.folder)
        draft = self._new_path("manifest")
        _write_durably(draft, [encode_manifest(manifest)])
        self._uncommitted.clear()  # from here on, the next commit clears up
        draft.replace(self.folder / MANIFEST)
        _sync_folder(self.folder)
        named = {file.name for file in manifest.files}
        _delete(
            path
            for path in self.folder.iterdir()
            if _OWN_FILE.fullmatch(path.name) and path.name not in named
        )

    def abandon(self) -> None:
        _delete(self.folder / name for name in self._uncommitted)

    def _new_path(self, kind: str) -> Path:
        name = f"{kind}-{secrets.token_hex(8)}.semplex"
        self._uncommitted.add(name)
        return self.folder / name


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Lock an index, or an empty or new folder. The lock dies with its process."""
    from filelock import FileLock, Timeout  # readers need not pay for the import

    writer = Writer(folder)
    try:
        _claim(folder)
        with FileLock(folder / LOCK, blocking=False):
            try:
                yield writer
            finally:
                writer.abandon()
    except Timeout as error:
        raise SemplexError(
            f"Another process is updating the index in {folder}. Wait for it to finish."
        ) from error
    except OSError as error:
        raise SemplexError(
            f"Could not update the index in {folder}: {error}. Its last commit is intact."
        ) from error


def _claim(folder: Path) -> None:
    if (folder / MARKER).exists():
        return
    if folder.is_file():
        raise SemplexError(f"{folder} is a file. An index needs a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if any(_OWN_FILE.fullmatch(path.name) for path in folder.iterdir()):
        read_manifest(folder)
    elif any(path.name != MARKER for path in folder.iterdir()):
        raise SemplexError(f"{folder} holds other files and is not an index. Name a new or empty folder.")
    (folder / MARKER).touch()


def _write_durably(path: Path, blocks: Iterable[bytes | memoryview]) -> str:
    state = xxh3_64()
    with path.open("xb") as file:
        for block in blocks:
            state.update(block)
            file.write(block)
        file.flush()
        os.fsync(file.fileno())
    return state.hexdigest()


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder, and journals renames by itself
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(FileNotFoundError, PermissionError):  # Windows keeps what a reader has mapped
            path.unlink()
