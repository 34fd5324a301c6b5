"""What a served collection says of itself, on the page and in JSON."""

from typing import NotRequired, TypedDict

from semplex.indexer.status import Holdings


class Progress(TypedDict):
    busy: bool
    waiting: bool
    step: str | None
    done: int
    total: int | None
    share: float | None
    error: str | None
    notes: list[str]
    generation: int


class SourceState(TypedDict):
    path: str
    documents: int
    available: bool


class UploadState(TypedDict):
    name: str
    bytes: int
    state: str
    reason: str | None
    documents: int
    id: str | None


class CollectionStatus(Holdings):
    sources: list[SourceState]
    uploads: list[UploadState]
    progress: Progress


class VisibleStatus(CollectionStatus):
    owner: bool
    locked: str | None


class StoredFile(TypedDict):
    file: str
    name: str
    is_new: bool


class RefusedFile(TypedDict):
    file: str
    reason: str
    taken: NotRequired[str]


class Uploaded(TypedDict):
    stored: list[StoredFile]
    refused: list[RefusedFile]
    error: NotRequired[str]
