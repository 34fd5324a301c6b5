"""A concept's edges in semNet, as a person should read them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.semnet import BROADER, CO_OCCURS, NARROWER, RELATIONS

OPPOSITES = {RELATIONS[BROADER]: RELATIONS[NARROWER], RELATIONS[NARROWER]: RELATIONS[BROADER]}


class Edge(NamedTuple):
    neighbour: int
    relation: str  # what the neighbour is to the concept
    cost: float


def distinct_edges(knowledge: KnowledgeBase, concept: int) -> Iterator[Edge]:
    """A vocabulary's first. A neighbour by co-occurrence gives way to a longer one that contains it."""
    edges = _edges(knowledge, concept)
    yield from (edge for edge in edges if edge.relation != RELATIONS[CO_OCCURS])
    terms = [set(knowledge.terms(edge.neighbour)) for edge in edges]
    for edge, own in zip(edges, terms, strict=True):
        if edge.relation == RELATIONS[CO_OCCURS] and not any(own < other for other in terms):
            yield edge


def edge_between(knowledge: KnowledgeBase, one: int, other: int) -> Edge:
    """From `one` to `other`, whichever of them lists the edge."""
    for edge in _edges(knowledge, one):
        if edge.neighbour == other:
            return edge
    back = next(edge for edge in _edges(knowledge, other) if edge.neighbour == one)
    return Edge(other, OPPOSITES.get(back.relation, back.relation), back.cost)


def edges_among(knowledge: KnowledgeBase, concepts: Sequence[int]) -> dict[tuple[int, int], Edge]:
    """One edge for each joined pair, by the places in `concepts` that it leads from and to."""
    places = {concept: place for place, concept in enumerate(concepts)}
    among: dict[tuple[int, int], Edge] = {}
    for concept, start in places.items():
        for edge in _edges(knowledge, concept):
            end = places.get(edge.neighbour)
            if end is not None and (end, start) not in among:
                among.setdefault((start, end), edge)
    return among


def _edges(knowledge: KnowledgeBase, concept: int) -> list[Edge]:
    neighbours, costs = knowledge.semnet.edges(concept)
    return list(map(Edge, neighbours.tolist(), knowledge.relations(concept), costs.tolist(), strict=False))
