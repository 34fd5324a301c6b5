"""Finds the files of a source, without reading them."""

import os
import shlex
import stat
import unicodedata
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable, unreadable
from semplex.corpora.files.ignoring import IgnoreRules
from semplex.corpora.files.stamp import UNKNOWN, Stamp
from semplex.corpora.formats.table import RECORDS_IN_FOLDERS, document_format, record_format
from semplex.corpora.reading import named_record_format, unknown_format

BEIR_CORPUS = ("corpus.jsonl", "corpus.jsonl.gz")
BEIR_QUERIES = ("queries.jsonl", "queries.jsonl.gz")
BEIR_JUDGMENTS = "qrels"
SPHINX_TWINS = ("_sources", "_static")  # beside HTML pages: copies of their text, and their assets

type Entries = dict[str, os.DirEntry[str]]


class SourceFile(Struct, frozen=True, gc=False):
    path: str  # absolute; bytes that are not UTF-8 are lone surrogates, as `os.fsdecode` leaves them
    name: str  # within the source, with forward slashes; valid Unicode, composed
    stamp: Stamp
    records: bool  # holds records with ids of their own, rather than being one document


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


def scan(source: Path, exclude: Path) -> Listing:
    """The files of a folder, or the one file named. The folder `exclude` is left out."""
    try:
        status = source.stat()
    except FileNotFoundError:
        raise SemplexError(f"{printable(source)} does not exist. Check the path.") from None
    except OSError as error:
        raise unreadable(source, error) from None
    if stat.S_ISDIR(status.st_mode):
        return _Walk(source.resolve(), exclude.resolve()).run()
    if not stat.S_ISREG(status.st_mode):
        raise SemplexError(f"{printable(source)} is a pipe or a device. Save its content to a file.")
    records = named_record_format(source) is not None
    if not records and not document_format(source.name):
        raise unknown_format(source)
    path = str(source.parent.resolve() / source.name)
    return Listing([SourceFile(path, _plain(source.name), Stamp.of(status), records)])


class _Walk:
    """Lists each real folder once. Links come last, so they add only what has no visible path of its own."""

    def __init__(self, root: Path, exclude: Path) -> None:
        self._root, self._exclude, self._listing = root, exclude, Listing()
        self._folders = [(str(root), "", IgnoreRules(), root.parent.stat().st_dev)]
        self._links: list[tuple[Path, str, IgnoreRules]] = []
        self._ignored: set[Path] = set()

    def run(self) -> Listing:
        while self._folders or self._links:
            if self._folders:
                self._enter(*self._folders.pop())
            else:
                self._follow(*self._links.pop(0))
        self._listing.files.sort(key=attrgetter("name"))
        self._listing.gaps.sort(key=attrgetter("name"))
        return self._listing

    def _enter(self, folder: str, prefix: str, rules: IgnoreRules, device_above: int) -> None:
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
        self._listing.folders[key] = Folder(status.st_dev, status.st_ino, status.st_dev != device_above)
        if not (wanted := _wanted(entries)):
            self._listing.bare.add(key)
        for entry in wanted:
            name = prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                if not entry.is_symlink() or self._is_link_to_file(entry, name, rules):
                    self._add(entry, name, rules)
            elif rules.ignores(name + "/"):
                self._ignored.add(Path(entry.path))
            else:
                self._folders.append((entry.path, name + "/", rules, status.st_dev))

    def _add(self, entry: os.DirEntry[str], name: str, rules: IgnoreRules) -> None:
        if not _is_readable(entry.name) or rules.ignores(name):
            return
        try:
            status = entry.stat()
            stamp = Stamp.of(status) if stat.S_ISREG(status.st_mode) else None
        except OSError:
            stamp = None if _has_gone(entry.path) else UNKNOWN  # reading it reports why
        if stamp:
            self._listing.files.append(
                SourceFile(entry.path, _plain(name), stamp, record_format(entry.name) in RECORDS_IN_FOLDERS)
            )

    def _is_link_to_file(self, link: os.DirEntry[str], name: str, rules: IgnoreRules) -> bool:
        """Whether it leads to a file inside the source. Other links are put off, or listed."""
        target = Path(os.path.realpath(link.path))
        is_folder = target.is_dir()
        if (
            not target.exists()
            or target.is_relative_to(self._exclude)
            or rules.ignores(name + "/" * is_folder)
        ):
            return False
        if not target.is_relative_to(self._root):
            if is_folder or _is_readable(link.name):
                command = f"semplex index {shlex.quote(printable(link.path))}"
                reason = f"It is a link that leaves its source. To index what it leads to, run `{command}`."
                self._listing.gaps.append(
                    Gap(os.fsencode(link.path), _plain(name), reason, is_unavailable=False)
                )
            return False
        if is_folder:
            self._links.append((target, name + "/", rules))
        return not is_folder

    def _follow(self, target: Path, prefix: str, rules: IgnoreRules) -> None:
        is_ignored = not self._ignored.isdisjoint((target, *target.parents))
        if not is_ignored and not rules.ignores(f"{target.relative_to(self._root).as_posix()}/"):
            self._folders.append((str(target), prefix, rules, target.parent.stat().st_dev))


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


def _wanted(entries: Entries) -> list[os.DirEntry[str]]:
    """The entries of a folder that are not hidden, generated twins or a benchmark's queries."""
    corpus = next((entries[name] for name in BEIR_CORPUS if name in entries), None)
    if corpus and not entries.keys().isdisjoint((*BEIR_QUERIES, BEIR_JUDGMENTS)):
        return [corpus]
    twins = SPHINX_TWINS if any(name.endswith(".html") for name in entries) else ()
    return [entry for name, entry in entries.items() if name[0] != "." and name not in twins]


def _is_readable(name: str) -> bool:
    return bool(document_format(name)) or record_format(name) in RECORDS_IN_FOLDERS


def _plain(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", printable(name))
