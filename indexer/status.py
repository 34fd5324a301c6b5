"""Plain summaries of an index, ready to print or to send as JSON."""

import os
from typing import TypedDict

import numpy as np
from msgspec import to_builtins

from semplex.corpora.files.decoding import printable
from semplex.corpora.files.exclusions import MEANINGS
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.stages import built_stages
from semplex.indexer.text.languages import describe_language
from semplex.indexer.vectors.model import origin_of


class SkippedFile(TypedDict):
    id: str
    reason: str


class LeftOutFiles(TypedDict):
    """All that is left out for one reason. A folder counts once, whatever it holds."""

    reason: str
    meaning: str
    files: int
    folders: int
    extensions: dict[str, int]
    examples: list[str]


class Unavailable(TypedDict):
    """A source or a folder in one. Its documents stay searchable until it is back, or forgotten."""

    path: str
    reason: str
    documents: int


class Holdings(TypedDict):
    """The four counts of the knowledge stage are None without it."""

    documents: int
    passages: int
    words: int
    language: str
    language_label: str  # for people: also whether it was recognised, and is the only one
    stages: list[str]
    model: str | None  # that makes the vectors
    embedded: float  # the share of the passages that have their vector
    concepts: int | None
    simplexes: int | None
    links: int | None
    endorsed: int | None
    unavailable: list[Unavailable]
    vocabularies: list[str]
    settings: dict[str, str | int | bool]
    format: int
    generation: int
    segments: int
    bytes: int
    skipped: list[SkippedFile]
    left_out: list[LeftOutFiles]
    tuned: dict[str, dict[str, float]]  # by column and signal


class Status(Holdings):
    sources: list[str]


def describe_index(snapshot: Snapshot, tuned: dict[str, dict[str, float]]) -> Status:
    manifest, knowledge, links = snapshot.manifest, snapshot.knowledge, snapshot.links
    inventory, settings = snapshot.catalogue.inventory, manifest.settings
    passages = [
        (np.diff(segment.content.parts) - FIRST_PASSAGE)[segment.live] for segment in snapshot.segments
    ]
    return {
        "documents": snapshot.document_count,
        "passages": sum(int(counts.sum()) for counts in passages),
        "words": snapshot.word_count,
        "language": settings.language,
        "language_label": describe_language(settings.language, settings.recognised, settings.multilingual),
        "stages": built_stages(manifest),
        "model": origin_of(manifest.model) if manifest.model else None,
        "embedded": snapshot.coverage.share,
        "concepts": len(knowledge.concepts) if knowledge else None,
        "simplexes": len(knowledge.simplexes) if knowledge else None,
        "links": len(links.endorsements) if links else None,
        "endorsed": int(np.count_nonzero(links.endorsements)) if links else None,
        "sources": [source.path for source in manifest.sources],
        "unavailable": [
            {"path": printable(os.fsdecode(gap.path)), "reason": gap.reason, "documents": count}
            for gap in inventory.gaps
            if gap.is_unavailable and ((count := inventory.count_documents(gap.path)) or not gap.name)
        ],
        "vocabularies": [file.path for file in manifest.vocabularies],
        "settings": to_builtins(settings),
        "format": manifest.format,
        "generation": manifest.generation,
        "segments": len(manifest.segments),
        "bytes": sum(file.size for file in manifest.files),
        "skipped": to_builtins(snapshot.catalogue.skipped),
        "left_out": [
            to_builtins(tally) | {"meaning": MEANINGS[tally.reason]} for tally in inventory.omissions.tallies
        ],
        "tuned": tuned,
    }
