"""One whole generation of an index, as readers and the writer both see it."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import ABSENT, encode
from semplex.indexer.segments.segment import Segment
from semplex.indexer.sources.catalogue import Catalogue, Inventory
from semplex.indexer.storage.manifest import MANIFEST, DamagedIndexError, Manifest, read_manifest
from semplex.indexer.storage.store import load
from semplex.indexer.text.analyser import RULES, Analyser
from semplex.indexer.vectors.coverage import Coverage
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.erank import CitationGraph
from semplex.knowledge.topics.space import TopicSpace


class Snapshot:
    """Maps every file at once, so later commits cannot take anything away from it.

    Documents are numbered through the segments in order, deleted ones included.
    """

    def __init__(self, folder: Path, manifest: Manifest, earlier: Snapshot | None = None) -> None:
        if manifest.analyser > RULES:
            raise SemplexError(f"A newer version of semplex analysed {folder}. Upgrade semplex.")
        known = {segment.files: segment for segment in earlier.segments} if earlier else {}
        self.folder, self.manifest = folder, manifest
        self.has_vectors = manifest.has_vectors
        self.analyser = Analyser(manifest.settings.language, manifest.analyser)
        self.segments: list[Segment] = [
            known.get(files) or Segment(folder, files) for files in manifest.segments
        ]
        self.bases = [0, *accumulate(map(len, self.segments))]
        self.coverage = Coverage(folder, manifest, self.segments)
        self.catalogue = (
            load(folder, manifest.catalogue, Catalogue) if manifest.catalogue else Catalogue.of(Inventory())
        )
        knowledge, kind = (
            (manifest.merged, MergedBase) if manifest.merged else (manifest.knowledge, KnowledgeBase)
        )
        self.knowledge: KnowledgeBase | None = load(folder, knowledge, kind) if knowledge else None
        self.links = load(folder, manifest.links, CitationGraph) if manifest.links else None
        self.topics = load(folder, manifest.topics, TopicSpace) if manifest.topics else None

    @staticmethod
    def open(folder: Path, earlier: Snapshot | None = None) -> Snapshot:
        """The latest commit. Segments that `earlier` has mapped already are shared with it."""
        manifest = read_manifest(folder)
        while True:
            try:
                return Snapshot(folder, manifest, earlier)
            except DamagedIndexError:
                tried, manifest = manifest, read_manifest(folder)
                if manifest == tried:  # otherwise a commit removed the files while we opened them
                    raise

    @staticmethod
    def open_or_blank(folder: Path) -> Snapshot:
        return Snapshot.open(folder) if (folder / MANIFEST).exists() else Snapshot(folder, Manifest())

    def __iter__(self) -> Iterator[tuple[Segment, int]]:
        """Each segment, and the number of its first document."""
        return zip(self.segments, self.bases, strict=False)

    @cached_property
    def live(self) -> Array:
        return np.concatenate([np.empty(0, bool), *(segment.live for segment in self.segments)])

    @cached_property
    def lengths(self) -> Array:
        return np.concatenate(
            [np.empty(0, np.int32), *(segment.postings.lengths for segment in self.segments)]
        )

    @cached_property
    def passage_starts(self) -> Array:
        """Each document's first among all passages, and an entry for the end. A bare title counts as one."""
        sizes = (np.diff(segment.content.vector_starts) for segment in self.segments)
        return starts_of(np.concatenate([np.empty(0, np.int64), *sizes]))

    @cached_property
    def document_count(self) -> int:
        return int(np.count_nonzero(self.live))

    @cached_property
    def word_count(self) -> int:
        return sum(segment.word_count for segment in self.segments)

    def locate(self, document: int) -> tuple[Segment, int]:
        """A document's segment and row."""
        place = bisect_right(self.bases, document) - 1
        return self.segments[place], document - self.bases[place]

    def identify(self, document: int) -> str:
        segment, row = self.locate(document)
        return segment.content.ids[row]

    def identify_all(self, documents: Array) -> list[str]:
        if len(self.segments) == 1:  # the usual case, where reading the ids together is faster
            return self.segments[0].content.ids.take(documents)
        return list(map(self.identify, documents.tolist()))

    def find(self, ids: Sequence[str]) -> Array:
        """The live document with each id, or ABSENT."""
        documents, encoded = np.full(len(ids), ABSENT, np.int32), encode(ids)
        for segment, base in self:
            rows = segment.content.ids.find_rows(encoded)
            is_here = (rows != ABSENT) & segment.live[rows]
            documents[is_here] = rows[is_here] + base
        return documents

    def find_one(self, id: str) -> int:
        """The document that a person means by an id, or ABSENT. Accents may be composed or not."""
        id = id.encode(errors="replace").decode()
        documents = self.find([id, unicodedata.normalize("NFC", id)]).tolist()
        return next((document for document in documents if document != ABSENT), ABSENT)

    def missing_terms(self, terms: Ragged) -> Array:
        """The places of the UTF-8 terms that no segment has, not even in a deleted document."""
        places = np.arange(len(terms))
        for segment in self.segments:
            places = places[segment.postings.terms.find_rows(terms.take(places)) == ABSENT]
        return places

    def holders(self, simplexes: Array) -> Ragged:
        """For each of the simplexes, the live documents that hold it, ascending."""
        rows, documents = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for segment, base in self:
            if segment.matches:
                held = segment.matches.documents.take(simplexes)
                held = held.where(segment.live[held.values])
                rows.append(held.rows)
                documents.append(held.values + base)
        return Ragged.grouped(np.concatenate(rows), np.concatenate(documents), len(simplexes))

    def file_address(self, id: str) -> str:
        """The `file:` URL of a document that is a file of its own, or nothing."""
        path = self.catalogue.paths.get(id)
        return Path(os.fsdecode(path)).as_uri() if path else ""
