"""Compares the sources with the catalogue."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.files.scan import SourceFile, scan
from semplex.corpora.records.columns import GUESSED, Columns
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.sources.uploads import UPLOADED, uploaded_files
from semplex.indexer.storage.manifest import Source


@dataclass(frozen=True)
class Pending:
    """A new or changed file."""

    entry: Entry
    records: bool
    columns: Columns
    essential: bool  # it is a whole source, so a fault in it stops the update


@dataclass(frozen=True)
class Changes:
    unchanged: list[Entry]
    pending: list[Pending]
    stale: list[int]  # the origins of changed and removed files


def find_changes(snapshot: Snapshot, sources: Sequence[Source], given_ids: Mapping[bytes, str]) -> Changes:
    """Scan the sources, and then the uploads. A file that two of them share belongs to the earlier.

    A file keeps the id that it has in `given_ids`, so judgments and bookmarks never pass to another.
    """
    known = {entry.path: entry for entry in snapshot.catalogue.entries}
    origins = count(max((entry.origin for entry in known.values()), default=-1) + 1)
    found: dict[bytes, Pending] = {}
    listings = list(_listings(snapshot.folder, sources))
    kept = {
        path: given_ids[path]
        for _, _, files in listings
        for file in files
        if (path := os.fsencode(file.path)) in given_ids and f"/{given_ids[path]}".endswith(f"/{file.name}")
    }
    ids = set(kept.values())
    for place, source, files in listings:
        for file in files:
            if (path := os.fsencode(file.path)) not in found:
                origin = known[path].origin if path in known else next(origins)
                entry = Entry(
                    origin, place, path, kept.get(path) or _distinct_id(file, ids), file.size, file.modified
                )
                is_whole_source = source and len(files) == 1 and (file.records or file.path == source.path)
                columns = source.columns if source else GUESSED
                found[path] = Pending(entry, file.records, columns, bool(is_whole_source))
                ids.add(entry.id)
    old_sources = snapshot.manifest.sources
    same = {path for path, new in found.items() if path in known and _is_same(known[path], old_sources, new)}
    if len(same) < max(len(found), len(known)):
        same = {path for path in same if not known[path].shadowed}
    return Changes(
        unchanged=[
            replace(old, source=found[path].entry.source) for path, old in known.items() if path in same
        ],
        pending=[new for path, new in found.items() if path not in same],
        stale=[entry.origin for path, entry in known.items() if path not in same],
    )


def recount_sources(sources: Sequence[Source], entries: Sequence[Entry]) -> tuple[Source, ...]:
    """The sources with their new numbers of documents. One whose files have all been emptied is an error."""
    counts: dict[int, int] = {}
    for entry in entries:
        counts[entry.source] = counts.get(entry.source, 0) + (entry.documents or len(entry.skipped))
    for place, source in enumerate(sources):
        if source.documents and counts.get(place) == 0:
            raise _vanished(source)
    return tuple(replace(source, documents=counts.get(place, 0)) for place, source in enumerate(sources))


def _listings(
    index: Path, sources: Sequence[Source]
) -> Iterator[tuple[int, Source | None, list[SourceFile]]]:
    """Each source's place and files. The uploads come last, and unlike a source they may all go."""
    for place, source in enumerate(sources):
        is_gone = source.documents and not Path(source.path).exists()
        files = [] if is_gone else scan(Path(source.path), index)
        if source.documents and not files:
            raise _vanished(source)
        yield place, source, files
    yield UPLOADED, None, uploaded_files(index)


def _vanished(source: Source) -> SemplexError:
    """An unmounted disk looks like a deleted or emptied source, and must not empty the index."""
    return SemplexError(
        f"The source {source.path} is missing or empty, so the index was left as it was. "
        f"Restore it, or drop its documents with `semplex index --forget {shlex.quote(source.path)}`."
    )


def _distinct_id(file: SourceFile, taken: set[str]) -> str:
    """The path within the source, with as many folders from above it as it takes to be distinct."""
    name = file.name
    if name in taken:
        above = list(Path(printable(file.path)).parts[: -len(Path(name).parts)])
        while name in taken:
            name = f"{above.pop().strip('/') if above else '_'}/{name}"
    return name


def _is_same(old: Entry, old_sources: Sequence[Source], new: Pending) -> bool:
    is_read_alike = old.id == new.entry.id and (
        not new.records or old.source == UPLOADED or old_sources[old.source].columns == new.columns
    )
    return is_read_alike and (old.size, old.modified) == (new.entry.size, new.entry.modified)
