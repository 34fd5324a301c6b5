"""Files that the user has handed over. They live inside the index folder, and no update deletes them.

Each has a folder of its own under a random name, so that no name can reach or replace another file.
"""

import filecmp
import re
import secrets
import shutil
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec.structs import replace

from semplex.core.durable import sync_folder, write_new
from semplex.core.errors import SemplexError
from semplex.corpora.files.scan import SourceFile, scan
from semplex.corpora.formats import table
from semplex.corpora.reading import LARGEST_DOCUMENT_MB
from semplex.indexer.storage.manifest import MANIFEST, Manifest
from semplex.indexer.storage.store import writing

UPLOADS = "uploads"  # the folder, and the start of an upload's id
UPLOADED = -1  # the source of an upload's entry in the catalogue
LARGEST_UPLOAD = LARGEST_DOCUMENT_MB * 2**20
LONGEST_STEM = 200  # bytes; file systems allow 255 for the whole name
DRAFT = ".draft-"  # hidden, so that no scan sees half a file
ABANDONED_SECONDS = 3600  # after which a draft is that of a killed process
SUFFIXES = sorted(
    [suffix for name, known in table.DOCUMENT_FORMATS.items() if name != "office97" for suffix in known]
    + [
        suffix + packing
        for name in table.RECORDS_IN_FOLDERS
        for suffix in table.RECORD_FORMATS[name]
        for packing in ("", ".gz")
    ]
)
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


def uploaded_files(index: Path) -> list[SourceFile]:
    """The uploads as files of a source, by name, each named `uploads/NAME`."""
    files = scan(index / UPLOADS, index) if (index / UPLOADS).is_dir() else []
    named = [replace(file, name=f"{UPLOADS}/{PurePosixPath(file.name).name}") for file in files]
    return sorted(named, key=lambda file: file.name.casefold())


def upload_name(file: SourceFile) -> str:
    return file.name.removeprefix(f"{UPLOADS}/")


def store_upload(index: Path, name: str, content: IO[bytes]) -> Stored:
    """Keep a file durably, whole or not at all, for the next update to index. Nothing is ever replaced."""
    stem, suffix = _split_name(name)
    folder, key = index / UPLOADS, secrets.token_hex(8)
    draft = folder / f"{DRAFT}{key}"
    try:
        draft.mkdir(parents=True)
        write_new(draft / key, _blocks(content))
        with _changing:
            _clear_abandoned_drafts(folder)
            stored = _choose_name(index, stem, suffix, draft / key)
            if stored.is_new:
                (draft / key).rename(draft / stored.name)
                sync_folder(draft)
                draft.rename(folder / key)
                sync_folder(folder)
                sync_folder(index)
        return stored
    except OSError as error:
        raise SemplexError(
            f"The file could not be stored ({error.strerror}). Check the index folder and its disk."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_upload(index: Path, name: str) -> bool:
    """Delete the upload that is listed under this name. False if there is none."""
    with _changing:
        path = next((Path(file.path) for file in uploaded_files(index) if upload_name(file) == name), None)
        if path is None:
            return False
        try:
            path.unlink()
        except OSError as error:
            raise SemplexError(
                f"{name} could not be removed ({error.strerror}). Check the index folder's permissions."
            ) from error
        if path.parent != (index / UPLOADS).resolve():
            with suppress(OSError):  # the user has put more in it
                path.parent.rmdir()
        return True


def _split_name(given: str) -> tuple[str, str]:
    """A stem that is visible and valid on any system, and a suffix that semplex reads."""
    name = _UNPORTABLE.sub("_", unicodedata.normalize("NFC", re.split(r"[/\\]", given)[-1])).strip()
    suffix = next((name[-len(known) :] for known in SUFFIXES if name[-len(known) :].lower() == known), None)
    if suffix is None:
        raise SemplexError(
            "This format cannot be uploaded. Save the file in another, such as .pdf, .docx, .pptx, .xlsx, "
            ".html, .md or .txt, or records as .jsonl."
        )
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


def _choose_name(index: Path, stem: str, suffix: str, content: Path) -> Stored:
    taken = {upload_name(file): file.path for file in uploaded_files(index)}
    name, numbers = stem + suffix, count(2)
    while name in taken:
        if filecmp.cmp(taken[name], content, shallow=False):
            return Stored(name, is_new=False)
        name = f"{stem} ({next(numbers)}){suffix}"
    return Stored(name, is_new=True)


def _clear_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{DRAFT}*"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft, ignore_errors=True)
