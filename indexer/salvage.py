"""What a rebuild starts from: whatever is intact of the last commit. The rest it makes anew."""

from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.mining.stage import without_knowledge
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.postings import Postings
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.check import is_intact
from semplex.indexer.storage.manifest import (
    MANIFEST,
    DamagedIndexError,
    Manifest,
    SegmentFiles,
    StoredFile,
    read_manifest,
)
from semplex.indexer.storage.store import Writer, load
from semplex.indexer.text.analyser import RULES, Analyser
from semplex.indexer.topics.stage import without_topics


def salvage(writer: Writer, has_sources: bool, language: str | None) -> Snapshot:
    """Its documents serve for those that cannot be read now, and its vectors and transcripts took long."""
    folder = writer.folder
    old = _last_manifest(folder, has_sources)
    language = language or old.settings.language

    def intact(file: StoredFile | None) -> StoredFile | None:
        return file if file and is_intact(folder, file) else None

    segments = []
    for files in old.segments:
        if intact(files.content) and intact(files.tombstones) == files.tombstones:
            postings = intact(files.postings) or writer.write(
                Postings.invert(
                    load(folder, files.content, Content), Analyser(language), old.settings.title_weight
                )
            )
            segments.append(
                SegmentFiles(files.content, postings, files.tombstones, vectors=intact(files.vectors))
            )
        elif old.has_unfiled:
            raise SemplexError(
                f"The index in {folder} is damaged, and held the only copy of documents added from Python. "
                "Restore it from a backup, or build a new index in another folder."
            )
        else:
            old = replace(old, spare_vectors=(*old.spare_vectors, *filter(None, [files.vectors])))
    manifest = replace(
        without_topics(without_knowledge(old)),
        analyser=RULES,
        settings=replace(old.settings, language=language),
        sample_after=old.sample_after if language == old.settings.language else None,
        segments=tuple(segments),
        catalogue=intact(old.catalogue),
        thesaurus=intact(old.thesaurus) if language == old.settings.language else None,
        spare_vectors=tuple(filter(intact, old.spare_vectors)),
        scans=(scans := intact(old.scans)),
        transcripts=tuple(filter(intact, old.transcripts)),
        waiting_scans=old.waiting_scans if scans else 0,
    )
    return Snapshot(folder, manifest)


def _last_manifest(folder: Path, has_sources: bool) -> Manifest:
    try:
        return read_manifest(folder) if (folder / MANIFEST).exists() else Manifest()
    except DamagedIndexError as error:
        if has_sources:
            return Manifest()
        raise SemplexError(
            f"The index in {folder} has lost its sources. Name them: `semplex index --rebuild FOLDER`."
        ) from error
