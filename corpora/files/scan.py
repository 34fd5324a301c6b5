"""Finds the files of a source, without reading them."""

import os
import stat
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable, unreadable
from semplex.corpora.files.ignoring import IgnoreRules
from semplex.corpora.formats.table import RECORDS_IN_FOLDERS, document_format, record_format
from semplex.corpora.reading import named_record_format, unknown_format

BEIR_CORPUS = ("corpus.jsonl", "corpus.jsonl.gz")
BEIR_MARKS = ("qrels", "queries.jsonl", "queries.jsonl.gz")
SPHINX_TWINS = ("_sources", "_static")  # beside HTML pages: copies of their text, and their assets

type Listing = dict[str, os.DirEntry[str]]


class SourceFile(Struct, frozen=True):
    """A file to index, with what is needed to tell whether it has changed."""

    path: str  # absolute; bytes that are not UTF-8 are lone surrogates, as `os.fsdecode` leaves them
    name: str  # within the source, with forward slashes; always valid Unicode
    size: int
    modified: int  # nanoseconds; a copy that keeps its old time, or new permissions, move it too
    records: bool  # holds records with ids of their own, rather than being one document


def scan(source: Path, exclude: Path) -> list[SourceFile]:
    """The files of a folder, or the one file named, sorted by name. The folder `exclude` is left out.

    A subfolder that cannot be listed is given as if it were a document, so that reading it reports why.
    """
    try:
        status = source.stat()
        if stat.S_ISDIR(status.st_mode):
            return sorted(_walk(source.resolve(), exclude.resolve()), key=attrgetter("name"))
    except FileNotFoundError:
        raise SemplexError(f"{printable(source)} does not exist. Check the path.") from None
    except OSError as error:
        raise unreadable(source, error) from None
    if not stat.S_ISREG(status.st_mode):
        raise SemplexError(f"{printable(source)} is a pipe or a device. Save its content to a file.")
    records = named_record_format(source) is not None
    if not records and not document_format(source.name):
        raise unknown_format(source)
    return [_source_file(str(source.parent.resolve() / source.name), source.name, status, records)]


def _walk(root: Path, exclude: Path) -> Iterator[SourceFile]:
    """Links to folders are not followed: they leave the source, loop, or repeat a part of it."""
    excluded = str(exclude)
    pending = [(str(root), "", IgnoreRules())]
    while pending:
        folder, prefix, rules = pending.pop()
        try:
            with os.scandir(folder) as entries:
                listing = {entry.name: entry for entry in entries}
        except OSError as error:
            if not prefix:
                raise
            if not isinstance(error, FileNotFoundError):
                yield SourceFile(folder, printable(prefix), 0, 0, records=False)
            continue
        rules = rules.entering(folder, prefix, listing)
        for entry in _wanted(listing):
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.path != excluded and not rules.ignores(name + "/"):
                    pending.append((entry.path, name + "/", rules))
            elif entry.is_symlink() and not _stays_inside(entry.path, root, exclude):
                continue
            elif (file := _file(entry, name)) and not rules.ignores(name):
                yield file


def _wanted(listing: Listing) -> list[os.DirEntry[str]]:
    """The entries of a folder that are not hidden, generated twins or a benchmark's queries."""
    if any(mark in listing for mark in BEIR_MARKS):
        for name in BEIR_CORPUS:
            if name in listing:
                return [listing[name]]
    twins = SPHINX_TWINS if any(name.endswith(".html") for name in listing) else ()
    return [entry for name, entry in listing.items() if name[0] != "." and name not in twins]


def _file(entry: os.DirEntry[str], name: str) -> SourceFile | None:
    """The entry, if it is a regular file of a known format."""
    records = not document_format(entry.name)
    if records and record_format(entry.name) not in RECORDS_IN_FOLDERS:
        return None
    try:
        status = entry.stat()
    except PermissionError:
        return SourceFile(entry.path, printable(name), 0, 0, records)  # reading it reports why
    except OSError:  # deleted meanwhile, or a link that dangles or loops
        return None
    return _source_file(entry.path, name, status, records) if stat.S_ISREG(status.st_mode) else None


def _source_file(path: str, name: str, status: os.stat_result, records: bool) -> SourceFile:
    name = name if name.isascii() else printable(name)
    return SourceFile(path, name, status.st_size, max(status.st_mtime_ns, status.st_ctime_ns), records)


def _stays_inside(link: str, root: Path, exclude: Path) -> bool:
    target = Path(os.path.realpath(link))  # `Path.resolve` raises on a loop
    return target.is_relative_to(root) and not target.is_relative_to(exclude)
