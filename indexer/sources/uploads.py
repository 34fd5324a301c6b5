"""Files that the user has handed over. They live inside the index folder, and no update deletes them.

Each has a folder of its own under a random name, so that no name can reach or replace another file.
"""

import filecmp
import os
import re
import secrets
import shutil
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, Self

from msgspec.structs import replace

from semplex.core.durable import delete_file, rename, sync_folder, write_new
from semplex.core.errors import NotFoundError, SemplexError, TakenError
from semplex.corpora.files.exclusions import Reason
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.scan import Gap, Listing, SourceFile, scan
from semplex.corpora.files.screening import screen
from semplex.corpora.files.secrets import has_secret_name
from semplex.corpora.files.worker import read_isolated
from semplex.corpora.formats import table
from semplex.corpora.reading import LARGEST_DOCUMENT_MB, read_records
from semplex.corpora.records.partial import PartlyReadError
from semplex.indexer.storage.manifest import MANIFEST, Manifest
from semplex.indexer.storage.store import writing

UPLOADS = "uploads"  # the folder, and the start of an upload's id
LARGEST_UPLOAD = LARGEST_DOCUMENT_MB * 2**20
LONGEST_STEM = 200  # bytes; file systems allow 255 for the whole name
DRAFT = ".draft-"  # hidden, so that no scan sees half a file
ABANDONED_SECONDS = 600  # after which a draft is that of a killed process
REFUSALS = {
    Reason.BINARY: "This format cannot be uploaded. Save the file in another, such as .pdf, .docx, .pptx, "
    ".xlsx, .html, .md or .txt, or records as .jsonl.",
    Reason.SECRET: "The file holds a private key or credentials, which anyone who can search would see. "
    "Take them out, or name the file as a source: `semplex index FILE`.",
}
_SUFFIX = re.compile(r"\.\w{1,12}(?:\.gz)?$", re.IGNORECASE | re.ASCII)
_UNPORTABLE = re.compile(r'[<>:"|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_changing = threading.Lock()


@dataclass(frozen=True)
class File:
    """As it is handed over."""

    name: str
    content: IO[bytes]


@dataclass(frozen=True)
class Stored:
    name: str  # numbered, if another upload had the name
    is_new: bool  # otherwise the same file was there already


def create_empty_index(index: Path) -> None:
    """Make an index without sources, to upload into. One that exists is left as it is."""
    if not (index / MANIFEST).exists():
        with writing(index) as writer:
            if not (index / MANIFEST).exists():  # another writer may have come first
                writer.commit(Manifest())


def list_uploads(index: Path) -> Listing:
    """The uploads as files of a source, by name, each named `uploads/NAME`."""
    folder = index.resolve() / UPLOADS
    try:
        listing = scan(folder, index, admits_all=True) if os.path.lexists(folder) else Listing()
    except SemplexError as error:
        return Listing(gaps=[Gap(os.fsencode(folder), f"{UPLOADS}/", str(error))])
    named = [replace(file, name=f"{UPLOADS}/{PurePosixPath(file.name).name}") for file in listing.files]
    return Listing(sorted(named, key=lambda file: file.name.casefold()), gaps=listing.gaps)


def upload_path(index: Path, recorded: bytes) -> Path:
    """Where an upload is in this index folder, which may have been moved or copied since it was read."""
    parts = Path(os.fsdecode(recorded)).parts
    return index.joinpath(*parts[-2 if parts[-2] == UPLOADS else -3 :])


def upload_name(file: SourceFile) -> str:
    return file.name.removeprefix(f"{UPLOADS}/")


class Uploads:
    """Changes them, inside a `with` block. A file is stored durably, whole or not at all."""

    def __init__(self, index: Path) -> None:
        self._index, self._folder = index, index / UPLOADS
        self._paths: dict[str, Path] = {}

    def __enter__(self) -> Self:
        _changing.acquire()
        self._paths = {upload_name(file): Path(file.path) for file in list_uploads(self._index).files}
        clear_abandoned_drafts(self._index)
        return self

    def __exit__(self, *_: object) -> None:
        _changing.release()

    def store(self, file: File, may_number: bool = True) -> Stored:
        """Keep a file for the next update to index. If another has its name, it is numbered or refused."""
        (stem, suffix), numbers = _split_name(file.name), count(2)
        with self._drafted(file) as draft:
            name = stem + suffix
            while name in self._paths:
                if filecmp.cmp(self._paths[name], draft, shallow=False):
                    return Stored(name, is_new=False)
                name = f"{stem} ({next(numbers)}){suffix}"
            if name != stem + suffix and not may_number:
                raise TakenError(
                    f"Another upload is named {stem + suffix}. Replace it, or keep both.", stem + suffix
                )
            draft.rename(draft.with_name(name))
            sync_folder(draft.parent)
            self._paths[name] = draft.parent.rename(self._folder / draft.name) / name
            sync_folder(self._folder)
            sync_folder(self._index)
        return Stored(name, is_new=True)

    def replace(self, name: str, file: File) -> Stored:
        """Put a new version under an upload's name, so that it keeps its id and its grades."""
        path = self._find(name)
        if _kind("".join(_split_name(file.name))) != _kind(name):
            raise SemplexError(
                f"{name} can be replaced only by a file of its format. Remove it, and add this."
            )
        with self._drafted(file) as draft:
            draft = draft.rename(draft.with_name(name))
            _refuse_unreadable(draft)
            rename(draft, path)
            sync_folder(path.parent)
        return Stored(name, is_new=True)

    def remove(self, name: str) -> None:
        path = self._find(name)
        try:
            delete_file(path)
        except OSError as error:
            raise SemplexError(
                f"{name} could not be removed ({error.strerror}). Check the index folder's permissions."
            ) from error
        del self._paths[name]
        if path.parent != self._folder.resolve():
            with suppress(OSError):  # the user has put more in it
                path.parent.rmdir()

    def _find(self, name: str) -> Path:
        if path := self._paths.get(unicodedata.normalize("NFC", name)):
            return path
        raise NotFoundError("There is no upload of this name. It may have been removed already.")

    @contextmanager
    def _drafted(self, file: File) -> Iterator[Path]:
        key = secrets.token_hex(8)
        draft = self._folder / f"{DRAFT}{key}" / key
        try:
            draft.parent.mkdir(parents=True)
            write_new(draft, _blocks(file.content))
            _refuse_unfit(_base_name(file.name), draft)
            yield draft
        except OSError as error:
            raise SemplexError(
                f"The file could not be stored ({error.strerror}). Check the index folder and its disk."
            ) from error
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)


