"""Lets the user's grades follow documents whose ids have changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.job import Job
from semplex.indexer.judgments import Judgments
from semplex.indexer.sources.renaming import Version
from semplex.indexer.storage.manifest import Manifest


def with_renames(job: Job, renames: Sequence[tuple[Version, Version]]) -> Manifest:
    """The draft lists the renames until the grades have followed, so that a kill orphans none."""
    if not Judgments(job.writer.folder).folder.is_dir():
        return job.draft
    return replace(job.draft, renamed=(*job.draft.renamed, *((old.id, new.id) for old, new in renames)))


def move_grades(job: Job) -> None:
    try:
        if job.manifest.renamed:
            Judgments(job.writer.folder).rename(job.manifest.renamed)
            job.commit(replace(job.manifest, renamed=()))
    except SemplexError as error:
        job.notes.append(f"Grades could not follow their renamed files yet. {error}")
