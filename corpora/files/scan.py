"""Finds the files of a source, without reading them."""

import os
import shlex
import stat
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable, unreadable
from semplex.corpora.files.exclusions import (
    Reason,
    is_maildir,
    why_by_content,
    why_by_name,
    why_by_neighbours,
    why_not_code,
)
from semplex.corpora.files.ignoring import IgnoreRules
from semplex.corpora.files.secrets import has_secret_name
from semplex.corpora.files.stamp import UNKNOWN, Stamp
from semplex.corpora.formats.table import LISTINGS, RECORDS_IN_FOLDERS, document_format, record_format

type Entries = dict[str, os.DirEntry[str]]


class SourceFile(Struct, frozen=True, gc=False):
    path: str  # absolute; bytes that are not UTF-8 are lone surrogates, as `os.fsdecode` leaves them
    name: str  # within the source, with forward slashes; valid Unicode, composed
    stamp: Stamp
    records: bool  # holds records with ids of their own, and is not one document, going by its name
    is_admitted: bool = False  # the user asked for this very file, so it is not left out for what it holds


class LeftOut(NamedTuple):
    name: str  # as in SourceFile; that of a folder ends in a slash
    reason: Reason


class Folder(Struct, frozen=True, array_like=True, gc=False):
    """What tells a folder from another at the same path."""

    device: int
    inode: int
    is_mount: bool


class Gap(Struct, frozen=True, array_like=True):
    """A part of a source that was not looked into."""

    path: bytes
    name: str
    reason: str
    is_unavailable: bool = True  # otherwise it was left out on purpose


@dataclass
class Listing:
    files: list[SourceFile] = field(default_factory=list)  # by name
    folders: dict[bytes, Folder] = field(default_factory=dict)  # all that were listed
    bare: set[bytes] = field(default_factory=set)  # those of them with nothing visible inside
    gaps: list[Gap] = field(default_factory=list)
    left_out: dict[bytes, LeftOut] = field(default_factory=dict)  # by path


def scan(source: Path, exclude: Path, admits_all: bool = False) -> Listing:
    """The files of a folder, or the one file named. The folder `exclude` is passed over, and not counted.

    With `admits_all`, every visible file counts as asked for.
    """
    try:
        status = source.stat()
    except FileNotFoundError:
        raise SemplexError(f"{printable(source)} does not exist. Check the path.") from None
    except OSError as error:
        raise unreadable(source, error) from None
    if stat.S_ISDIR(status.st_mode):
        return _Walk(source.resolve(), exclude.resolve(), admits_all).run()
    if not stat.S_ISREG(status.st_mode):
        raise SemplexError(f"{printable(source)} is a pipe or a device. Save its content to a file.")
    records = record_format(source.name) is not None
    path = str(source.parent.resolve() / source.name)
    return Listing([SourceFile(path, _plain(source.name), Stamp.of(status), records, is_admitted=True)])


class _Place(NamedTuple):
    """A folder that is yet to be listed, and what holds inside it."""

    path: str
    prefix: str
    rules: IgnoreRules
    device_above: int
    against_code: Reason | None = None


