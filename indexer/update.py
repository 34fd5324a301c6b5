"""Builds an index, or brings it up to date with its sources."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.records.columns import Columns
from semplex.indexer.executors.choice import open_executor
from semplex.indexer.job import UNSUPERVISED, Job, Supervisor
from semplex.indexer.mining.vocabularies import with_vocabularies
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.segments.revision import Revision
from semplex.indexer.settings import with_settings
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import Catalogue
from semplex.indexer.sources.changes import find_changes, recount_sources
from semplex.indexer.sources.ingest import ingest
from semplex.indexer.sources.unfiled import carry_over
from semplex.indexer.stages import KEYWORD, Report, run_stages
from semplex.indexer.storage.manifest import MANIFEST, DamagedIndexError, Manifest, Source, read_manifest
from semplex.indexer.storage.store import load, writing
from semplex.indexer.text.languages import language_named
from semplex.indexer.vectors.stage import choose_model, intact_vectors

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
    cluster: str | None = None,
    progress: Progress = no_progress,
    supervisor: Supervisor = UNSUPERVISED,
) -> Report:
    """Index `sources` in the folder `index`, together with the sources that it remembers.

    `columns` names the id, title and text of the records in `sources`. Options left as None stay as
    the index has them. Another `language` rebuilds the index. `model` is an ONNX sentence model,
    by its name on the hub or its folder.
    `vocabularies` are RDF files or lists of synonyms; like sources, they are remembered until `forget`
    names them. `cluster` is the address of a Dask scheduler, whose workers then extract and embed, in this
    update only. A SemplexError leaves the last commit as it was.
    """
    folder, added, forgotten = Path(index), _absolute(sources), _absolute(forget)
    _check_sources(folder, added, columns)
    language = None if language is None else language_named(language)
    vectors, model = choose_model(vectors, model, progress)
    with open_executor(cluster) as executor, writing(folder) as writer:
        rebuild = rebuild or _changes_language(folder, language)
        old = _manifest_to_rebuild(folder, has_sources=bool(added)) if rebuild else None
        snapshot = _emptied(folder, old, language) if old else Snapshot.open_or_blank(folder)
        manifest = _with_sources(snapshot.manifest, added, columns, forgotten)
        manifest = with_settings(
            manifest,
            knowledge=knowledge,
            min_cocitations=min_cocitations,
            vectors=vectors,
            model=model,
        )
        manifest = with_vocabularies(writer, manifest, _absolute(vocabularies), forgotten)
        revision = Revision(writer, snapshot, progress)
        if old and old.has_unfiled:
            carry_over(folder, old, revision)

        supervisor.enter(KEYWORD.name)
        progress("Scanning", 0, None)
        changes = find_changes(
            snapshot, manifest.sources, _given_ids(folder, old) if old else snapshot.catalogue.ids
        )
        revision.delete_origins(changes.stale)
        entries = changes.unchanged + ingest(changes.pending, revision, executor, progress)
        manifest = replace(manifest, sources=recount_sources(manifest.sources, entries))
        if entries != snapshot.catalogue.entries or not manifest.catalogue:
            manifest = replace(manifest, catalogue=writer.write(Catalogue.of(entries)))
        return run_stages(Job(writer, executor, snapshot, manifest, progress, supervisor), revision)


def _absolute(paths: Iterable[PathLike]) -> list[str]:
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [str(Path(path).expanduser().resolve()) for path in paths]


def _check_sources(folder: Path, sources: list[str], columns: Columns | None) -> None:
    """Fail before the index folder is created."""
    for source in sources:
        if not Path(source).exists():
            raise SemplexError(f"{printable(source)} does not exist. Check the path.")
        if printable(source) != source:
            raise SemplexError(f"The path {printable(source)} is not valid UTF-8. Rename it.")
    if not sources and not (folder / MANIFEST).exists():
        raise SemplexError(f"There is no index in {folder} yet. Name what to index: `semplex index FOLDER`.")
    if columns and not sources:
        raise SemplexError("Columns belong to a source. Name the file of records that has them.")


def _changes_language(folder: Path, language: str | None) -> bool:
    if language is None:
        return False
    return not (folder / MANIFEST).exists() or read_manifest(folder).settings.language != language


def _manifest_to_rebuild(folder: Path, has_sources: bool) -> Manifest:
    try:
        return read_manifest(folder) if (folder / MANIFEST).exists() else Manifest()
    except DamagedIndexError as error:
        if has_sources:
            return Manifest()
        raise SemplexError(
            f"The index in {folder} has lost its sources. Name them: `semplex index --rebuild FOLDER`."
        ) from error


def _emptied(folder: Path, old: Manifest, language: str | None) -> Snapshot:
    """What a rebuild starts from: the same choices, and the vectors that are intact, which took long."""
    manifest = replace(old.emptied(), model=old.model, spare_vectors=intact_vectors(folder, old))
    return Snapshot(folder, with_settings(manifest, language=language))


def _given_ids(folder: Path, old: Manifest) -> dict[bytes, str]:
    """The files' ids before a rebuild, unless the catalogue is what is damaged."""
    with suppress(DamagedIndexError):
        if old.catalogue:
            return load(folder, old.catalogue, Catalogue).ids
    return {}


def _with_sources(
    manifest: Manifest, added: list[str], columns: Columns | None, forgotten: list[str]
) -> Manifest:
    sources = {source.path: source for source in manifest.sources}
    vocabularies = [file.path for file in manifest.vocabularies]
    for path in dict.fromkeys(forgotten):
        if not sources.pop(path, None) and path not in vocabularies:
            known = ", ".join([source.path for source in manifest.sources] + vocabularies) or "none"
            raise SemplexError(f"{printable(path)} is not a source of this index. Its sources are: {known}.")
    for path in added:
        source = sources.get(path, Source(path))
        sources[path] = replace(source, columns=columns or source.columns)
    return replace(manifest, sources=tuple(sources.values()))
