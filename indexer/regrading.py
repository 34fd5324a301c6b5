"""Lets the user's grades and categories follow changed ids, and tells of the grades that cannot."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.corpora.formats.table import document_format
from semplex.indexer.categories import Categories
from semplex.indexer.job import Job
from semplex.indexer.judgments import Judgments
from semplex.indexer.segments.revision import Difference
from semplex.indexer.sources.catalogue import Catalogue
from semplex.indexer.sources.renaming import Version, find_copies
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.storage.store import load

SPLIT_FORMATS = ("mbox", "bibtex", "ris")  # format 1 held such a file as one document


def with_renames(job: Job, renames: Sequence[tuple[Version, Version]]) -> Manifest:
    """The draft lists the renames until the grades have followed, so that a kill orphans none."""
    if not (Judgments(job.writer.folder).folder.is_dir() or Categories(job.writer.folder).path.exists()):
        return job.draft
    wholes = _vanished_wholes(job.difference)  # likeness to one of its parts does not show what was meant
    moves = [(old.id, new.id) for old, new in renames if old.id not in wholes]
    return replace(
        job.draft, renamed=(*job.draft.renamed, *moves, *_copies(job, dict(moves)), *_sole_heirs(job, wholes))
    )


def move_grades(job: Job) -> None:
    judgments = Judgments(job.writer.folder)
    try:
        if job.manifest.renamed:
            if judgments.folder.is_dir():
                judgments.rename(job.manifest.renamed)
            Categories(job.writer.folder).rename(job.manifest.renamed)
            job.commit(replace(job.manifest, renamed=()))
    except SemplexError as error:
        job.notes.append(f"Grades could not follow their renamed files yet. {error}")
    else:
        _note_stranded(job, judgments)


def _copies(job: Job, moved: Collection[str]) -> Iterator[tuple[str, str]]:
    """For a graded file that was copied in one update and deleted in a later one."""
    try:
        graded = _marked(job).difference(moved) if job.difference.counts[2] else ()
    except SemplexError:  # whatever uses the grades reports that
        return
    if graded:
        vanished = [
            (segment, rows[np.array([id in graded for id in segment.content.ids.take(rows)], bool)])
            for segment, rows in job.difference.vanished
        ]
        stays = job.snapshot.live & ~job.difference.gone
        staying = [(one, np.flatnonzero(stays[base : base + len(one)])) for one, base in job.snapshot]
        yield from find_copies(vanished, staying)


def _marked(job: Job) -> set[str]:
    return Judgments(job.writer.folder).graded() | Categories(job.writer.folder).ids()


def _vanished_wholes(difference: Difference) -> dict[str, Document]:
    """The mailboxes and reference files that were one document, and are no longer."""
    return {
        id: segment.content.document(row)
        for segment, rows in difference.vanished
        for row, id in zip(rows.tolist(), segment.content.ids.take(rows), strict=True)
        if (kind := document_format(id)) in SPLIT_FORMATS
        and segment.content.field_values(row).get("type") == kind
    }


def _sole_heirs(job: Job, wholes: dict[str, Document]) -> Iterator[tuple[str, str]]:
    """The old and the new id of each file that held one message or entry, and still holds just that."""
    if not wholes or not job.draft.catalogue:
        return
    for entry in load(job.writer.folder, job.draft.catalogue, Catalogue).entries:
        if entry.id in wholes and entry.documents == 1:
            for segment, rows in job.difference.arrived:
                for row in rows[segment.content.origins[rows] == entry.origin].tolist():
                    if _is_all_of(wholes[entry.id], heir := segment.content.document(row, slice(0))):
                        yield entry.id, heir.id


def _is_all_of(whole: Document, part: Document) -> bool:
    """The whole had a section for each part, under its title and with its key as the anchor."""
    places = {(passage.heading, passage.anchor) for passage in whole.passages}
    openings = sum(passage.text.partition("\n\n")[0] == passage.heading for passage in whole.passages)
    if len(places) != 1 or openings > 1:
        return False
    heading, anchor = places.pop()
    return anchor == part.fields.get("citation_key") if anchor else part.title.startswith(heading)


def _note_stranded(job: Job, judgments: Judgments) -> None:
    """Every update repeats the note until the grades are mended, since nobody may have read the first."""
    try:
        graded = judgments.graded()
    except SemplexError:  # whatever uses the grades reports that
        return
    if not graded:
        return
    split = {entry.id for entry in job.snapshot.catalogue.entries if _may_be_split(entry.id, entry.documents)}
    ids = sorted(graded & (split | set(_vanished_wholes(job.difference))))
    for place in np.flatnonzero(job.snapshot.find(ids) == ABSENT).tolist() if ids else ():
        note = (
            f"The grades on {ids[place]} are kept, but match no document: each message or entry in it "
            "is now a document of its own. Grade the ones that you meant on the search page, and delete the "
            f"lines with {ids[place]} from {judgments.qrels}."
        )
        if note not in job.notes:
            job.notes.append(note)


def _may_be_split(file_id: str, documents: int) -> bool:
    return documents > 0 and document_format(file_id) in SPLIT_FORMATS
