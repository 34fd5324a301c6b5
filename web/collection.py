"""All that the page and the API can do to a collection. It knows nothing of requests, or of who asks."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from semplex.core.errors import NotFoundError, SemplexError, TakenError
from semplex.core.strings import ABSENT
from semplex.corpora.files.decoding import printable
from semplex.corpora.files.scan import SourceFile
from semplex.indexer.judgments import Judgments
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import UPLOADED, Entry
from semplex.indexer.sources.uploads import File, Stored, Uploads, list_uploads, upload_name
from semplex.indexer.stages import STAGES
from semplex.indexer.updater import State, Updater
from semplex.search import Engine
from semplex.web.evaluation.querysets import graded_source, sample_source, uploaded_source
from semplex.web.evaluation.trials import Trial, Trials
from semplex.web.reports import (
    CollectionStatus,
    Progress,
    RefusedFile,
    SourceState,
    StoredFile,
    Uploaded,
    UploadState,
)

NO_FILE_SENT = "No file was sent. Choose one, or send it as in `curl -F file=@notes.md`."


class Collection:
    """Sends every change through one updater. If it is given none, it starts one at the first change."""

    def __init__(self, engine: Engine, updater: Updater | None) -> None:
        self.engine, self._updater = engine, updater
        self._index = engine.snapshot.folder
        self.judgments, self.trials = Judgments(self._index), Trials(engine)
        self._lock = threading.Lock()
        self._has_caught_up = False

    def status(self) -> CollectionStatus:
        progress, engine = self.progress(), self.engine.pinned()  # in this order, idle means up to date
        snapshot, entries = engine.snapshot, _uploaded_entries(engine.snapshot)
        status, inventory = engine.status(), snapshot.catalogue.inventory
        away = {part["path"] for part in status["unavailable"]}
        sources: list[SourceState] = [
            {
                "path": path,
                "documents": inventory.count_documents(os.fsencode(path)),
                "available": path not in away,
            }
            for path in status["sources"]
        ]
        uploads = [
            _describe(file, entries.get(_key(file.path)), snapshot)
            for file in list_uploads(self._index).files
        ]
        return {**status, "sources": sources, "uploads": uploads, "progress": progress}

    def progress(self) -> Progress:
        """Cheap enough to ask for several times a second."""
        busy = bool(self._updater and self._updater.is_busy)
        state = self._updater.state if self._updater else State()
        return {
            "busy": busy,
            "waiting": state.is_waiting,
            "step": state.step,
            "done": state.done,
            "total": state.total,
            "share": _share(state),
            "error": None if state.is_waiting else state.error,
            "notes": state.report.notes if state.report else [],
            "generation": self.engine.snapshot.manifest.generation,
        }

    def upload(self, files: Iterable[File], may_number: bool = True) -> Uploaded:
        """Store each file that can be read, and start indexing. One that is refused costs only itself."""
        stored, refused = list[StoredFile](), list[RefusedFile]()
        with Uploads(self._index) as uploads:
            for file in files:
                try:
                    stored.append(_stored(file, uploads.store(file, may_number)))
                except SemplexError as error:
                    refused.append({"file": file.name, "reason": str(error)})
                    if isinstance(error, TakenError):
                        refused[-1]["taken"] = error.name
        if not stored and not refused:
            raise SemplexError(NO_FILE_SENT)
        if stored:
            self.update()
        return {"stored": stored, "refused": refused}

    def replace(self, name: str, files: Sequence[File]) -> Uploaded:
        """Put a new version in an upload's place. It keeps its id and its grades."""
        if len(files) != 1:
            raise SemplexError("Send one file at a time." if files else NO_FILE_SENT)
        with Uploads(self._index) as uploads:
            stored = uploads.replace(name, files[0])
        self.update()
        return {"stored": [_stored(files[0], stored)], "refused": []}

    def remove(self, name: str) -> None:
        with Uploads(self._index) as uploads:
            uploads.remove(name)
        self.update()

    def forget(self, path: str) -> None:
        """Drop the documents of a source or folder that is unavailable. No other can be dropped here."""
        gaps = self.engine.snapshot.catalogue.inventory.gaps
        paths = [os.fsdecode(gap.path) for gap in gaps if gap.is_unavailable]
        if not (forgotten := [one for one in paths if printable(one) == path]):
            raise NotFoundError("Nothing of this path is unavailable. It may be back, or forgotten already.")
        self._running_updater().request(forget=forgotten)

    def update(self, *, rebuild: bool = False) -> None:
        """Queue an update from the sources that the index has. No request can name another."""
        if rebuild:
            self._running_updater().request(rebuild=True)
        else:
            self._running_updater().rescan()

    def _running_updater(self) -> Updater:
        with self._lock:
            self._updater = self._updater or Updater(self._index).__enter__()  # for the life of the process
            return self._updater

    def grade(self, query: str, id: str, grade: int | None) -> dict[str, int]:
        """Save a grade, or clear it with None. Returns the query's grades."""
        if grade is not None and self.engine.snapshot.find_one(id) == ABSENT:
            raise NotFoundError("The index has no document with this id. Search again, and grade a hit.")
        return self.judgments.grade(query, id, grade)

    def evaluate(self, kind: str, files: Mapping[str, File], name: str = "") -> Trial:
        """Start a trial on the user's `grades`, the `sample`'s queries, or an `upload` of two files."""
        match kind:
            case "grades":
                return self.trials.start(graded_source(self.judgments.read()), name)
            case "sample":
                return self.trials.start(sample_source(), name)
            case "upload":
                return self.trials.start(uploaded_source(files), name)
        raise SemplexError("set must be grades, sample or upload.")

    def catch_up(self) -> None:
        """Once, finish what a kill or a move of the index folder has left undone for the uploads."""
        if self._has_caught_up:
            return
        self._has_caught_up = True
        entries = _uploaded_entries(self.engine.snapshot)
        stored = {_key(file.path): file.stamp for file in list_uploads(self._index).files}
        if stored != {key: entry.stamp for key, entry in entries.items()}:
            self.update()


