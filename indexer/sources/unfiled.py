"""Documents that come from a program, and from no file. The index holds their only copy."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.corpora.records.record import identifier, record_document
from semplex.indexer.executors.choice import open_executor
from semplex.indexer.job import UNSUPERVISED, Job
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.segments.revision import NO_FILE, Revision, batches
from semplex.indexer.settings import calls_for_recognition, with_language, with_settings
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.stages import Report, run_stages
from semplex.indexer.storage.turns import writing_in_turn
from semplex.indexer.text.analyser import RULES
from semplex.indexer.text.languages import language_named
from semplex.indexer.vectors.choice import choose_model


def add_documents(
    index: str | os.PathLike[str],
    records: Iterable[Mapping[str, Any]],
    *,
    language: str | None = None,
    knowledge: bool | None = None,
    vectors: bool | None = None,
    model: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Add records such as `{"id": ..., "title": ..., "text": ...}` in one commit; it may be the first.

    A record replaces one that was added earlier under its id. Other keys are as in a JSONL file.
    The settings are those of `update_index`, but only that can change a language that was given.
    """
    language = None if language is None else language_named(language)
    vectors, model = choose_model(vectors, model, progress)
    with open_executor() as executor, writing_in_turn(Path(index), UNSUPERVISED.patience) as writer:
        snapshot = Snapshot.open_or_blank(writer.folder)
        manifest = with_settings(
            with_language(snapshot.manifest, language), knowledge=knowledge, vectors=vectors, model=model
        )
        before = snapshot.manifest.settings
        if snapshot.segments and not before.recognised and manifest.settings.language != before.language:
            raise SemplexError(
                f"The index is in {before.language}. "
                f"Change that first, with `update_index(index, language={language!r})`."
            )
        start = snapshot if snapshot.manifest.generation else Snapshot(writer.folder, manifest)
        revision, seen = Revision(writer, start, progress, manifest.analyser < RULES), set[str]()
        for batch in batches(_documents(records, seen)):
            revision.delete(_unfiled(snapshot, [document.id for document in batch]))
            revision.add(batch, NO_FILE)
        manifest = replace(manifest, analyser=RULES, has_unfiled=manifest.has_unfiled or bool(seen))
        job = Job(writer, executor, snapshot, manifest, progress)
        job.recognises_afresh = calls_for_recognition(snapshot.manifest, language)
        return run_stages(job, revision)


def delete_documents(
    index: str | os.PathLike[str], ids: Iterable[str | int], *, progress: Progress = no_progress
) -> Report:
    """Delete documents that `add_documents` added, in one commit. Unknown ids are ignored."""
    ids = [ids] if isinstance(ids, str) else ids
    snapshot = Snapshot.open(Path(index))
    with open_executor() as executor, writing_in_turn(snapshot.folder, UNSUPERVISED.patience) as writer:
        snapshot = Snapshot.open(writer.folder, snapshot)
        revision = Revision(writer, snapshot, progress, snapshot.manifest.analyser < RULES)
        manifest = replace(snapshot.manifest, analyser=RULES)
        revision.delete(_unfiled(snapshot, list(map(identifier, ids))))
        return run_stages(Job(writer, executor, snapshot, manifest, progress), revision)


def _documents(records: Iterable[Mapping[str, Any]], seen: set[str]) -> Iterator[Document]:
    for number, record in enumerate(records, 1):
        try:
            if not isinstance(record, Mapping):
                raise SemplexError('this is no mapping. Pass a list of {"id": ..., "text": ...}.')
            document = record_document(record)
            if document.id in seen:
                raise SemplexError(f"the id {document.id!r} is used twice. Give each record its own.")
        except SemplexError as error:
            raise SemplexError(f"Record {number}: {error}") from None
        seen.add(document.id)
        yield document


def _unfiled(snapshot: Snapshot, ids: list[str]) -> Array:
    """The documents with these ids. One that belongs to a file is an error: the file has the last word."""
    documents = snapshot.find(ids)
    documents = documents[documents != ABSENT]
    for document in documents.tolist():
        segment, row = snapshot.locate(document)
        if segment.content.origins[row] != NO_FILE:
            raise SemplexError(
                f"The document {snapshot.identify(document)!r} comes from a file. "
                "Change or delete the file, and update the index."
            )
    return np.asarray(documents)
