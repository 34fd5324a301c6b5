"""Compares the sources with the catalogue."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.decoding import printable
from semplex.corpora.errors import SemplexError
from semplex.corpora.sources import SourceFile, scan
from semplex.indexer.catalogue import Entry
from semplex.indexer.snapshot import Snapshot


@dataclass(frozen=True)
class Pending:
    """A new or changed file."""

    entry: Entry
    records: bool
    essential: bool  # it is a whole source, so a fault in it stops the update


@dataclass(frozen=True)
class Changes:
    unchanged: list[Entry]
    pending: list[Pending]
    stale: list[int]  # the origins of changed and removed files


def find_changes(snapshot: Snapshot, sources: Sequence[str]) -> Changes:
    """Scan the sources. A file that two of them share belongs to the earlier."""
    known = {entry.path: entry for entry in snapshot.catalogue.entries}
    had_content = {snapshot.manifest.sources[entry.source] for entry in known.values() if entry.size}
    origins = count(max((entry.origin for entry in known.values()), default=-1) + 1)
    found: dict[bytes, Pending] = {}
    ids: set[str] = set()
    for place, source in enumerate(sources):
        files = _scan(Path(source), snapshot.folder, had_content=source in had_content)
        for file in files:
            if (path := os.fsencode(file.path)) not in found:
                origin = known[path].origin if path in known else next(origins)
                entry = Entry(origin, place, path, _distinct_id(file, ids), file.size, file.modified)
                is_whole_source = len(files) == 1 and (file.records or file.path == source)
                found[path] = Pending(entry, file.records, is_whole_source)
                ids.add(entry.id)
    same = {path for path, new in found.items() if path in known and _is_same(known[path], new.entry)}
    if len(same) < max(len(found), len(known)):
        same = {path for path in same if not known[path].shadowed}
    return Changes(
        unchanged=[
            replace(known[path], source=new.entry.source) for path, new in found.items() if path in same
        ],
        pending=[new for path, new in found.items() if path not in same],
        stale=[entry.origin for path, entry in known.items() if path not in same],
    )


def _scan(source: Path, index: Path, had_content: bool) -> list[SourceFile]:
    """An unmounted disk looks like a deleted or emptied source, and must not empty the index."""
    files = scan(source, index) if source.exists() or not had_content else []
    if had_content and not any(file.size for file in files):
        raise SemplexError(
            f"The source {printable(source)} is missing or empty, so the index was left as it was. "
            f"Restore it, or drop its documents with `semplex index --forget {printable(source)}`."
        )
    return files


def _distinct_id(file: SourceFile, taken: set[str]) -> str:
    """The path within the source, with as many folders from above it as it takes to be distinct."""
    name = file.name
    if name in taken:
        above = list(Path(printable(file.path)).parts[: -len(Path(name).parts)])
        while name in taken:
            name = f"{above.pop().strip('/') if above else '_'}/{name}"
    return name


def _is_same(old: Entry, new: Entry) -> bool:
    return (old.id, old.size, old.modified) == (new.id, new.size, new.modified)
