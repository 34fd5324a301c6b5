"""Applies what a caller adds and forgets to the sources that an index remembers."""

import os
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import NotFoundError, SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.records.columns import Columns
from semplex.indexer.sources.catalogue import Inventory, is_within
from semplex.indexer.storage.manifest import Manifest, Source


@dataclass(frozen=True)
class Selection:
    manifest: Manifest
    known: Inventory  # without what was forgotten
    new: list[int]  # the places of the sources named, if each is new or has new columns
    reread: list[int]  # the places of those whose files may have been read in another way before


def select_sources(
    manifest: Manifest, known: Inventory, added: list[str], columns: Columns | None, forgotten: list[str]
) -> Selection:
    """`forgotten` may also name vocabularies, and folders that are unavailable."""
    before = {source.path: source for source in manifest.sources}
    vocabularies = [file.path for file in manifest.vocabularies]
    gaps = [os.fsdecode(gap.path) for gap in known.gaps if gap.is_unavailable]
    for path in forgotten:
        if path in gaps:
            entries = [entry for entry in known.entries if not is_within(entry.path, os.fsencode(path))]
            known = replace(known, entries=entries)
        elif path not in before and path not in vocabularies:
            listed = ", ".join([*before, *vocabularies]) or "none"
            raise NotFoundError(
                f"{printable(path)} is not a source of this index. Its sources are: {listed}."
            )
    sources = {path: source for path, source in before.items() if path not in forgotten}
    for path in added:
        source = sources.get(path) or Source(check_source(path))
        sources[path] = replace(source, columns=columns or source.columns)
    changed = [place for place, source in enumerate(sources.values()) if before.get(source.path) != source]
    inner = [
        path for path in before.keys() - sources.keys() if Path(path).is_file()
    ]  # a folder may have it too
    marked = (
        [replace(one, retries=1) if os.fsdecode(one.path) in inner else one for one in known.entries]
        if inner
        else known.entries
    )
    new = changed if len(changed) == len(set(added)) else []
    return Selection(
        replace(manifest, sources=tuple(sources.values())), replace(known, entries=marked), new, changed
    )


def check_source(path: str) -> str:
    if not os.path.lexists(path):
        raise SemplexError(f"{printable(path)} does not exist. Check the path.")
    if printable(path) != path:
        raise SemplexError(f"The path {printable(path)} is not valid UTF-8. Rename it.")
    return path


def refuse_unreadable(manifest: Manifest, new: list[int], inventory: Inventory) -> None:
    """If nothing that was named can be read at all, that is a wrong argument, and nothing is remembered."""
    reasons = [_why_unreadable(place, manifest.sources[place].path, inventory) for place in new]
    if reasons and all(reasons):
        raise SemplexError("\n".join(reasons))


def _why_unreadable(place: int, path: str, inventory: Inventory) -> str:
    for gap in inventory.gaps:
        if gap.path == os.fsencode(path):
            return gap.reason if path in gap.reason else f"{path}: {gap.reason}"
    entries = [entry for entry in inventory.entries if entry.source == place]
    if len(entries) == 1 and (entry := entries[0]).skipped and entry.skipped[0].id == entry.id:
        is_whole = entry.path == os.fsencode(path) or entry.id.removesuffix(".gz") == "corpus.jsonl"
        reason = entry.skipped[0].reason
        return (reason if entry.id in reason else f"{entry.id}: {reason}") * is_whole
    return ""
