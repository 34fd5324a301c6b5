"""All that the page and the API can do to a collection. It knows nothing of requests, or of who asks."""

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from semplex.core.errors import NotFoundError, SemplexError
from semplex.corpora.files.scan import SourceFile
from semplex.indexer.judgments import Judgments
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.sources.uploads import (
    UPLOADED,
    UPLOADS,
    File,
    remove_upload,
    store_upload,
    upload_name,
    uploaded_files,
)
from semplex.indexer.updater import State, Updater
from semplex.search import Engine
from semplex.web.evaluation.querysets import graded_source, sample_source, uploaded_source
from semplex.web.evaluation.trials import Trial, Trials


class Collection:
    """Sends every change through one updater. If it is given none, it starts one at the first change."""

    def __init__(self, engine: Engine, updater: Updater | None) -> None:
        self.engine, self._updater = engine, updater
        self._index = engine.snapshot.folder
        self.judgments, self.trials = Judgments(self._index), Trials(engine)
        self._lock = threading.Lock()
        self._has_caught_up = False

    def status(self) -> dict[str, Any]:
        progress, engine = self.progress(), self.engine.pinned()  # in this order, idle means up to date
        snapshot, entries = engine.snapshot, _uploaded_entries(engine.snapshot)
        return {
            **engine.status(),
            "sources": [{"path": one.path, "documents": one.documents} for one in snapshot.manifest.sources],
            "uploads": [_describe(file, entries) for file in uploaded_files(self._index)],
            "progress": progress,
        }

    def progress(self) -> dict[str, Any]:
        """Cheap enough to ask for several times a second."""
        busy = bool(self._updater and self._updater.is_busy)
        state = self._updater.state if self._updater else State()
        return {
            "busy": busy,
            "waiting": state.is_waiting,
            "step": state.step,
            "done": state.done,
            "total": state.total,
            "error": None if state.is_waiting else state.error,
            "notes": state.report.notes if state.report else [],
            "generation": self.engine.snapshot.manifest.generation,
        }

    def upload(self, files: Iterable[File]) -> dict[str, list[dict[str, Any]]]:
        """Store each file that can be read, and start indexing. One that is refused costs only itself."""
        stored, refused = [], []
        for file in files:
            try:
                stored.append(
                    {"file": file.name, **asdict(store_upload(self._index, file.name, file.content))}
                )
            except SemplexError as error:
                refused.append({"file": file.name, "reason": str(error)})
        if not stored and not refused:
            raise SemplexError("No file was sent. Choose one, or send it as in `curl -F file=@notes.md`.")
        if stored:
            self.update()
        return {"stored": stored, "refused": refused}

    def remove(self, name: str) -> None:
        if not remove_upload(self._index, name):
            raise NotFoundError("There is no upload of this name. It may have been removed already.")
        self.update()

    def update(self, *, rebuild: bool = False) -> None:
        """Queue an update from the sources that the index has. No request can name another."""
        with self._lock:
            self._updater = self._updater or Updater(self._index).__enter__()  # for the life of the process
        self._updater.request(rebuild=rebuild)

    def grade(self, query: str, id: str, grade: int | None) -> dict[str, int]:
        """Save a grade, or clear it with None. Returns the query's grades."""
        if grade is not None and self.engine.document(id) is None:
            raise NotFoundError("The index has no document with this id. Search again, and grade a hit.")
        return self.judgments.grade(query, id, grade)

    def evaluate(self, kind: str, files: Mapping[str, File]) -> Trial:
        """Start a trial on the user's `grades`, the `sample`'s queries, or an `upload` of two files."""
        match kind:
            case "grades":
                return self.trials.start(graded_source(self.judgments.read()))
            case "sample":
                return self.trials.start(sample_source())
            case "upload":
                return self.trials.start(uploaded_source(files))
        raise SemplexError("set must be grades, sample or upload.")

    def catch_up(self) -> None:
        """Once, finish what a kill or a move of the index folder has left undone for the uploads."""
        if self._has_caught_up:
            return
        self._has_caught_up = True
        if (self._index / UPLOADS).is_dir():
            stored = {os.fsencode(file.path) for file in uploaded_files(self._index)}
            if stored != _uploaded_entries(self.engine.snapshot).keys():
                self.update()


def _uploaded_entries(snapshot: Snapshot) -> dict[bytes, Entry]:
    return {entry.path: entry for entry in snapshot.catalogue.entries if entry.source == UPLOADED}


def _describe(file: SourceFile, entries: dict[bytes, Entry]) -> dict[str, Any]:
    entry = entries.get(os.fsencode(file.path))
    is_skipped = entry and entry.skipped and not entry.documents
    return {
        "name": upload_name(file),
        "bytes": file.size,
        "state": "skipped" if is_skipped else "indexed" if entry else "waiting",
        "documents": entry.documents if entry else 0,
        "id": entry.id if entry and entry.documents and not file.records else None,
        "reason": entry.skipped[0].reason if entry and is_skipped else None,
    }
