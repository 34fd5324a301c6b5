"""The knowledge base: concepts, the maximal simplexes over them, and semNet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings
from semplex.knowledge.semnet import CO_OCCURS, RELATIONS, SYNONYM, SemNet
from semplex.knowledge.senses import Senses, term_of
from semplex.knowledge.synsets import Synsets


@dataclass(frozen=True)
class KnowledgeBase:
    """Concepts are numbered keywords first, then the multi-word ones."""

    concepts: Strings  # the keys of a concept's words, joined by spaces
    labels: Ragged  # by concept: how the collection usually writes it, in UTF-8
    members: Ragged  # by concept: its keywords
    idf: Array  # by keyword: log2(N / df) when the base was mined
    simplexes: Ragged  # keywords, longest simplex first
    holders: Ragged  # by keyword: the simplexes that it is a vertex of
    semnet: SemNet
    senses: Senses = field(default_factory=Senses, kw_only=True)

    @cached_property
    def associations(self) -> SemNet:
        """semNet without the edges between synonyms, which match under rules of their own."""
        return self.semnet

    def label(self, concept: int) -> str:
        return self.labels[concept].tobytes().decode()

    def terms(self, concept: int) -> list[str]:
        return list(map(term_of, self.concepts[concept].split(" ")))

    def keyword_terms(self, keywords: Array) -> list[str]:
        """Several may have the same."""
        return list(map(term_of, self.concepts.take(keywords)))

    def keys(self, words: Sequence[str], terms: Sequence[str]) -> list[str]:
        """What `concepts` calls each folded word, given its term. See senses.py."""
        return self.senses.keys(words, terms)

    def relations(self, concept: int) -> list[str]:
        """Beside `semnet.edges(concept)`: what each neighbour is to the concept, one of RELATIONS."""
        return [RELATIONS[CO_OCCURS]] * len(self.semnet.neighbours[concept])

    def find(self, phrases: Sequence[Sequence[str]]) -> Array:
        """The concept that each sequence of keys names, or ABSENT."""
        return self.concepts.find([" ".join(keys) for keys in phrases])

    def find_keywords(self, keys: Ragged) -> Array:
        """The keyword that each key, in UTF-8, is, or ABSENT. Other concepts can be one word too."""
        concepts = self.concepts.find_rows(keys)
        return np.where(concepts < len(self.idf), concepts, ABSENT)


@dataclass(frozen=True)
class MergedBase(KnowledgeBase):
    """A mined base with vocabularies and acronyms. The concepts that only they have come last."""

    edge_relations: Array  # beside semnet.neighbours.values: a place in RELATIONS
    mined_count: int  # the concepts before this one come from the collection
    stated: Strings  # the concepts that a vocabulary or a definition names
    spellings: Ragged  # beside stated: how it writes them, in UTF-8
    acronyms: Coded  # the terms of the acronyms and phrases that the collection defines
    synsets: Synsets = field(default_factory=Synsets, kw_only=True)  # WordNet, if it is a vocabulary
    # Beside edge_relations, if WordNet has added to them: its own edges expand no query.
    is_association: Array = field(default_factory=lambda: np.empty(0, bool), kw_only=True)

    @cached_property
    def associations(self) -> SemNet:
        semnet = self.semnet
        kept = self.is_association if len(self.is_association) else self.edge_relations != SYNONYM
        costs, likelihoods = semnet.costs[kept], semnet.likelihoods[kept]
        return replace(semnet, neighbours=semnet.neighbours.where(kept), costs=costs, likelihoods=likelihoods)

    def relations(self, concept: int) -> list[str]:
        begin, end = self.semnet.neighbours.starts[concept : concept + 2]
        return [RELATIONS[relation] for relation in self.edge_relations[begin:end].tolist()]


@dataclass(frozen=True)
class Matches:
    """One segment, matched against a knowledge base."""

    keywords: Array  # by word of the segment: its keyword, OTHER_WORD or CONNECTOR
    documents: Ragged  # by simplex: the rows that hold it, ascending
