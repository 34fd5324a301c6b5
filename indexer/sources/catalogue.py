"""What the index knows of each file that it has read, so that an update reads only what changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct, msgpack

from semplex.core.kernel import Array


class Skipped(Struct, frozen=True):
    """A file or record that is not searchable, with the cause and the remedy."""

    id: str
    reason: str


class Entry(Struct, frozen=True, array_like=True):
    origin: int  # the number that its documents carry
    source: int  # a place in the manifest's sources, or -1 for an upload
    path: bytes
    id: str
    size: int
    modified: int
    documents: int = 0
    skipped: tuple[Skipped, ...] = ()
    shadowed: bool = False  # another file holds one of its ids, so it is read again when any file changes


@dataclass(frozen=True)
class Catalogue:
    packed: Array  # the entries, as MessagePack

    @staticmethod
    def of(entries: list[Entry]) -> Catalogue:
        return Catalogue(np.frombuffer(msgpack.encode(entries), np.uint8))

    @cached_property
    def entries(self) -> list[Entry]:
        return msgpack.decode(self.packed.data, type=list[Entry])

    @cached_property
    def paths(self) -> dict[str, bytes]:
        return {entry.id: entry.path for entry in self.entries}

    @property
    def ids(self) -> dict[bytes, str]:
        return {entry.path: entry.id for entry in self.entries}

    @property
    def skipped(self) -> list[Skipped]:
        return [skipped for entry in self.entries for skipped in entry.skipped]
