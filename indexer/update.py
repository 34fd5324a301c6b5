"""Builds an index, or brings it up to date with its sources."""

import dataclasses
import os
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.records.columns import Columns
from semplex.corpora.vocabularies.vocabulary import OtherLanguageError
from semplex.indexer.executors.choice import open_executor
from semplex.indexer.job import UNSUPERVISED, Job, Supervisor
from semplex.indexer.mining.vocabularies import with_vocabularies
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.salvage import salvage
from semplex.indexer.scans.ledger import Ledger
from semplex.indexer.segments.revision import Revision
from semplex.indexer.settings import calls_for_recognition, with_language, with_settings
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.availability import describe_gap
from semplex.indexer.sources.catalogue import READERS, UPLOADED, Catalogue, Inventory
from semplex.indexer.sources.changes import Changes, find_changes
from semplex.indexer.sources.ingest import ingest
from semplex.indexer.sources.moving import relocate
from semplex.indexer.sources.selection import check_source, refuse_unreadable, select_sources
from semplex.indexer.sources.uploads import clear_abandoned_drafts
from semplex.indexer.stages import KEYWORD, Report, run_stages
from semplex.indexer.storage.manifest import MANIFEST
from semplex.indexer.storage.turns import writing_in_turn
from semplex.indexer.text.analyser import RULES
from semplex.indexer.text.languages import AUTOMATIC, language_named
from semplex.indexer.vectors.choice import choose_model

type PathLike = str | os.PathLike[str]


def update_index(
    index: PathLike,
    sources: Iterable[PathLike] = (),
    *,
    columns: Columns | None = None,
    vocabularies: Iterable[PathLike] = (),
    forget: Iterable[PathLike] = (),
    rebuild: bool = False,
    language: str | None = None,
    knowledge: bool | None = None,
    min_cocitations: int | None = None,
    vectors: bool | None = None,
    model: PathLike | None = None,
    ocr: bool | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    supervisor: Supervisor = UNSUPERVISED,
) -> Report:
    """Index `sources` in the folder `index`, together with the sources that it remembers.

    `columns` names the id, title and text of the records in `sources`. Options left as None stay as
    the index has them. A new index recognises its `language`, as does "auto"; naming another one
    rebuilds the index. `model` is a sentence model,
    by its name on the hub or its folder. `ocr` says whether scans and pictures are read.
    `vocabularies` are RDF files, lists of synonyms or WordNet's folder; they are remembered until `forget`
    names them. `cluster` is the address of a Dask scheduler, whose workers then extract, embed and
    recognise, in this update only. A source that is unavailable keeps its documents, and gets a note.
    A SemplexError leaves the last commit as it was.
    """
    folder, added, forgotten = Path(index), _absolute(sources), _absolute(forget)
    _check_arguments(folder, added, columns)
    language = None if language is None else language_named(language)
    vectors, model = choose_model(vectors, model, progress)
    with open_executor(cluster) as executor, writing_in_turn(folder, supervisor.patience) as writer:
        given = None if language == AUTOMATIC else language
        snapshot = None if rebuild else _open_unless_outdated(folder, given)
        rewrite, snapshot = not snapshot, snapshot or salvage(writer, bool(added), given)
        manifest, known = relocate(folder, snapshot.manifest, snapshot.catalogue.inventory, added, forgotten)
        selection = select_sources(manifest, known, added, columns, forgotten)
        manifest = with_settings(
            with_language(selection.manifest, language),
            knowledge=knowledge,
            min_cocitations=min_cocitations,
            vectors=vectors,
            model=model,
            ocr=ocr,
        )
        job = Job(writer, executor, snapshot, manifest, progress, supervisor)
        job.recognises_afresh = rebuild or calls_for_recognition(snapshot.manifest, language)
        _read_vocabularies(job, _absolute(vocabularies), forgotten)
        supervisor.enter(KEYWORD.name)
        progress("Scanning", 0, None)
        reread = range(UPLOADED, len(manifest.sources)) if rewrite else selection.reread
        ledger, known = Ledger(writer, manifest), selection.known
        if manifest.settings.ocr != snapshot.manifest.settings.ocr:
            known = ledger.with_rereads(known)
        if rewrite:
            ledger.forget_faults()
        clear_abandoned_drafts(folder)
        changes = find_changes(folder, manifest.sources, known, reread)
        revision = Revision(writer, snapshot, progress, rewrite)
        inventory = _read(job, changes, revision, ledger)
        refuse_unreadable(manifest, selection.new, inventory)
        job.notes += [describe_gap(gap) for gap in inventory.gaps if not gap.name]
        inventory = inventory.to_commit(snapshot.catalogue.inventory, supervisor.is_unasked)
        if inventory != snapshot.catalogue.inventory or not manifest.catalogue:
            job.draft = replace(job.draft, catalogue=writer.write(Catalogue.of(inventory)))
        report = run_stages(job, revision)
    return dataclasses.replace(report, added=report.documents, changed=0) if rebuild else report


def _open_unless_outdated(folder: Path, language: str | None) -> Snapshot | None:
    """None if every document has to be read again: for another language, or by this version's rules."""
    if not (folder / MANIFEST).exists():
        return None
    snapshot = Snapshot.open(folder)
    is_current = snapshot.catalogue.inventory.readers == READERS and snapshot.manifest.analyser == RULES
    return snapshot if is_current and language in (None, snapshot.manifest.settings.language) else None


def _read_vocabularies(job: Job, added: list[str], forgotten: list[str]) -> None:
    """Before the documents, to fail early. Those in another language wait until theirs is recognised."""
    try:
        job.draft = with_vocabularies(job, added, forgotten)
    except OtherLanguageError:
        if not job.draft.settings.recognised:
            raise
        job.draft, job.vocabularies = with_vocabularies(job, [], forgotten), added


def _read(job: Job, changes: Changes, revision: Revision, ledger: Ledger) -> Inventory:
    kept, pending = changes.kept.entries, changes.pending
    origins = [entry.origin for entry in (*kept, *(file.earlier for file in pending)) if entry]
    revision.keep_only(origins)
    ledger.keep_only(origins)
    entries = kept + ingest(pending, revision, ledger, job.executor, job.progress)
    job.draft = ledger.save(job.draft)
    return replace(changes.kept, entries=sorted(entries, key=attrgetter("origin")))


def _check_arguments(folder: Path, sources: list[str], columns: Columns | None) -> None:
    """Fail before the index folder is created."""
    if not (folder / MANIFEST).exists():
        if not sources:
            raise SemplexError(
                f"There is no index in {folder} yet. Name what to index: `semplex index FOLDER`."
            )
        for source in sources:
            check_source(source)
    if columns and not sources:
        raise SemplexError("Columns belong to a source. Name the file of records that has them.")


def _absolute(paths: Iterable[PathLike]) -> list[str]:
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [str(Path(path).expanduser().resolve()) for path in paths]
