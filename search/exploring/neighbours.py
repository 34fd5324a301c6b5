"""A concept's edges in semNet, as a person should read them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.ragged import spans
from semplex.core.strings import ABSENT
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.knowledge.semnet import (
    BROADER,
    CO_OCCURS,
    EDGES_PER_CONCEPT,
    NARROWER,
    RELATIONS,
    STRATA,
    nearest_to,
)
from semplex.search.exploring.contexts import Contexts, passage_count, sampled_share
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.meetings import find_meetings
from semplex.search.exploring.mentions import spread
from semplex.search.exploring.names import are_akin, is_in_longer_name, whole_name
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, quote

OPPOSITES = {RELATIONS[BROADER]: RELATIONS[NARROWER], RELATIONS[NARROWER]: RELATIONS[BROADER]}
MOST_READ = 300  # passages of a concept whose edges are counted on request
FEWEST_STORED = 6  # edges; a concept with fewer was mostly outside semNet's sample


class Edge(NamedTuple):
    neighbour: int
    relation: str  # what the neighbour is to the concept
    cost: float

    @property
    def is_stated(self) -> bool:
        """By a vocabulary or a definition."""
        return self.relation != RELATIONS[CO_OCCURS]


def stored_edges(glossary: Glossary, concept: int) -> list[Edge]:
    if not glossary.is_in_semnet(concept):
        return []
    neighbours, costs = glossary.knowledge.semnet.edges(concept)
    relations = glossary.knowledge.relations(concept)
    return list(map(Edge, neighbours.tolist(), relations, costs.tolist(), strict=True))


def find_edges(glossary: Glossary, concept: int) -> list[Edge]:
    """Those of semNet, and where it has few or none, those that the concept's passages give."""
    edges = stored_edges(glossary, concept)
    if len(edges) >= FEWEST_STORED:
        return edges
    known = {edge.neighbour for edge in edges}
    return edges + [edge for edge in _counted_edges(glossary, concept) if edge.neighbour not in known]


def stratum_of(glossary: Glossary, concept: int) -> str:
    """A concept that semNet lacks has the stratum of one that is mentioned as often."""
    semnet = glossary.knowledge.semnet
    if not glossary.is_in_semnet(concept):
        passages = glossary.mentions(concept).total * sampled_share(glossary.snapshot)
        if not len(semnet.passages):
            return STRATA[0]
        concept = int(np.argmin(np.abs(semnet.passages - passages)))
    return STRATA[semnet.strata[concept]]


def distinct_edges(glossary: Glossary, edges: Sequence[Edge]) -> Iterator[Edge]:
    """A vocabulary's first. A neighbour by co-occurrence gives way to a longer one that contains it."""
    yield from (edge for edge in edges if edge.is_stated)
    terms = [set(glossary.terms_of(edge.neighbour)) for edge in edges]
    for edge, own in zip(edges, terms, strict=True):
        if not edge.is_stated and not any(own < other for other in terms):
            yield edge


def named_neighbours(glossary: Glossary, concept: int, main: int) -> Iterator[tuple[Edge, str]]:
    """The edges worth showing, with the name that each neighbour has beside the concept.

    `main` is the document most devoted to the concept.
    """
    seen = [glossary.terms_of(concept)]
    for edge in distinct_edges(glossary, find_edges(glossary, concept)):
        name = (
            glossary.name(edge.neighbour) if edge.is_stated else _name_beside(glossary, concept, edge, main)
        )
        terms = glossary.terms(name)
        is_repeat = any(
            all(map(are_akin, terms, other, strict=True)) for other in seen if len(other) == len(terms)
        )
        if name and (edge.is_stated or not is_repeat):
            seen.append(terms)
            yield edge, name


def edges_among(glossary: Glossary, concepts: Sequence[int]) -> dict[tuple[int, int], Edge]:
    """One edge for each joined pair, by the places in `concepts` that it leads from and to."""
    places = {concept: place for place, concept in enumerate(concepts)}
    among: dict[tuple[int, int], Edge] = {}
    for concept, start in places.items():
        for edge in stored_edges(glossary, concept):
            end = places.get(edge.neighbour)
            if end is not None and (end, start) not in among:
                among.setdefault((start, end), edge)
    return among


def _name_beside(glossary: Glossary, concept: int, edge: Edge, main: int) -> str:
    """Empty unless running text joins them, and not merely in a document about a namesake."""
    snapshot, theirs = glossary.snapshot, glossary.mentions(edge.neighbour)
    meetings = find_meetings(glossary.mentions(concept), theirs, MENTIONS_SAMPLED)
    if main == ABSENT:
        return ""
    segment, row = snapshot.locate(main)
    mentions = [meeting.other for meeting in meetings]
    if row in glossary.mentions(concept).titled()[snapshot.segments.index(segment)]:
        mentions = mentions or theirs.within(segment, row, MENTIONS_SAMPLED)
    if not mentions:
        return ""
    if not theirs.within(segment, row, 1):
        documents = {(one.segment, int(one.segment.content.rows_at(one.position))) for one in mentions}
        namesakes = quote([meeting.one for meeting in meetings])
        if len(documents) == 1 < snapshot.document_count or all(map(is_in_longer_name, namesakes)):
            return ""
    return whole_name(quote(mentions), snapshot.analyser, glossary.name(concept))


def _counted_edges(glossary: Glossary, concept: int) -> Iterator[Edge]:
    """From the passages that mention it, and those of the documents that have it as their title."""
    snapshot, knowledge, mentions = glossary.snapshot, glossary.knowledge, glossary.mentions(concept)
    parts = []
    for (segment, positions), rows in zip(mentions.by_segment(), mentions.titled(), strict=True):
        content = segment.content
        titled = spans(content.parts[rows] + FIRST_PASSAGE, content.parts[rows + 1]).values
        parts.append(np.union1d(content.stream.parts_at(positions), titled))
    if not (count := sum(map(len, parts))):
        return
    read = [spread(own, -(-MOST_READ * len(own) // count)) for own in parts]
    contexts, share = Contexts.read(snapshot.segments, read, knowledge), sampled_share(snapshot)
    nearest = nearest_to(
        contexts.mentions, count * share, knowledge.semnet.passages, passage_count(snapshot) * share
    )
    own, found = set(glossary.keywords_of(concept).tolist()), 0
    for neighbour, cost in zip(*(column.tolist() for column in nearest), strict=True):
        if own.isdisjoint(knowledge.members[neighbour].tolist()):
            yield Edge(neighbour, RELATIONS[CO_OCCURS], cost)
            if (found := found + 1) == EDGES_PER_CONCEPT:
                return
