"""Brings the knowledge base, its matches and the citation graph up to date."""

from msgspec.structs import replace

from semplex.indexer.job import Job
from semplex.indexer.mining.concepts import match_segment, mine_knowledge
from semplex.indexer.mining.linking import build_citation_graph
from semplex.indexer.mining.remains import MOST_WORDS, deleted_words, has_remains
from semplex.indexer.mining.vocabularies import have_acronyms_changed, merge_vocabularies
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.storage.store import Writer, load
from semplex.knowledge.base import KnowledgeBase

REMINING_DRIFT = 0.2  # the knowledge base is mined afresh once this share of the words has changed


def has_knowledge(manifest: Manifest) -> bool:
    return bool(manifest.knowledge and manifest.links)


def is_knowledge_stale(job: Job) -> bool:
    """Any change to the documents drops the citation graph, so it stands for them all."""
    manifest = job.manifest
    return not has_knowledge(manifest) or _lacks_thesaurus(manifest)


def without_knowledge(manifest: Manifest) -> Manifest:
    segments = tuple(replace(files, matches=None) for files in manifest.segments)
    return replace(manifest, segments=segments, knowledge=None, merged=None, links=None)


def commit_without_remains(job: Job) -> None:
    """Commit the draft, unless the knowledge base would then still show deleted text.

    In that case the draft waits for this stage, and one commit takes the text from every output.
    """
    before, gone = job.snapshot, job.difference.gone
    after = Snapshot(before.folder, job.draft, before)
    if after.knowledge and gone.any():
        if deleted_words(before, gone) > MOST_WORDS:
            return job.commit(without_knowledge(job.draft), after)
        if has_remains(after.knowledge, before, gone, after):
            job.snapshot = Snapshot(before.folder, without_knowledge(job.draft), after)
            return None
    return job.commit(job.draft, after)


def update_knowledge(job: Job) -> None:
    writer, snapshot, manifest, knowledge = job.writer, job.snapshot, job.manifest, job.snapshot.knowledge
    if knowledge is None or manifest.drift > REMINING_DRIFT * snapshot.word_count:
        job.progress("Mining concepts", 0, None)
        knowledge = mine_knowledge(snapshot)
        manifest = replace(manifest, knowledge=writer.write(knowledge), drift=0)
        manifest = _with_merged(writer, snapshot, manifest, knowledge)
    elif manifest.knowledge and (_lacks_thesaurus(manifest) or have_acronyms_changed(snapshot)):
        job.progress("Merging vocabularies", 0, None)
        mined = load(writer.folder, manifest.knowledge, KnowledgeBase)
        manifest = _with_merged(writer, snapshot, manifest, mined)
    segments = list(manifest.segments)
    for place, segment in enumerate(snapshot.segments):
        if knowledge is not snapshot.knowledge or not segment.matches:
            job.progress("Matching simplexes", place, len(segments))
            matches = match_segment(segment, knowledge, snapshot.analyser)
            segments[place] = replace(segment.files, matches=writer.write(matches))
    if not manifest.links:
        job.progress("Endorsing links", 0, None)
        manifest = replace(manifest, links=writer.write(build_citation_graph(snapshot)))
    job.commit(replace(manifest, segments=tuple(segments)))


def _lacks_thesaurus(manifest: Manifest) -> bool:
    return bool(manifest.thesaurus and not manifest.merged)


def _with_merged(writer: Writer, snapshot: Snapshot, manifest: Manifest, mined: KnowledgeBase) -> Manifest:
    merged = merge_vocabularies(snapshot, mined)
    return replace(manifest, merged=writer.write(merged) if merged else None)
