"""Compares the sources with the catalogue."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.files.decoding import printable
from semplex.corpora.files.scan import Gap, LeftOut, Listing, SourceFile
from semplex.corpora.reading import named_record_format
from semplex.corpora.records.columns import GUESSED, Columns
from semplex.indexer.sources.admission import examine
from semplex.indexer.sources.availability import survey
from semplex.indexer.sources.catalogue import UPLOADED, Entry, Inventory, is_within
from semplex.indexer.sources.omissions import Omissions, Verdict, count_left_out
from semplex.indexer.sources.tracing import trace_files, trace_gap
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
    named = {os.fsencode(source.path) for source in sources}
    read = {one.path: (one.stamp, one.is_admitted) for one in known.entries if not one.retries}
    changed = {
        path: file
        for path, (place, file) in found.items()
        if place in reread or read.get(path) != (file.stamp, file.is_admitted)
    }
    verdicts, records = examine(changed, known, is_anew=UPLOADED in reread)
    omissions = Omissions(
        count_left_out(_left_out(listings, found, verdicts)), verdicts, known.omissions.recounted
    )
    found = {path: one for path, one in found.items() if path not in verdicts}
    gaps = [(place, gap) for place, listing in listings.items() for gap in listing.gaps]
    lost = [(place, gap.path) for place, gap in gaps if gap.is_unavailable]
    kept = [
        replace(entry, source=place, retries=entry.retries or int(place in reread))
        for entry in known.entries
        if entry.path not in found and entry.path not in verdicts
        for place in [place for place, path in lost if _is_in_gap(entry, place, path)][:1]
    ]
    folders = {path: folder for listing in listings.values() for path, folder in listing.folders.items()}
    kept += [replace(one, source=place) for place, gap in lost for one in trace_gap(gap, known, folders)]
    pending = []
    for file, entry, earlier in _entries(found, known, kept):
        if earlier and earlier.id == entry.id and entry.path not in changed:
            kept.append(earlier if earlier.source == entry.source else replace(earlier, source=entry.source))
        else:
            columns = GUESSED if entry.source == UPLOADED else sources[entry.source].columns
            if entry.path not in changed:  # only its id is new
                records |= examine({entry.path: file}, known, is_anew=True)[1]
            holds_records = file.records or entry.path in records
            if entry.path in named and not holds_records:
                holds_records = named_record_format(Path(file.path)) is not None
            pending.append(Pending(entry, earlier, holds_records, columns))
    folders |= {path: one for path, one in known.folders.items() for _, gap in lost if is_within(path, gap)}
    listed = [gap for _, gap in gaps if not _is_followed(gap, sources)]
    return Changes(Inventory(kept, folders, listed, omissions=omissions), pending)


def _is_in_gap(entry: Entry, place: int, gap: bytes) -> bool:
    return (entry.source == UPLOADED) == (place == UPLOADED) and is_within(entry.path, gap)


def _owned_files(listings: dict[int, Listing]) -> dict[bytes, tuple[int, SourceFile]]:
    """A file that two sources share belongs to the earlier, unless the other is that very file."""
    found: dict[bytes, tuple[int, SourceFile]] = {}
    for place, listing in listings.items():
        for file in listing.files:
            if (path := os.fsencode(file.path)) not in found or (file.records and not listing.folders):
                found[path] = place, file
            elif file.is_admitted:
                owner, shared = found[path]
                found[path] = owner if listing.folders else place, replace(shared, is_admitted=True)
    return found


def _left_out(
    listings: dict[int, Listing], found: dict[bytes, tuple[int, SourceFile]], verdicts: dict[bytes, Verdict]
) -> Iterator[LeftOut]:
    """Each once, and nothing that another source takes in."""
    sources = [listing for place, listing in listings.items() if place != UPLOADED]
    for path, one in {path: one for listing in sources for path, one in listing.left_out.items()}.items():
        if path not in found and not any(path in listing.folders for listing in sources):
            yield one
    for path, verdict in verdicts.items():
        yield LeftOut(found[path][1].name, verdict.reason)


def _entries(
    found: dict[bytes, tuple[int, SourceFile]], known: Inventory, kept: list[Entry]
) -> Iterator[tuple[SourceFile, Entry, Entry | None]]:
    """Each file with its new and its earlier entry. It keeps its id, so grades never pass to another."""
    by_path = {entry.path: entry for entry in known.entries}
    origins = count(max((entry.origin for entry in known.entries), default=-1) + 1)
    ids = {
        path: by_path[path].id
        for path, (_, file) in found.items()
        if path in by_path and f"/{by_path[path].id}".endswith(f"/{file.name}")
    }
    taken, staying = {*ids.values(), *(entry.id for entry in kept)}, {entry.origin for entry in kept}
    by_path |= trace_files(
        {path: file for path, (_, file) in found.items() if path not in by_path},
        (entry for entry in known.entries if entry.path not in found and entry.origin not in staying),
    )
    for path, (place, file) in found.items():
        earlier, id = by_path.get(path), ids.get(path) or _distinct_id(file, taken)
        taken.add(id)
        origin = earlier.origin if earlier else next(origins)
        yield file, Entry(origin, place, path, id, file.stamp, is_admitted=file.is_admitted), earlier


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