class _Walk:
    """Lists each real folder once. Links come last, so they add only what has no visible path of its own."""

    def __init__(self, root: Path, exclude: Path, admits_all: bool) -> None:
        self._root, self._exclude, self._admits_all, self._listing = root, exclude, admits_all, Listing()
        self._folders = [_Place(str(root), "", IgnoreRules(), root.parent.stat().st_dev)]
        self._links: list[tuple[Path, str, IgnoreRules]] = []
        self._ignored: set[Path] = set()
        self._outputs = _own_outputs()

    def run(self) -> Listing:
        while self._folders or self._links:
            if self._folders:
                self._enter(self._folders.pop())
            else:
                self._follow(*self._links.pop(0))
        self._listing.files.sort(key=attrgetter("name"))
        self._listing.gaps.sort(key=attrgetter("name"))
        return self._listing

    def _enter(self, place: _Place) -> None:
        folder, prefix, rules = place[:3]
        if (key := os.fsencode(folder)) in self._listing.folders or folder == str(self._exclude):
            return
        try:
            status, entries = _list(folder)
            rules = rules.entering(folder, prefix, entries)
        except SemplexError as error:  # without its ignore file, a folder would give too much away
            if not prefix:
                raise
            if not _has_gone(folder):
                self._listing.gaps.append(Gap(key, _plain(prefix), str(error)))
            return
        reason = why_by_content(Path(folder).name, entries.keys())
        if reason and prefix and not place.rules.admits(prefix):
            self._leave_out(folder, prefix, reason)
            return
        self._listing.folders[key] = Folder(status.st_dev, status.st_ino, status.st_dev != place.device_above)
        if all(name[0] == "." for name in entries):
            self._listing.bare.add(key)
        self._sort_out(entries, place._replace(rules=rules, device_above=status.st_dev))

    def _sort_out(self, entries: Entries, place: _Place) -> None:
        rules, beside, exclude = place.rules, why_by_neighbours(entries.keys()), str(self._exclude)
        for entry in entries.values():
            if entry.path == exclude:
                continue
            is_folder = _is_folder(entry)
            name = place.prefix + entry.name + "/" * is_folder
            is_admitted = rules.admits(name) or (self._admits_all and entry.name[0] != ".")
            reason = None if is_admitted else beside.get(entry.name) or _why_not(entry, entries, place)
            if reason := reason or (Reason.IGNORED if rules.ignores(name) else None):
                self._leave_out(entry.path, name, reason)
            elif entry.is_symlink() and not self._is_link_to_file(entry, name, rules):
                continue
            elif is_folder:
                against = (
                    None if is_admitted else place.against_code or why_not_code(entry.name, entries.keys())
                )
                self._folders.append(_Place(entry.path, name, rules, place.device_above, against))
            else:
                self._add(entry, name, is_admitted)

    def _leave_out(self, path: str, name: str, reason: Reason) -> None:
        self._listing.left_out[os.fsencode(path)] = LeftOut(_plain(name), reason)
        if name.endswith("/") and reason != Reason.HIDDEN:  # a visible link may lead to a hidden folder
            self._ignored.add(Path(path))

    def _add(self, entry: os.DirEntry[str], name: str, is_admitted: bool) -> None:
        try:
            status = entry.stat()
        except OSError:
            stamp = None if _has_gone(entry.path) else UNKNOWN  # reading it reports why
        else:
            is_output = (status.st_dev, status.st_ino) in self._outputs
            stamp = Stamp.of(status) if stat.S_ISREG(status.st_mode) and not is_output else None
            if not stamp:
                self._leave_out(entry.path, name, Reason.GENERATED if is_output else Reason.SPECIAL)
        if stamp:
            records = record_format(entry.name) in RECORDS_IN_FOLDERS
            self._listing.files.append(SourceFile(entry.path, _plain(name), stamp, records, is_admitted))

    def _is_link_to_file(self, link: os.DirEntry[str], name: str, rules: IgnoreRules) -> bool:
        """Whether it leads to a file inside the source. Other links are put off, or listed."""
        target = Path(os.path.realpath(link.path))
        if target.is_relative_to(self._exclude):
            return False
        if not target.exists():
            self._leave_out(link.path, name, Reason.SPECIAL)
        elif not target.is_relative_to(self._root):
            command = f"semplex index {shlex.quote(printable(link.path))}"
            reason = f"It is a link that leaves its source. To index what it leads to, run `{command}`."
            gap = Gap(os.fsencode(link.path), _plain(name.removesuffix("/")), reason, is_unavailable=False)
            self._listing.gaps.append(gap)
        elif target.is_dir():
            self._links.append((target, name, rules))
        elif has_secret_name(target.name) and not rules.admits(name):
            self._leave_out(link.path, name, Reason.SECRET)
        else:
            return True
        return False

    def _follow(self, target: Path, prefix: str, rules: IgnoreRules) -> None:
        is_ignored = not self._ignored.isdisjoint((target, *target.parents))
        if not is_ignored and not rules.ignores(f"{target.relative_to(self._root).as_posix()}/"):
            self._folders.append(_Place(str(target), prefix, rules, target.parent.stat().st_dev))


def _list(folder: str) -> tuple[os.stat_result, Entries]:
    try:
        with os.scandir(folder) as entries:
            listed = {entry.name: entry for entry in entries}
        return os.stat(f"{folder}{os.sep}."), dict(sorted(listed.items()))  # noqa: PTH116 (the dot needs entry)
    except OSError as error:
        raise unreadable(folder, error) from None


def _has_gone(path: str) -> bool:
    try:
        Path(path).lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False


def _why_not(entry: os.DirEntry[str], entries: Entries, place: _Place) -> Reason | None:
    is_folder = _is_folder(entry)
    reason = why_by_name(entry.name, is_folder)
    if reason == Reason.HIDDEN and is_maildir(entries.keys()) and os.path.isdir(f"{entry.path}/cur"):  # noqa: PTH112
        return None  # Maildir++ starts the names of its subfolders with a dot
    is_code = place.against_code and not is_folder and document_format(entry.name) in LISTINGS
    return reason or (place.against_code if is_code else None)


def _own_outputs() -> set[tuple[int, int]]:
    """The files that this process prints to. A watcher that indexed its own log would never come to rest."""
    outputs = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            if (status := os.fstat(descriptor)).st_ino:
                outputs.add((status.st_dev, status.st_ino))
    return outputs


def _plain(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", printable(name))
