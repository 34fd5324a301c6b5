"""A concept's edges in semNet, as a person should read them."""

from collections.abc import Iterator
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


def _edges(knowledge: KnowledgeBase, concept: int) -> list[Edge]:
    neighbours, costs = knowledge.semnet.edges(concept)
    return list(map(Edge, neighbours.tolist(), knowledge.relations(concept), costs.tolist()))