def _share(state: State) -> float:
    """Of the running update, from 0 to 1. Each stage counts the same."""
    names = [stage.name for stage in STAGES]
    within = state.done / state.total if state.total else 0
    return (names.index(state.stage) + within) / len(names) if state.stage else 0


def _key(path: str | bytes) -> tuple[str, ...]:
    """What identifies an upload wherever the index folder is."""
    return Path(os.fsdecode(path)).parts[-2:]


def _uploaded_entries(snapshot: Snapshot) -> dict[tuple[str, ...], Entry]:
    return {_key(entry.path): entry for entry in snapshot.catalogue.entries if entry.source == UPLOADED}


def _describe(file: SourceFile, entry: Entry | None, snapshot: Snapshot) -> UploadState:
    fault = next((one.reason for one in entry.skipped if one.id == entry.id), None) if entry else None
    if not entry or not (fault or entry.stamp.is_of_same_version(file.stamp)):
        state = "waiting"
    else:
        state = "skipped" if fault else "indexed" if _has_text(entry, file, snapshot) else "empty"
    return {
        "name": upload_name(file),
        "bytes": file.stamp.size,
        "state": state,
        "documents": entry.documents if entry else 0,
        "id": entry.id if entry and not file.records and snapshot.find_one(entry.id) != ABSENT else None,
        "reason": fault,
    }


def _has_text(entry: Entry, file: SourceFile, snapshot: Snapshot) -> bool:
    if file.records or (document := snapshot.find_one(entry.id)) == ABSENT:
        return entry.documents > 0
    segment, row = snapshot.locate(document)
    return segment.content.passage_count(row) > 0


def _stored(file: File, stored: Stored) -> StoredFile:
    return {"file": file.name, "name": stored.name, "is_new": stored.is_new}
