"""Follows sources that were moved or copied, with the index or without it."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from semplex.indexer.sources.catalogue import UPLOADED, Entry, Inventory, is_within
from semplex.indexer.sources.uploads import upload_path
from semplex.indexer.storage.manifest import Manifest, Source

SAMPLE = 50  # of a source's files, that are looked for in another folder
# What such a sample must score, at 1 for a file of the same name and size, and NAMESAKE for the name alone.
NAMESAKE = 0.6
IF_MOVED_ALONG, IF_COPIED_ALONG, IF_GUESSED, IF_LEFT_BEHIND = 0.25, 0.55, 0.75, 0.9
MOST_FOLDERS = 2_000  # that are looked through for files whose subfolders were renamed


def relocate(
    index: Path, manifest: Manifest, known: Inventory, named: Sequence[str], forgotten: Sequence[str]
) -> tuple[Manifest, Inventory]:
    """With the paths that hold now. `named` are the sources that this update was given."""
    home, taken = index.resolve(), {source.path for source in manifest.sources}
    moves: dict[str, str] = {}
    for source in (source for source in manifest.sources if source.path not in forgotten):
        for candidate, least in _candidates(Path(source.path), source.home or manifest.home, home, named):
            is_meant = least == IF_COPIED_ALONG or str(candidate) in named
            if str(candidate) not in taken and _likeness(known, source.path, candidate, is_meant) >= least:
                moves[source.path] = str(candidate)
                taken.add(str(candidate))
                break

    def placed(source: Source) -> Source:
        path = moves.get(source.path, source.path)
        return replace(source, path=path, home=b"" if Path(path).exists() else source.home or manifest.home)

    def beside(path: str) -> str:
        found = (
            one for one, _ in _candidates(Path(path), manifest.home, home, ()) if one.name == Path(path).name
        )
        return (
            str(next(filter(Path.exists, found), path))
            if Path(path).is_absolute() and path not in forgotten
            else path
        )

    manifest = replace(
        manifest,
        home=os.fsencode(home),
        sources=tuple(map(placed, manifest.sources)),
        vocabularies=tuple(replace(file, path=beside(file.path)) for file in manifest.vocabularies),
        settings=replace(manifest.settings, model=beside(manifest.settings.model)),
    )
    return manifest, _with_paths(
        known, {os.fsencode(old): os.fsencode(new) for old, new in moves.items()}, home
    )


def _candidates(
    path: Path, old_home: bytes, home: Path, named: Sequence[str]
) -> Iterator[tuple[Path, float]]:
    """Where something may be now, the likeliest first, and how much it must resemble what was there."""
    if path.exists() and (target := path.resolve()) != path:  # a link has taken its place
        yield target, 0
    old, new = Path(os.fsdecode(old_home)), home
    if old_home and old != new:
        least = (IF_COPIED_ALONG if old.exists() else IF_LEFT_BEHIND) if path.exists() else IF_MOVED_ALONG
        old, new = old.parent, new.parent
        while old.name and old.name == new.name and not path.is_relative_to(old):
            old, new = old.parent, new.parent
        if path.is_relative_to(old) or not path.exists():
            yield Path(os.path.normpath(new / os.path.relpath(path, old))), least
    if not path.exists():
        yield from ((Path(other), IF_GUESSED) for other in named)
        if not old_home:  # format 1 did not record where the index was
            yield from (
                (home.parent.joinpath(*path.parts[first:]), IF_GUESSED)
                for first in range(1, len(path.parts) + 1)
            )


def _likeness(known: Inventory, source: str, candidate: Path, is_meant: bool) -> float:
    """In a place that the user named or copied to, a file also counts in another subfolder."""
    root = os.fsencode(source)
    if not (entries := known.within(root)):
        return IF_COPIED_ALONG * candidate.exists()
    sample, score = entries[:: -(-len(entries) // SAMPLE)], 0.0
    twins = [Path(os.fsdecode(os.fsencode(candidate) + entry.path.removeprefix(root))) for entry in sample]
    sought = {twin.name for twin in twins if not twin.is_file()}
    may_search = sought and is_meant and not Path(source).is_relative_to(candidate)
    elsewhere = {
        (name, (folder / name).lstat().st_size)
        for folder, _, names in islice(candidate.walk(), MOST_FOLDERS if may_search else 0)
        for name in sought.intersection(names)
        if (folder / name).is_file()
    }
    for entry, twin in zip(sample, twins, strict=True):
        if twin.is_file():
            score += 1 if twin.stat().st_size == entry.stamp.size else NAMESAKE
        else:
            score += (twin.name, entry.stamp.size) in elsewhere
    return score / len(sample)


def _with_paths(known: Inventory, moves: dict[bytes, bytes], home: Path) -> Inventory:
    def moved(path: bytes) -> bytes:
        return next(
            (new + path.removeprefix(old) for old, new in moves.items() if is_within(path, old)), path
        )

    def moved_entry(entry: Entry) -> Entry:
        """It is read again, since its links hold the old path."""
        if entry.source == UPLOADED:
            path = os.fsencode(upload_path(home, entry.path))
        else:
            path = moved(entry.path) if moves else entry.path
        return entry if path == entry.path else replace(entry, path=path, retries=entry.retries or 1)

    folders = {moved(path): folder for path, folder in known.folders.items()} if moves else known.folders
    return replace(known, entries=list(map(moved_entry, known.entries)), folders=folders)
