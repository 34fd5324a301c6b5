"""Keeps the server's paths from readers who do not own the collection."""

import os
from pathlib import Path
from typing import Any

from flask import Response
from flask.json.provider import DefaultJSONProvider

from semplex.indexer.snapshot import Snapshot
from semplex.indexer.status import SkippedFile, Unavailable
from semplex.web.collection import Collection
from semplex.web.reports import Progress, SourceState, UploadState, VisibleStatus
from semplex.web.security.access import is_owner, why_locked

FAILED = "The last update failed. Whoever has the token can see why."


class DiscreetJson(DefaultJSONProvider):
    """Empties every `url` that is a file's, whichever route answers with it."""

    def response(self, *args: Any, **kwargs: Any) -> Response:
        if not is_owner():
            args = _without_file_urls(args)
        response = super().response(*args, **kwargs)
        assert isinstance(response, Response)
        return response


def without_paths(message: str, snapshot: Snapshot) -> str:
    """The message without the folders above the index and its sources, unless the owner is reading."""
    if is_owner():
        return message
    manifest = snapshot.manifest
    paths = [snapshot.folder, snapshot.folder.resolve()]
    paths += [Path(source.path) for source in manifest.sources]
    paths += [Path(file.path) for file in manifest.vocabularies]
    paths += [Path(manifest.model.folder)] if manifest.model else []
    for folder in sorted({str(path.parent) for path in paths}, key=len, reverse=True):
        message = message.replace(folder + os.sep, "")
    return message


def visible_status(collection: Collection) -> VisibleStatus:
    """The status as this reader may see it."""
    status: VisibleStatus = {**collection.status(), "owner": is_owner(), "locked": why_locked()}
    status["progress"], snapshot = visible_progress(status["progress"]), collection.engine.snapshot
    if not is_owner():
        status["settings"]["model"] = Path(str(status["settings"]["model"])).name
        status["vocabularies"] = [Path(path).name for path in status["vocabularies"]]
        places: list[SourceState | Unavailable] = [*status["sources"], *status["unavailable"]]
        for source in places:
            source["path"] = Path(source["path"]).name
        for left_out in status["left_out"]:
            left_out["examples"] = []
        files: list[SkippedFile | UploadState | Unavailable] = [
            *status["skipped"],
            *status["uploads"],
            *status["unavailable"],
        ]
        for file in files:
            if file["reason"]:
                file["reason"] = without_paths(file["reason"], snapshot)
    return status


def visible_progress(progress: Progress) -> Progress:
    return progress if is_owner() else {**progress, "error": progress["error"] and FAILED, "notes": []}


def _without_file_urls(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: "" if key == "url" and str(inner).startswith("file:") else _without_file_urls(inner)
            for key, inner in value.items()
        }
    return tuple(map(_without_file_urls, value)) if isinstance(value, list | tuple) else value
