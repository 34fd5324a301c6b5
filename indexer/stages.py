"""The stages of an update. Each ends in a commit, and is searchable from then on."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from semplex.indexer.executors.executor import Executor
from semplex.indexer.mining.concepts import match_segment, mine_knowledge
from semplex.indexer.mining.linking import build_citation_graph
from semplex.indexer.mining.vocabularies import have_acronyms_changed, merge_vocabularies
from semplex.indexer.progress import Progress
from semplex.indexer.segments.revision import Revision
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import Skipped
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.storage.store import Writer, load
from semplex.indexer.vectors.stage import keep_spare_vectors, update_vectors
from semplex.knowledge.base import KnowledgeBase

REMINING_DRIFT = 0.2  # the knowledge base is mined afresh once this share of the words has changed


@dataclass(frozen=True)
class Report:
    """What an update did, in documents."""

    documents: int
    added: int
    changed: int
    deleted: int
    skipped: list[Skipped]
    notes: list[str]  # why a stage was left out


def run_stages(
    writer: Writer,
    snapshot: Snapshot,
    manifest: Manifest,
    revision: Revision,
    executor: Executor,
    progress: Progress,
) -> Report:
    """Commit a revision of `snapshot` under `manifest`, then bring the later stages up to date."""

    def commit(manifest: Manifest) -> Snapshot:
        nonlocal snapshot
        if manifest != snapshot.manifest:
            manifest = replace(manifest, generation=snapshot.manifest.generation + 1)
            writer.commit(manifest)
            snapshot = Snapshot(writer.folder, manifest, snapshot)
        return snapshot

    commit(keep_spare_vectors(snapshot.manifest, _without_unwanted(revision.finish(manifest))))
    notes = []
    if manifest.settings.knowledge and snapshot.segments:
        commit(_with_knowledge(writer, snapshot, progress))
    if manifest.settings.vectors and snapshot.segments:
        notes = update_vectors(writer, snapshot, commit, executor, progress)
    return Report(snapshot.document_count, *revision.counts(), snapshot.catalogue.skipped, notes)


def _without_unwanted(manifest: Manifest) -> Manifest:
    if manifest.settings.knowledge and manifest.segments:
        return manifest
    segments = tuple(replace(files, matches=None) for files in manifest.segments)
    return replace(manifest, segments=segments, knowledge=None, merged=None, links=None)


def _with_knowledge(writer: Writer, snapshot: Snapshot, progress: Progress) -> Manifest:
    manifest, knowledge = snapshot.manifest, snapshot.knowledge
    if knowledge is None or _is_outdated(knowledge, snapshot):
        progress("Mining concepts", 0, None)
        knowledge = mine_knowledge(snapshot)
        manifest = replace(manifest, knowledge=writer.write(knowledge), drift=0)
        manifest = _with_merged(writer, snapshot, manifest, knowledge)
    elif manifest.knowledge and (
        (manifest.thesaurus and not manifest.merged) or have_acronyms_changed(snapshot)
    ):
        progress("Merging vocabularies", 0, None)
        manifest = _with_merged(
            writer, snapshot, manifest, load(writer.folder, manifest.knowledge, KnowledgeBase)
        )
    segments = list(manifest.segments)
    for place, segment in enumerate(snapshot.segments):
        if knowledge is not snapshot.knowledge or not segment.matches:
            progress("Matching simplexes", place, len(segments))
            segments[place] = replace(
                segment.files, matches=writer.write(match_segment(segment, knowledge, snapshot.analyser))
            )
    if not manifest.links:
        progress("Endorsing links", 0, None)
        manifest = replace(manifest, links=writer.write(build_citation_graph(snapshot)))
    return replace(manifest, segments=tuple(segments))


def _with_merged(writer: Writer, snapshot: Snapshot, manifest: Manifest, mined: KnowledgeBase) -> Manifest:
    merged = merge_vocabularies(snapshot, mined)
    return replace(manifest, merged=writer.write(merged) if merged else None)


def _is_outdated(knowledge: KnowledgeBase, snapshot: Snapshot) -> bool:
    """Whether much has changed, or a keyword is all that is left on disk of a deleted document."""
    if not 0 < snapshot.manifest.drift <= REMINING_DRIFT * snapshot.word_count:
        return snapshot.manifest.drift > 0
    keywords = knowledge.concepts.text.take(np.arange(len(knowledge.idf)))
    return len(snapshot.missing_terms(keywords)) > 0
