"""The stages of an update. Each ends in a commit, and is searchable from then on."""

from collections.abc import Callable
from dataclasses import dataclass

from semplex.indexer.job import Job
from semplex.indexer.mining.stage import (
    commit_without_remains,
    has_knowledge,
    is_knowledge_stale,
    update_knowledge,
    without_knowledge,
)
from semplex.indexer.regrading import move_grades, with_renames
from semplex.indexer.segments.revision import Revision
from semplex.indexer.sources.catalogue import Skipped
from semplex.indexer.sources.renaming import find_renames
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.vectors.spares import keep_spare_vectors, prune_spare_vectors
from semplex.indexer.vectors.stage import (
    EMBEDDING,
    are_vectors_stale,
    update_vectors,
    without_vectors,
)


@dataclass(frozen=True)
class Stage:
    name: str  # also that of the setting which switches it off, if it can be dropped
    use: str  # what it is for, in the words of the documents page
    is_built: Callable[[Manifest], bool]
    is_stale: Callable[[Job], bool]
    build: Callable[[Job], None]
    drop: Callable[[Manifest], Manifest] | None = None
    slow_step: str = (
        ""  # if it is slow: what it says of its steady work. It can pause, and nobody waits for it
    )

    def is_wanted(self, manifest: Manifest) -> bool:
        return not self.drop or (bool(manifest.segments) and getattr(manifest.settings, self.name))


KEYWORD = Stage(
    "keyword",
    "finds your words",
    lambda _: True,
    lambda job: job.draft != job.manifest,
    commit_without_remains,
)
STAGES = (
    KEYWORD,
    Stage(
        "knowledge",
        "adds related concepts",
        has_knowledge,
        is_knowledge_stale,
        update_knowledge,
        without_knowledge,
    ),
    Stage(
        "vectors",
        "matches by meaning",
        lambda one: one.has_vectors,
        are_vectors_stale,
        update_vectors,
        without_vectors,
        EMBEDDING,
    ),
)
SLOW_STAGES = {stage.name: stage.slow_step for stage in STAGES if stage.slow_step}


@dataclass(frozen=True)
class Report:
    """What an update did, in documents."""

    documents: int
    added: int
    changed: int
    deleted: int
    skipped: list[Skipped]
    notes: list[str]  # what is unavailable, and why a stage was left out
    left_out: int = 0  # files and folders, on purpose; the status says why


def built_stages(manifest: Manifest) -> list[str]:
    return [stage.name for stage in STAGES if stage.is_built(manifest)]


def run_stages(job: Job, revision: Revision) -> Report:
    """Commit the revision without the stages that are switched off, then bring the others up to date."""
    job.draft, job.difference = revision.finish(job.draft, job.supervisor.is_hurried)
    renames = find_renames(job.difference)
    job.draft = with_renames(job, renames)
    job.draft = keep_spare_vectors(job, renames)
    for stage in STAGES:
        if stage.drop and not stage.is_wanted(job.draft):
            job.draft = stage.drop(job.draft)
    _build(job, [stage for stage in STAGES if not stage.slow_step])
    move_grades(job)
    job.supervisor.note(job.snapshot)
    _build(job, [stage for stage in STAGES if stage.slow_step])
    prune_spare_vectors(job)
    catalogue = job.snapshot.catalogue
    left_out = catalogue.inventory.omissions.total
    return Report(job.snapshot.document_count, *job.difference.counts, catalogue.skipped, job.notes, left_out)


def _build(job: Job, stages: list[Stage]) -> None:
    for stage in stages:
        if stage.is_wanted(job.draft) and stage.is_stale(job):
            job.supervisor.enter(stage.name)
            stage.build(job)
