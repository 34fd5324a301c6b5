"""Finds the entries of renamed files before they are read, so that a rename cannot cost what they had."""

from collections.abc import Iterable, Iterator, Mapping
from os.path import basename, dirname

from msgspec.structs import replace

from semplex.corpora.files.scan import Folder, SourceFile
from semplex.indexer.sources.catalogue import Entry, Inventory


def trace_files(files: Mapping[bytes, SourceFile], absent: Iterable[Entry]) -> dict[bytes, Entry]:
    """By the path of a new file, the absent entry with its name, size and time, if just one has them."""
    waiting: dict[tuple[bytes, int, int], list[Entry]] = {}
    for entry in absent:
        key = basename(entry.path), entry.stamp.size, entry.stamp.written  # noqa: PTH119 (Path takes no bytes)
        waiting.setdefault(key, []).append(entry)
    return {
        path: twins[0]
        for path, file in (files.items() if waiting else ())
        if len(twins := waiting.pop((basename(path), file.stamp.size, file.stamp.written), [])) == 1  # noqa: PTH119
    }


def trace_gap(gap: bytes, known: Inventory, folders: Mapping[bytes, Folder]) -> Iterator[Entry]:
    """The entries in an unreadable folder whose parent was renamed, with their new paths."""
    parent = dirname(gap)  # noqa: PTH120
    for path, folder in known.folders.items():
        if path not in folders and folder == folders.get(parent):
            for entry in known.within(old := path + gap.removeprefix(parent)):
                yield replace(entry, path=gap + entry.path.removeprefix(old), retries=entry.retries or 1)
