"""The labels of vocabularies and acronyms: where a query has them, and which documents do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, encode
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, tokens
from semplex.knowledge.base import MergedBase
from semplex.knowledge.naming import Named
from semplex.knowledge.sample import SPACE
from semplex.knowledge.semnet import SYNONYM

LONGEST_LABEL = 8  # words
MOST_WORDS = 200  # of a query, that are searched for labels
CASE_SAMPLE = 12  # documents that are read to tell an acronym from an ordinary word
LEAST_CAPITALISED = 0.7


class Label(NamedTuple):
    concept: int
    written: str  # as its vocabulary or definition has it
    terms: list[str]

    @staticmethod
    def of(concept: int, knowledge: MergedBase) -> Label:
        (entry,) = knowledge.stated.find([knowledge.concepts[concept]]).tolist()
        return Label(concept, knowledge.spellings[entry].tobytes().decode(), knowledge.terms(concept))

    @property
    def keywords(self) -> list[str]:
        return [term for term in self.terms if term[0] != STOP_MARK]

    @property
    def is_acronym(self) -> bool:
        return len(self.terms) == 1 and self.written[1:] != self.written[1:].lower()


def synonyms_of(concept: int, knowledge: MergedBase) -> list[tuple[int, float]]:
    """Each synonym and the certainty that it means the same, the most certain first."""
    neighbours, costs = knowledge.semnet.edges(concept)
    begin = knowledge.semnet.neighbours.starts[concept]
    is_synonym = knowledge.edge_relations[begin : begin + len(costs)] == SYNONYM
    return list(zip(neighbours[is_synonym].tolist(), (1 - costs[is_synonym]).tolist(), strict=True))


def typed_labels(text: str, snapshot: Snapshot) -> Iterator[tuple[Label, int, int]]:
    """The labels that have synonyms, with their characters: the longest match first, from the left.

    A stop word, or an acronym that the collection uses as an ordinary word, counts only in capitals.
    """
    knowledge = snapshot.knowledge
    if not isinstance(knowledge, MergedBase):
        return
    found = list(tokens(text))[:MOST_WORDS]
    terms = [snapshot.analyser.terms(word)[0] for word, _, _ in found]
    named = Named.find(knowledge.stated, encode(terms), np.ones(len(terms), bool), LONGEST_LABEL)
    labels: dict[tuple[int, int], tuple[Label, int, int]] = {}
    for first, last, entry in named.tolist():
        concept = knowledge.concepts.find([knowledge.stated[entry]]).item()
        if not synonyms_of(concept, knowledge):
            continue
        label, start, end = Label.of(concept, knowledge), found[first][1], found[last - 1][2]
        is_stressed = text[start:end].removesuffix("s").isupper() and (len(terms) == 1 or not text.isupper())
        if (label.is_acronym and is_stressed) or not is_ordinary(label, snapshot):
            labels[first, last] = label, start, end
    if labels:
        named = named.where(np.array([(first, last) in labels for first, last, _ in named.tolist()]))
        yield from (labels[first, last] for first, last, _ in named.longest_first().tolist())


def is_ordinary(label: Label, snapshot: Snapshot) -> bool:
    """Whether it is only stop words, like `WHO`, or an acronym that documents often have in lower case."""
    if not label.keywords or not label.is_acronym:
        return not label.keywords
    documents, _ = holders(label.terms, snapshot)
    acronym, verdicts = label.written.removesuffix("s").encode(), []
    for document in documents[:: max(1, len(documents) // CASE_SAMPLE)].tolist():
        segment, row = snapshot.locate(document)
        parts, text = segment.content.parts, segment.content.text
        written = text.values[text.starts[parts[row]] : text.starts[parts[row + 1]]].tobytes()
        verdicts.append(acronym in written)
    return sum(verdicts) < LEAST_CAPITALISED * len(verdicts)


def holders(terms: Sequence[str], snapshot: Snapshot, gap: int = SPACE) -> tuple[Array, Array]:
    """The live documents that have the terms as a phrase, ascending, and how often each does."""
    documents, counts = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for segment, base in snapshot:
        numbers = segment.postings.terms.find(terms)
        if ABSENT not in numbers:
            phrase = Ragged(numbers, np.array([0, len(numbers)]))
            found = find_phrases(segment, phrase, np.full(len(numbers), gap, np.uint8))
            rows, frequencies = np.unique(segment.content.rows_at(found.values), return_counts=True)
            documents.append(rows[segment.live[rows]] + base)
            counts.append(frequencies[segment.live[rows]])
    return np.concatenate(documents).astype(np.int32), np.concatenate(counts)