def _kind(name: str) -> tuple[str | None, str | None, bool]:
    return table.document_format(name), table.record_format(name), name.lower().endswith(".gz")


def _refuse_unfit(name: str, draft: Path) -> None:
    if table.record_format(name) in table.RECORDS_IN_FOLDERS:
        return
    with draft.open("rb") as content:
        reason = screen(Path(name.lstrip("~$")), content).reason
    if reason != Reason.BINARY and has_secret_name(name):
        reason = Reason.SECRET
    if reason in REFUSALS:
        raise SemplexError(REFUSALS[reason])


def _refuse_unreadable(draft: Path) -> None:
    """A replacement must not take the place of the only copy that can be read."""
    try:
        if table.record_format(draft.name) in table.RECORDS_IN_FOLDERS:
            deque(read_records(draft), maxlen=0)
        elif isinstance(fault := read_isolated(os.fsencode(draft), draft.name), Fault):
            raise SemplexError(fault.reason)
    except PartlyReadError:
        return
    except SemplexError as error:
        reason = str(error).replace(str(draft), draft.name)
        raise SemplexError(f"{reason} The earlier version stays.") from None


def _base_name(given: str) -> str:
    return _UNPORTABLE.sub("_", unicodedata.normalize("NFC", re.split(r"[/\\]", given)[-1])).strip()


def _split_name(given: str) -> tuple[str, str]:
    """A stem that is visible and valid on any system, and the suffix if there is one."""
    name = _base_name(given).rstrip(". ")
    suffix = ending[0] if (ending := _SUFFIX.search(name)) else ""
    stem = name.removesuffix(suffix).lstrip(". ~$").encode()[:LONGEST_STEM].decode(errors="ignore")
    return f"_{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "untitled", suffix


def _blocks(content: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := content.read(1 << 20):
        if (size := size + len(block)) > LARGEST_UPLOAD:
            raise SemplexError(f"The file is over {LARGEST_DOCUMENT_MB} MB. Split it into smaller files.")
        yield block
    if not size:
        raise SemplexError("The file is empty. Check that it was saved.")


def clear_abandoned_drafts(index: Path) -> None:
    """Delete what a process that was killed had stored of an upload."""
    for draft in index.glob(f"{UPLOADS}/{DRAFT}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft, ignore_errors=True)
