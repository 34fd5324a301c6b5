"""What the index knows of each file that it has read, so that an update reads only what changed."""

import os
import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.corpora.files.scan import Folder, Gap
from semplex.corpora.files.stamp import Stamp
from semplex.indexer.sources.omissions import Omissions

READERS = 2  # raise it when files must be read again, because a reader now finds more in them
UPLOADED = -1  # the source of an upload's entry
RECOUNT_SECONDS = 600  # between a watcher's commits that change only what is left out
_SEPARATOR = os.fsencode(os.sep)


class Skipped(Struct, frozen=True):
    """A file or record that is not searchable as it stands, with the cause and the remedy."""

    id: str
    reason: str


class Entry(Struct, frozen=True, array_like=True):
    origin: int  # the number that its documents carry
    source: int  # a place in the manifest's sources, or UPLOADED
    path: bytes
    id: str
    stamp: Stamp
    documents: int = 0  # in the index. After a fault, they are those of the last version that could be read
    skipped: tuple[Skipped, ...] = ()
    retries: int = 0  # as in Fault
    has_qualified: bool = False  # some of its records carry its id, because theirs were taken
    is_admitted: bool = False  # as in SourceFile


class Inventory(Struct, frozen=True):
    entries: list[Entry] = []
    folders: dict[bytes, Folder] = {}  # as they were when they were last available
    gaps: list[Gap] = []
    readers: int = READERS
    omissions: Omissions = field(default_factory=Omissions)

    def to_commit(self, last: Inventory, is_unasked: bool) -> Inventory:
        """This inventory, or the last one if a watcher need not commit yet for what alone has changed."""
        if not is_unasked or self == last or replace(self, omissions=last.omissions) != last:
            return self
        if abs(time.time() - last.omissions.recounted) < RECOUNT_SECONDS:
            return last
        return replace(self, omissions=replace(self.omissions, recounted=time.time()))

    def within(self, path: bytes) -> list[Entry]:
        """A source's file, or all in its folder. Uploads are no part of it, wherever the index lies."""
        return [entry for entry in self.entries if entry.source != UPLOADED and is_within(entry.path, path)]

    def count_documents(self, path: bytes) -> int:
        return sum(entry.documents for entry in self.within(path))


class _EntryOfFormat1(Struct, array_like=True):
    origin: int
    source: int
    path: bytes
    id: str
    size: int
    modified: int  # the later of the two times in a Stamp
    documents: int = 0
    skipped: tuple[Skipped, ...] = ()

    def migrated(self) -> Entry:
        stamp = Stamp(self.size, self.modified, self.modified)
        return Entry(self.origin, self.source, self.path, self.id, stamp, self.documents, self.skipped)


@dataclass(frozen=True)
class Catalogue:
    packed: Array  # the inventory, as MessagePack

    @staticmethod
    def of(inventory: Inventory) -> Catalogue:
        return Catalogue(np.frombuffer(msgpack.encode(inventory), np.uint8))

    @cached_property
    def inventory(self) -> Inventory:
        stored = msgpack.decode(self.packed.data, type=Inventory | list[_EntryOfFormat1])
        return (
            stored
            if isinstance(stored, Inventory)
            else Inventory([one.migrated() for one in stored], readers=0)
        )

    @property
    def entries(self) -> list[Entry]:
        return self.inventory.entries

    @cached_property
    def paths(self) -> dict[str, bytes]:
        return {entry.id: entry.path for entry in self.entries}

    @property
    def skipped(self) -> list[Skipped]:
        """A source that is unavailable as a whole has no name, and is not among them."""
        gaps = [Skipped(gap.name, gap.reason) for gap in self.inventory.gaps if gap.name]
        return gaps + [skipped for entry in self.entries for skipped in entry.skipped]

    @property
    def is_provisional(self) -> bool:
        """Whether another update might read more, although no file has changed."""
        gaps = self.inventory.gaps
        return any(entry.retries for entry in self.entries) or any(gap.is_unavailable for gap in gaps)


def is_within(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(folder.removesuffix(_SEPARATOR) + _SEPARATOR)
