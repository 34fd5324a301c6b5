"""The stages of an update. Each ends in a commit, and is searchable from then on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from semplex.indexer.job import UNSUPERVISED, Job, Supervisor
from semplex.indexer.language import settle_language
from semplex.indexer.mining.stage import (
    commit_without_remains,
    has_knowledge,
    is_knowledge_stale,
    update_knowledge,
    without_knowledge,
)
from semplex.indexer.regrading import move_grades, with_renames
from semplex.indexer.scans.counts import count_changes
from semplex.indexer.scans.stage import RECOGNISING, are_scans_read, are_scans_stale, has_scans, update_scans
from semplex.indexer.segments.revision import Revision
from semplex.indexer.sources.catalogue import Skipped
from semplex.indexer.sources.renaming import find_renames
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.indexer.topics.stage import (
    are_topics_stale,
    has_topics,
    update_topics,
    with_changes,
    without_topics,
)
from semplex.indexer.vectors.spares import keep_spare_vectors, prune_spare_vectors
from semplex.indexer.vectors.stage import (
    EMBEDDING,
    are_vectors_stale,
    update_vectors,
    without_vectors,
)


@dataclass(frozen=True)
class Stage:
    name: str
    use: str  # what it is for, in the words of the documents page
    is_built: Callable[[Manifest], bool]
    is_stale: Callable[[Job], bool]
    build: Callable[[Job], None]
    drop: Callable[[Manifest], Manifest] | None = None
    slow_step: str = (
        ""  # if it is slow: what it says of its steady work. It can pause, and nobody waits for it
    )
    setting: str = ""  # the one that switches it off
    applies: Callable[[Manifest], bool] = lambda _: True  # otherwise the index has nothing for it to do

    def is_wanted(self, manifest: Manifest) -> bool:
        is_on = not self.setting or getattr(manifest.settings, self.setting)
        return is_on and (not self.drop or bool(manifest.segments))


KEYWORD = Stage(
    "keyword",
    "finds your words",
    lambda _: True,
    lambda job: job.draft != job.manifest,
    commit_without_remains,
)
SCANS = Stage(
    "scans",
    "reads scans and pictures",
    are_scans_read,
    are_scans_stale,
    lambda job: update_scans(job, partial(_settle, supervisor=UNSUPERVISED)),
    slow_step=RECOGNISING,
    setting="ocr",
    applies=has_scans,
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
        setting="knowledge",
    ),
    Stage(
        "topics",
        "groups the documents by subject",
        has_topics,
        are_topics_stale,
        update_topics,
        without_topics,
        setting="knowledge",
    ),
    Stage(
        "vectors",
        "matches by meaning",
        lambda one: one.has_vectors,
        are_vectors_stale,
        update_vectors,
        without_vectors,
        EMBEDDING,
        setting="vectors",
    ),
    SCANS,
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
    language: str = DEFAULT_LANGUAGE  # these three are the index's settings
    recognised: bool = False
    multilingual: bool = False


def built_stages(manifest: Manifest) -> list[str]:
    return [stage.name for stage in STAGES if stage.is_built(manifest)]


def stages_of(manifest: Manifest) -> list[Stage]:
    """Those worth showing for this index."""
    return [stage for stage in STAGES if stage.applies(manifest)]


def run_stages(job: Job, revision: Revision) -> Report:
    """Commit the revision, and bring every stage up to date. The last makes revisions of its own."""
    before = job.snapshot
    _settle(job, revision, job.supervisor)
    counts, read = job.difference.counts, job.snapshot
    _build(job, [SCANS], job.supervisor)
    if ids := job.recognised:
        counts = (
            counts - count_changes(before, read, ids) + count_changes(before, job.snapshot, ids)
        ).tolist()
    notes, catalogue = list(dict.fromkeys(job.notes)), job.snapshot.catalogue
    (added, changed, deleted), settings = counts, job.manifest.settings
    return Report(
        job.snapshot.document_count, added, changed, deleted, catalogue.skipped, notes,
        catalogue.inventory.omissions.total, settings.language, settings.recognised, settings.multilingual,
    )  # fmt: skip


def _settle(job: Job, revision: Revision, supervisor: Supervisor) -> None:
    """Commit the revision without the stages that are switched off, then build those before the last.

    `supervisor` is told when each begins.
    """
    job.draft, job.difference = revision.finish(job.draft, job.supervisor.is_hurried)
    settle_language(job, revision.language)
    renames = find_renames(job.difference)
    job.draft = with_renames(job, renames)
    job.draft = keep_spare_vectors(job, renames)
    for stage in STAGES:
        if stage.drop and not stage.is_wanted(job.draft):
            job.draft = stage.drop(job.draft)
    job.draft = with_changes(job)
    _build(job, [stage for stage in STAGES if not stage.slow_step], supervisor)
    move_grades(job)
    job.supervisor.note(job.snapshot)
    _build(job, [stage for stage in STAGES if stage.slow_step and stage is not SCANS], supervisor)
    prune_spare_vectors(job)


def _build(job: Job, stages: list[Stage], supervisor: Supervisor) -> None:
    for stage in stages:
        if stage.is_wanted(job.draft) and stage.is_stale(job):
            supervisor.enter(stage.name)
            stage.build(job)
