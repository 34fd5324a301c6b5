"""Which files have scans, and the text of each scan that has been recognised."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct, msgpack
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.corpora.document import Document
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.secrets import without_pictured_keys
from semplex.corpora.formats.scans.scanned import Scan, Scanned
from semplex.indexer.sources.catalogue import Inventory
from semplex.indexer.storage.manifest import Manifest, StoredFile
from semplex.indexer.storage.store import Writer, load

OCR_IS_OFF = "The PDF has no text, so it is probably a scan, and OCR is off. Run `semplex index --ocr`."
NO_TEXT = "The PDF has no text, and OCR finds none in it. If it shows some, scan it again at 300 dpi."
MOST_TRANSCRIPT_FILES = 16  # one is added at each checkpoint


@dataclass(frozen=True)
class Transcripts:
    keys: Array  # those of `Scan`
    texts: Ragged  # UTF-8, a paragraph a line; empty for a photograph


@dataclass(frozen=True)
class Scans:
    packed: Array  # a _Register, as MessagePack


class _File(Struct, frozen=True, array_like=True):
    scans: tuple[Scan, ...]
    is_picture: bool
    is_done: bool  # otherwise its document may lack the text of some


class _Register(Struct):
    files: dict[int, _File] = {}  # by origin
    faults: dict[int, Fault] = {}  # by key: scans that could not be recognised


def retries_left(fault: Fault, earlier: int) -> int:
    """`earlier` is what was left before this try, if the same bytes have failed before."""
    return min(earlier, fault.retries + 1) - 1 if min(earlier, fault.retries) > 0 else fault.retries


class Ledger:
    """One update's copy. It reads nothing until it is asked, and writes nothing until `save`."""

    def __init__(self, writer: Writer, manifest: Manifest) -> None:
        self._writer, self._manifest = writer, manifest
        self._fresh: dict[int, str] = {}
        self._has_changed = False

    @cached_property
    def _register(self) -> _Register:
        if not self._manifest.scans:
            return _Register()
        return msgpack.decode(
            load(self._writer.folder, self._manifest.scans, Scans).packed.data, type=_Register
        )

    @cached_property
    def _stored(self) -> dict[int, tuple[Transcripts, int]]:
        parts = [load(self._writer.folder, file, Transcripts) for file in self._manifest.transcripts]
        return {key: (part, row) for part in parts for row, key in enumerate(part.keys.tolist())}

    def with_rereads(self, known: Inventory) -> Inventory:
        """For when OCR is switched on or off: the files that it concerns count as changed."""
        files = self._register.files
        entries = [
            replace(one, retries=one.retries or 1) if one.origin in files else one for one in known.entries
        ]
        return replace(known, entries=entries)

    def forget_faults(self) -> None:
        self._has_changed |= bool(self._register.faults)
        self._register.faults.clear()

    def keep_only(self, origins: Collection[int]) -> None:
        for origin in self._register.files.keys() - origins:
            self._set(origin, None)

    def enter(self, origin: int, reading: Document | Scanned) -> tuple[Document | None, str]:
        """A file's document with all that is recognised so far, if it has text; and any fault to list."""
        if isinstance(reading, Document):
            self._set(origin, None)
            return reading, ""
        scans = reading.scans if self._manifest.settings.ocr else ()
        is_done = not any(self._is_open(scan.key) for scan in scans)
        is_icon = reading.is_picture and not reading.scans
        self._set(origin, None if is_icon else _File(reading.scans, reading.is_picture, is_done))
        document = reading.with_transcripts({scan.key: self._text(scan.key) for scan in scans})
        fault = self._describe_faults(scans)
        if not (fault or document.passages or reading.is_picture) and is_done:
            fault = OCR_IS_OFF if reading.scans and not scans else NO_TEXT
        return document if document.passages else None, fault

    def close(self, origin: int) -> None:
        """Nothing more is to be recognised in this file, until it has been read again."""
        if file := self._register.files.get(origin):
            self._set(origin, replace(file, is_done=True))

    def waiting(self) -> dict[int, list[Scan]]:
        """By origin, the files that are not done, with the scans that are still to be recognised."""
        return {
            origin: [scan for scan in file.scans if self._is_open(scan.key)]
            for origin, file in self._register.files.items()
            if not file.is_done
        }

    def is_photograph(self, origin: int) -> bool:
        """Whether it is a picture in which OCR has found neither text nor a fault."""
        file = self._register.files[origin]
        keys = [scan.key for scan in file.scans]
        return file.is_picture and not any(key in self._register.faults or self._text(key) for key in keys)

    def record(self, key: int, outcome: str | Fault) -> None:
        self._has_changed, earlier = True, self._register.faults.pop(key, None)
        if isinstance(outcome, str):
            self._fresh[key] = without_pictured_keys(outcome)
        else:
            self._register.faults[key] = replace(
                outcome, retries=retries_left(outcome, earlier.retries if earlier else 0)
            )

    def save(self, manifest: Manifest) -> Manifest:
        """With this ledger, less the text that no file shows any more."""
        files = self._register.files
        if not (self._has_changed or (self._manifest.transcripts and not files)):
            return manifest
        keys = {scan.key for file in files.values() for scan in file.scans}
        self._register.faults = {key: fault for key, fault in self._register.faults.items() if key in keys}
        packed = np.frombuffer(msgpack.encode(self._register), np.uint8)
        self._manifest = replace(
            manifest,
            scans=self._writer.write(Scans(packed)) if files else None,
            transcripts=self._write_transcripts(keys),
            waiting_scans=sum(not file.is_done for file in files.values()),
        )
        del self._stored
        self._fresh, self._has_changed = {}, False
        return self._manifest

    def _write_transcripts(self, wanted: set[int]) -> tuple[StoredFile, ...]:
        kept, keys = self._manifest.transcripts, self._fresh.keys() & wanted
        if self._stored.keys() - wanted or len(kept) >= MOST_TRANSCRIPT_FILES:
            kept, keys = (), keys | (self._stored.keys() & wanted)
        if not keys:
            return kept
        texts = Ragged.of_bytes([self._text(key).encode() for key in sorted(keys)])
        return (*kept, self._writer.write(Transcripts(np.array(sorted(keys), np.uint64), texts)))

    def _set(self, origin: int, file: _File | None) -> None:
        self._has_changed |= self._register.files.pop(origin, None) != file
        if file:
            self._register.files[origin] = file

    def _text(self, key: int) -> str:
        if key in self._stored:
            part, row = self._stored[key]
            return part.texts[row].tobytes().decode()
        return self._fresh.get(key, "")

    def _is_open(self, key: int) -> bool:
        fault = self._register.faults.get(key)
        return bool(fault.retries) if fault else key not in self._stored and key not in self._fresh

    def _describe_faults(self, scans: tuple[Scan, ...]) -> str:
        failed = [scan for scan in scans if scan.key in self._register.faults]
        if not failed:
            return ""
        where = f" on page {failed[0].page}" * bool(failed[0].page)
        where += f" and {len(failed) - 1:,} more" * (len(failed) > 1)
        return f"OCR failed{where}. {self._register.faults[failed[0].key].reason}"
