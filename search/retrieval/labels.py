"""The labels of vocabularies and acronyms, and the documents that have them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.mining.capitals import CASE_SAMPLE, are_mostly_acronyms, in_capitals, is_acronym, spelled
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK
from semplex.knowledge.sample import SPACE
from semplex.knowledge.senses import Senses, term_of
from semplex.search.exploring.mentions import Mentions, spread

NO_SENSES = Senses()


class Label(NamedTuple):
    written: str  # as its vocabulary or definition has it
    keys: tuple[str, ...]
    is_from_wordnet: bool = False  # and so a guess, beside what the user or a document has stated

    @property
    def terms(self) -> list[str]:
        return list(map(term_of, self.keys))

    @property
    def keywords(self) -> list[str]:
        return [term for term in self.terms if term[0] != STOP_MARK]

    @property
    def is_acronym(self) -> bool:
        return len(self.keys) == 1 and is_acronym(self.written)


class Typed(NamedTuple):
    """A label in a query."""

    label: Label
    start: int  # its characters
    end: int
    synonyms: list[tuple[Label, float]]  # with the certainty that each means the same, the most certain first


def holders(terms: Sequence[str], snapshot: Snapshot, gap: int = SPACE) -> tuple[Array, Array]:
    """The live documents that have the terms as a phrase, ascending, and how often each does."""
    return _counted(Mentions.find(snapshot.segments, terms, NO_SENSES, gap).positions, snapshot)


def label_holders(label: Label, snapshot: Snapshot) -> tuple[Array, Array]:
    """As `holders`, but an acronym must be in capitals, and a word in the label's sense of its stem."""
    assert snapshot.knowledge
    if not label.is_acronym:
        return _counted(
            Mentions.find(snapshot.segments, label.keys, snapshot.knowledge.senses).positions, snapshot
        )
    mentions = Mentions.find(snapshot.segments, label.terms, NO_SENSES).by_segment()
    return _counted([in_capitals(label.written, *own) for own in mentions], snapshot)


def is_ordinary(label: Label, snapshot: Snapshot, choose: Callable[[Array], Array] | None = None) -> bool:
    """Whether it is only stop words, like `WHO`, or an acronym that documents often have in lower case.

    Of the documents with its letters, `choose` gives those that decide. If it gives none, all do.
    """
    if not label.keywords or not label.is_acronym:
        return not label.keywords
    mentions = Mentions.find(snapshot.segments, label.terms, NO_SENSES).by_segment()
    found = [spelled(label.written, *own) for own in mentions]
    if choose and len(chosen := choose(_counted(found, snapshot)[0])):
        pairs = zip(found, _documents(found, snapshot), strict=True)
        found = [positions[np.isin(documents, chosen)] for positions, documents in pairs]
    total = max(1, sum(map(len, found)))
    samples = [spread(positions, -(-CASE_SAMPLE * len(positions) // total)) for positions in found]
    rows = [Ragged(sample, np.array([0, len(sample)])) for sample in samples]
    return not are_mostly_acronyms([label.written], snapshot, rows).item()


def _documents(positions: Sequence[Array], snapshot: Snapshot) -> list[Array]:
    pairs = zip(snapshot, positions, strict=True)
    return [segment.content.rows_at(own) + base for (segment, base), own in pairs]


def _counted(positions: Sequence[Array], snapshot: Snapshot) -> tuple[Array, Array]:
    """`positions` is by segment."""
    documents = np.concatenate([np.empty(0, np.int32), *_documents(positions, snapshot)])
    return np.unique(documents.astype(np.int32), return_counts=True)
