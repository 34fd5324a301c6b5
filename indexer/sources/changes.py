"""Compares the sources with the catalogue."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.files.decoding import printable
from semplex.corpora.files.scan import Gap, Listing, SourceFile
from semplex.corpora.records.columns import GUESSED, Columns
from semplex.indexer.sources.availability import survey
from semplex.indexer.sources.catalogue import UPLOADED, Entry, Inventory, is_within
from semplex.indexer.sources.uploads import list_uploads
from semplex.indexer.storage.manifest import Source


@dataclass(frozen=True)
class Pending:
    """A file to read."""

    entry: Entry
    earlier: Entry | None
    records: bool
    columns: Columns


@dataclass(frozen=True)
class Changes:
    kept: Inventory  # with the files that are unchanged, or out of reach
    pending: list[Pending]


def find_changes(
    index: Path, sources: Sequence[Source], known: Inventory, reread: Collection[int]
) -> Changes:
    """Scan the sources and the uploads. The files of the sources at the places `reread` count as changed."""
    listings = {place: survey(Path(source.path), index, known) for place, source in enumerate(sources)}
    listings[UPLOADED] = list_uploads(index)
    found = _owned_files(listings)
    gaps = [(place, gap) for place, listing in listings.items() for gap in listing.gaps]
    lost = [(place, gap.path) for place, gap in gaps if gap.is_unavailable]
    kept = [
        replace(entry, source=place, retries=entry.retries or int(place in reread))
        for entry in known.entries
        if entry.path not in found
        for place in [place for place, path in lost if is_within(entry.path, path)][:1]
    ]
    pending = []
    for file, entry, earlier in _entries(found, known, {entry.id for entry in kept}):
        is_same = earlier and (earlier.id, earlier.stamp, earlier.retries) == (entry.id, entry.stamp, 0)
        if earlier and is_same and entry.source not in reread:
            kept.append(earlier if earlier.source == entry.source else replace(earlier, source=entry.source))
        else:
            columns = GUESSED if entry.source == UPLOADED else sources[entry.source].columns
            pending.append(Pending(entry, earlier, file.records, columns))
    folders = {path: folder for listing in listings.values() for path, folder in listing.folders.items()}
    folders |= {path: one for path, one in known.folders.items() for _, gap in lost if is_within(path, gap)}
    listed = [gap for _, gap in gaps if not _is_followed(gap, sources)]
    return Changes(Inventory(kept, folders, listed), pending)


def _owned_files(listings: dict[int, Listing]) -> dict[bytes, tuple[int, SourceFile]]:
    """A file that two sources share belongs to the earlier, unless the other is that very file."""
    found: dict[bytes, tuple[int, SourceFile]] = {}
    for place, listing in listings.items():
        for file in listing.files:
            if (path := os.fsencode(file.path)) not in found or (file.records and not listing.folders):
                found[path] = place, file
    return found


def _entries(
    found: dict[bytes, tuple[int, SourceFile]], known: Inventory, taken: set[str]
) -> Iterator[tuple[SourceFile, Entry, Entry | None]]:
    """Each file with its new and its earlier entry. It keeps its id, so grades never pass to another."""
    by_path = {entry.path: entry for entry in known.entries}
    origins = count(max((entry.origin for entry in known.entries), default=-1) + 1)
    ids = {
        path: by_path[path].id
        for path, (_, file) in found.items()
        if path in by_path and f"/{by_path[path].id}".endswith(f"/{file.name}")
    }
    taken.update(ids.values())
    for path, (place, file) in found.items():
        earlier, id = by_path.get(path), ids.get(path) or _distinct_id(file, taken)
        taken.add(id)
        yield file, Entry(earlier.origin if earlier else next(origins), place, path, id, file.stamp), earlier


def _is_followed(gap: Gap, sources: Sequence[Source]) -> bool:
    """Whether it is a link into another source."""
    target = b"" if gap.is_unavailable else os.path.realpath(gap.path)
    return any(is_within(target, os.fsencode(source.path)) for source in sources)


def _distinct_id(file: SourceFile, taken: set[str]) -> str:
    """The path within the source, with as many folders from above it as it takes to be distinct."""
    name = file.name
    if name in taken:
        above = list(Path(printable(file.path)).parts[: -len(Path(name).parts)])
        while name in taken:
            name = f"{above.pop().strip('/') if above else '_'}/{name}"
    return name
