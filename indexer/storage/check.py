"""Reads a whole index, and compares each file with the checksum of its commit."""

import os
from dataclasses import dataclass
from pathlib import Path

from semplex.indexer.storage.manifest import MANIFEST, DamagedIndexError, StoredFile, read_manifest
from semplex.indexer.storage.store import verify


@dataclass(frozen=True)
class Fault:
    file: str
    fault: str


@dataclass(frozen=True)
class Verdict:
    """The files that the manifest names, their size, and what is wrong with them or with the manifest."""

    files: int
    bytes: int
    faults: list[Fault]

    @property
    def ok(self) -> bool:
        return not self.faults


def check_index(index: str | os.PathLike[str]) -> Verdict:
    """Verify every file of the latest commit. It changes nothing, and may run during an update."""
    folder = Path(index)
    found: dict[StoredFile, Fault | None] = {}
    try:
        manifest = read_manifest(folder)
        while True:
            found = {file: found[file] if file in found else _fault(folder, file) for file in manifest.files}
            faults = [fault for fault in found.values() if fault]
            checked, manifest = manifest, read_manifest(folder)
            if not faults or manifest == checked:  # otherwise a commit may have removed the files
                return Verdict(len(found), sum(file.size for file in found), faults)
    except DamagedIndexError as error:
        return Verdict(0, 0, [Fault(MANIFEST, error.fault)])


def _fault(folder: Path, file: StoredFile) -> Fault | None:
    try:
        verify(folder, file)
    except DamagedIndexError as error:
        return Fault(file.name, error.fault)
    return None


def is_intact(folder: Path, file: StoredFile) -> bool:
    return _fault(folder, file) is None
