"""Builds an index, or brings it up to date with its sources."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from semplex.corpora.decoding import printable
from semplex.corpora.errors import SemplexError
from semplex.indexer.analyser import RULES
from semplex.indexer.catalogue import Catalogue, Skipped
from semplex.indexer.changes import find_changes
from semplex.indexer.ingest import ingest
from semplex.indexer.linking import build_citation_graph
from semplex.indexer.manifest import MANIFEST, DamagedIndexError, Manifest, read_manifest
from semplex.indexer.mining import match_segment, mine_knowledge
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.revision import Revision
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.store import Writer, writing

PathLike = str | os.PathLike[str]
REMINING_DRIFT = 0.2  # the knowledge base is mined afresh once this share of the words has changed


@dataclass(frozen=True)
class Report:
    """What an update did, in documents."""

    documents: int
    added: int
    changed: int
    deleted: int
    skipped: list[Skipped]


def update_index(
    index: PathLike,
    sources: Iterable[PathLike] = (),
    *,
    forget: Iterable[PathLike] = (),
    rebuild: bool = False,
    knowledge: bool | None = None,
    min_cocitations: int | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Index `sources` in the folder `index`, together with the sources that it remembers.

    Settings left as None stay as the index has them. Each stage is committed, and searchable, as soon
    as it is done. A SemplexError leaves the last commit as it was.
    """
    folder, added = Path(index), _absolute(sources)
    _check_sources(folder, added)
    with writing(folder) as writer:
        snapshot = _starting_point(folder, rebuild, has_sources=bool(added))
        manifest = _with_sources(snapshot.manifest, added, _absolute(forget))
        manifest = _with_settings(manifest, knowledge=knowledge, min_cocitations=min_cocitations)
        snapshot, report = _keyword_stage(writer, snapshot, manifest, progress)
        if manifest.settings.knowledge:
            _knowledge_stage(writer, snapshot, progress)
    return report


def _keyword_stage(
    writer: Writer, snapshot: Snapshot, manifest: Manifest, progress: Progress
) -> tuple[Snapshot, Report]:
    progress("Scanning", 0, None)
    changes = find_changes(snapshot, manifest.sources)
    revision = Revision(writer, snapshot, progress)
    for segment, base in snapshot:
        revision.delete(np.flatnonzero(np.isin(segment.content.origins, changes.stale)) + base)
    catalogue = Catalogue.of(changes.unchanged + ingest(changes.pending, revision, progress))
    if (
        changes.pending
        or changes.stale
        or manifest.sources != snapshot.manifest.sources
        or not manifest.catalogue
    ):
        manifest = replace(manifest, catalogue=writer.write(catalogue))
    manifest = revision.finish(manifest)
    if not manifest.settings.knowledge:
        segments = tuple(replace(files, matches=None) for files in manifest.segments)
        manifest = replace(manifest, segments=segments, knowledge=None, links=None)
    snapshot = _commit(writer, snapshot, manifest)
    return snapshot, Report(snapshot.document_count, *revision.counts(), catalogue.skipped)


def _knowledge_stage(writer: Writer, snapshot: Snapshot, progress: Progress) -> None:
    manifest, knowledge = snapshot.manifest, snapshot.knowledge
    if not snapshot.segments:
        _commit(writer, snapshot, replace(manifest, knowledge=None))
        return
    is_fresh = knowledge is None or manifest.drift > REMINING_DRIFT * snapshot.word_count
    if knowledge is None or is_fresh:
        progress("Mining concepts", 0, None)
        knowledge = mine_knowledge(snapshot)
        manifest = replace(manifest, knowledge=writer.write(knowledge), drift=0)
    segments = list(manifest.segments)
    for place, segment in enumerate(snapshot.segments):
        if is_fresh or not segment.matches:
            progress("Matching simplexes", place, len(segments))
            segments[place] = replace(segment.files, matches=writer.write(match_segment(segment, knowledge)))
    if not manifest.links:
        progress("Endorsing links", 0, None)
        manifest = replace(manifest, links=writer.write(build_citation_graph(snapshot)))
    _commit(writer, snapshot, replace(manifest, segments=tuple(segments)))


def _commit(writer: Writer, snapshot: Snapshot, manifest: Manifest) -> Snapshot:
    if manifest == snapshot.manifest:
        return snapshot
    manifest = replace(manifest, generation=manifest.generation + 1)
    writer.commit(manifest)
    return Snapshot(writer.folder, manifest, snapshot)


def _absolute(paths: Iterable[PathLike]) -> list[str]:
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [str(Path(path).expanduser().resolve()) for path in paths]


def _check_sources(folder: Path, sources: list[str]) -> None:
    """Fail before the index folder is created."""
    for source in sources:
        if not Path(source).exists():
            raise SemplexError(f"{printable(source)} does not exist. Check the path.")
        if printable(source) != source:
            raise SemplexError(f"The path {printable(source)} is not valid UTF-8. Rename it.")
    if not sources and not (folder / MANIFEST).exists():
        raise SemplexError(f"There is no index in {folder} yet. Name what to index: `semplex index FOLDER`.")


def _starting_point(folder: Path, rebuild: bool, has_sources: bool) -> Snapshot:
    """The last commit, or for a rebuild an empty index with its sources and settings."""
    blank = Manifest(analyser=RULES)
    if not (folder / MANIFEST).exists():
        return Snapshot(folder, blank)
    if not rebuild:
        return Snapshot.open(folder)
    try:
        old = read_manifest(folder)
    except DamagedIndexError as error:
        if has_sources:
            return Snapshot(folder, blank)
        raise SemplexError(
            f"The index in {folder} has lost its sources. Name them: `semplex index --rebuild FOLDER`."
        ) from error
    return Snapshot(
        folder, replace(blank, generation=old.generation, settings=old.settings, sources=old.sources)
    )


def _with_sources(manifest: Manifest, added: list[str], forgotten: list[str]) -> Manifest:
    for source in forgotten:
        if source not in manifest.sources:
            known = ", ".join(manifest.sources) or "none"
            raise SemplexError(
                f"{printable(source)} is not a source of this index. Its sources are: {known}."
            )
    kept = [source for source in manifest.sources if source not in forgotten]
    return replace(manifest, sources=tuple(dict.fromkeys(kept + added)))


def _with_settings(manifest: Manifest, **choices: object) -> Manifest:
    settings = replace(
        manifest.settings, **{name: value for name, value in choices.items() if value is not None}
    )
    if settings.min_cocitations < 1:
        raise SemplexError("An endorsement takes at least one co-citation: set min_cocitations to 1 or more.")
    is_graph_valid = settings.min_cocitations == manifest.settings.min_cocitations
    return replace(manifest, settings=settings, links=manifest.links if is_graph_valid else None)
