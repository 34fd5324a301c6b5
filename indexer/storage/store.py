"""The index folder: files that are written once, checked before use, and switched by one rename."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xxhash import xxh3_64

from semplex.core.durable import rename, sync_folder, write_new
from semplex.core.errors import SemplexError
from semplex.indexer.storage.arrayfile import map_file, serialise
from semplex.indexer.storage.manifest import (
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
ALWAYS_VERIFIED_BYTES = 16_000_000  # a file of this size takes a few milliseconds


class BusyIndexError(SemplexError):
    """Another writer holds the lock."""


def verify(folder: Path, file: StoredFile) -> None:
    """Read a whole file, and raise DamagedIndexError unless it is what was committed."""
    path, state = folder / file.name, xxh3_64()
    try:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                state.update(block)
    except FileNotFoundError as error:
        raise DamagedIndexError(path, "is missing") from error
    except OSError as error:
        raise DamagedIndexError(path, f"cannot be read ({error.strerror})") from error
    if state.hexdigest() != file.checksum:
        raise DamagedIndexError(path, "fails its checksum")


def load[T](folder: Path, file: StoredFile, kind: type[T]) -> T:
    """Verify and map a file. A large one is read only if its size or time is not that of its commit."""
    path = folder / file.name
    try:
        stat = path.stat()
        is_touched = (stat.st_size, stat.st_mtime_ns) != (file.size, file.modified)
        if file.size <= ALWAYS_VERIFIED_BYTES or is_touched:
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
        state = xxh3_64()

        def summed(block: bytes | memoryview) -> bytes | memoryview:
            state.update(block)
            return block

        write_new(path, map(summed, serialise(record)))
        stat = path.stat()
        return StoredFile(path.name, stat.st_size, stat.st_mtime_ns, state.hexdigest())

    def commit(self, manifest: Manifest) -> None:
        """Switch to `manifest` at one stroke, and only then delete the files that it does not name."""
        sync_folder(self.folder)
        draft = self._new_path("manifest")
        write_new(draft, [encode_manifest(manifest)])
        self._uncommitted.clear()  # from here on, only the manifest on disk can say what is left over
        rename(draft, self.folder / MANIFEST)
        sync_folder(self.folder)
        _delete(_unnamed(self.folder, manifest.files))

    def clear_leftovers(self) -> None:
        """Delete what a killed writer left. Without a readable manifest, all stays until the next commit."""
        with suppress(SemplexError):
            if leftovers := _unnamed(self.folder, read_manifest(self.folder).files):
                sync_folder(self.folder)  # it may have died before its commit was durable
                _delete(leftovers)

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
            writer.clear_leftovers()
            try:
                yield writer
            finally:
                writer.abandon()
    except Timeout as error:
        raise BusyIndexError(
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
    names = [path.name for path in folder.iterdir()]
    if MARKER in names:  # another writer has just claimed it
        return
    if any(map(_OWN_FILE.fullmatch, names)):
        read_manifest(folder)
    elif names:
        raise SemplexError(f"{folder} holds other files and is not an index. Name a new or empty folder.")
    (folder / MARKER).touch()


def _unnamed(folder: Path, files: Iterable[StoredFile]) -> list[Path]:
    named = {file.name for file in files}
    return [path for path in folder.iterdir() if _OWN_FILE.fullmatch(path.name) and path.name not in named]


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(FileNotFoundError, PermissionError):  # Windows keeps what a reader has mapped
            path.unlink()
