"""The collection as the documents page sees it: what it holds, and the changes that can be asked for."""

import os
import threading
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import abort
from werkzeug.datastructures import FileStorage

from semplex.core.errors import SemplexError
from semplex.corpora.files.scan import SourceFile
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.sources.uploads import (
    UPLOADED,
    UPLOADS,
    remove_upload,
    store_upload,
    upload_name,
    uploaded_files,
)
from semplex.indexer.updater import State, Updater
from semplex.search import Engine
from semplex.web.security.access import is_owner, why_locked
from semplex.web.security.privacy import without_paths

FAILED = "The last update failed. Whoever has the token can see why."


class Collection:
    """Sends every change through one updater. If it is given none, it starts one at the first change."""

    def __init__(self, engine: Engine, updater: Updater | None) -> None:
        self._engine, self._updater = engine, updater
        self._index = engine.snapshot.folder
        self._lock = threading.Lock()
        self._has_caught_up = False

    def status(self) -> dict[str, Any]:
        progress, engine = self.progress(), self._engine.pinned()  # in this order, idle means up to date
        status, snapshot = engine.status(), engine.snapshot
        entries = _uploaded_entries(snapshot)
        if not is_owner():
            status["settings"]["model"] = Path(status["settings"]["model"]).name
        return status | {
            "sources": [
                {"path": _shown(source.path), "documents": source.documents}
                for source in snapshot.manifest.sources
            ],
            "vocabularies": list(map(_shown, status["vocabularies"])),
            "skipped": [
                one | {"reason": without_paths(one["reason"], snapshot)} for one in status["skipped"]
            ],
            "uploads": [_describe(file, entries, snapshot) for file in uploaded_files(self._index)],
            "progress": progress,
            "owner": is_owner(),
            "locked": why_locked(),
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
            "error": None if state.is_waiting else state.error and (state.error if is_owner() else FAILED),
            "notes": state.report.notes if state.report and is_owner() else [],
            "generation": self._engine.snapshot.manifest.generation,
        }

    def upload(self, files: Iterable[FileStorage]) -> dict[str, list[dict[str, Any]]]:
        """Store each file that can be read, and start indexing. One that is refused costs only itself."""
        stored, refused = [], []
        for file in files:
            if file.filename:
                try:
                    outcome = store_upload(self._index, file.filename, file.stream)
                    stored.append({"file": file.filename, **asdict(outcome)})
                except SemplexError as error:
                    refused.append({"file": file.filename, "reason": str(error)})
        if not stored and not refused:
            raise SemplexError("No file was sent. Choose one, or send it as in `curl -F file=@notes.md`.")
        if stored:
            self.update()
        return {"stored": stored, "refused": refused}

    def remove(self, name: str) -> None:
        if not remove_upload(self._index, name):
            abort(404, "There is no upload of this name. It may have been removed already.")
        self.update()

    def update(self, *, rebuild: bool = False) -> None:
        """Queue an update from the sources that the index has. No request can name another."""
        with self._lock:
            self._updater = self._updater or Updater(self._index).__enter__()  # for the life of the process
        self._updater.request(rebuild=rebuild)

    def catch_up(self) -> None:
        """Once, finish what a kill or a move of the index folder has left undone for the uploads."""
        if self._has_caught_up:
            return
        self._has_caught_up = True
        if (self._index / UPLOADS).is_dir() and not why_locked():
            stored = {os.fsencode(file.path) for file in uploaded_files(self._index)}
            if stored != _uploaded_entries(self._engine.snapshot).keys():
                self.update()


def _uploaded_entries(snapshot: Snapshot) -> dict[bytes, Entry]:
    return {entry.path: entry for entry in snapshot.catalogue.entries if entry.source == UPLOADED}


def _describe(file: SourceFile, entries: dict[bytes, Entry], snapshot: Snapshot) -> dict[str, Any]:
    entry = entries.get(os.fsencode(file.path))
    is_skipped = entry and entry.skipped and not entry.documents
    return {
        "name": upload_name(file),
        "bytes": file.size,
        "state": "skipped" if is_skipped else "indexed" if entry else "waiting",
        "documents": entry.documents if entry else 0,
        "id": entry.id if entry and entry.documents and not file.records else None,
        "reason": without_paths(entry.skipped[0].reason, snapshot) if entry and is_skipped else None,
    }


def _shown(path: str) -> str:
    return path if is_owner() else Path(path).name
