"""Tells what was deleted from what is only out of reach, as on a disk that is unplugged."""

import os
import shlex
from collections.abc import Iterable
from os.path import dirname
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.files.scan import Folder, Gap, Listing, SourceFile, scan
from semplex.corpora.formats.table import document_format
from semplex.corpora.reading import file_format, named_record_format, unknown_format
from semplex.indexer.sources.catalogue import Inventory, is_within

EMPTY_MOUNT = "Another, empty folder has taken its place, as when a disk is not mounted."
UNMOUNTED = "The disk that was mounted here is gone."


def survey(source: Path, index: Path, known: Inventory) -> Listing:
    """Scan a source. Whatever is unavailable, up to all of it, is a gap and no error."""
    root = os.fsencode(source)
    try:
        listing = scan(source, index)
        if not listing.folders:
            _check_named_file(source, listing.files, known)
    except SemplexError as error:
        return Listing(gaps=[Gap(root, "", str(error) if os.path.lexists(source) else "It is missing.")])
    present = {os.fsencode(file.path) for file in listing.files}
    if absent := [one.path for one in known.within(root) if one.path not in present]:
        occupied = _folders_above((one.path for one in known.entries if one.path in present), root)
        for folder in sorted(_folders_above(absent, root) - occupied):
            is_covered = any(is_within(folder, gap.path) for gap in listing.gaps)
            if not is_covered and (reason := _why_detached(folder, folder == root, listing, known.folders)):
                name = printable(Path(os.fsdecode(folder)).relative_to(source).as_posix())
                listing.gaps.append(Gap(folder, "" if folder == root else f"{name}/", reason))
    return listing


def _check_named_file(source: Path, files: list[SourceFile], known: Inventory) -> None:
    for file in files:
        is_known = any(
            one.stamp == file.stamp and one.path == os.fsencode(file.path) for one in known.entries
        )
        has_had_records = known.count_documents(os.fsencode(source)) and (
            file.records or not document_format(source.name)
        )
        if has_had_records and not file.stamp.size:
            raise SemplexError("It is empty, as after an export that failed.")
        if not (is_known or file.records or file_format(source) or named_record_format(source)):
            raise unknown_format(source)


def describe_gap(gap: Gap) -> str:
    path = printable(os.fsdecode(gap.path))
    return (
        f"{path} is unavailable. {gap.reason} Its documents stay searchable until it is back, "
        f"or until `semplex index --forget {shlex.quote(path)}`."
    )


def _why_detached(path: bytes, is_root: bool, listing: Listing, folders: dict[bytes, Folder]) -> str:
    """For a folder that has none of its files any more. Nothing, if they were really deleted."""
    was, now = folders.get(path), listing.folders.get(path)
    if was and was.is_mount and (not now.is_mount if now else not os.path.lexists(path)):
        return UNMOUNTED
    if path not in listing.bare or was in listing.folders.values():  # it is still here, perhaps renamed
        return ""
    above = dirname(path)  # noqa: PTH120 (Path takes no bytes)
    is_tree_copied = (
        was and not (is_root or was.is_mount) and folders.get(above) != listing.folders.get(above)
    )
    return "" if is_tree_copied else EMPTY_MOUNT


def _folders_above(paths: Iterable[bytes], root: bytes) -> set[bytes]:
    folders: set[bytes] = set()
    for path in paths:
        while len(path) > len(root) and (path := dirname(path)) not in folders:  # noqa: PTH120
            folders.add(path)
    return folders
