"""Expands a subnet with the concepts on short semNet paths between its neighbouring nodes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from semplex.indexer.analyser import STOP_MARK
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.paths import Path, bridges
from semplex.search.subnet import Node

MOST_EXPANSIONS = 8
NEAR_NEIGHBOURS = 12
COST_DECAY = 2.0


@dataclass(frozen=True)
class Expansion:
    concept: str
    weight: float  # below 1, the weight of a typed word
    path: tuple[str, ...]  # through semNet, from a concept of the query
    terms: tuple[str, ...]  # those that the query lacks


def expand(nodes: Sequence[Node], knowledge: KnowledgeBase, presence: Mapping[int, float]) -> list[Expansion]:
    """Weigh each concept by its evidence: cheap paths, and its keywords' `presence` in the top passages."""
    evidence: dict[int, float] = {}
    best_paths: dict[int, tuple[int, ...]] = {}
    for cost, path in sorted(_paths(nodes, knowledge)):
        for concept in path[1:3] if len(path) != 3 else path[1:2]:
            evidence[concept] = evidence.get(concept, 0) + math.exp(-COST_DECAY * cost)
            best_paths.setdefault(concept, path)
    typed = {term for node in nodes for term in node.terms}
    weighed = []
    for concept, support in evidence.items():
        terms = [term for term in knowledge.terms(concept) if term[0] != STOP_MARK]
        keywords = knowledge.concepts.find(terms).tolist() if len(terms) > 1 else [concept]
        weight = support / (1 + support) * math.sqrt(min(presence.get(keyword, 0) for keyword in keywords))
        if weight > 0 and (new := tuple(term for term in terms if term not in typed)):
            weighed.append((weight, concept, new))
    expansions: list[Expansion] = []
    for weight, concept, new in sorted(weighed, reverse=True):
        if len(expansions) < MOST_EXPANSIONS and not typed.issuperset(new):
            labels = tuple(map(knowledge.label, best_paths[concept]))
            expansions.append(Expansion(knowledge.label(concept), weight, labels, new))
            typed.update(new)
    return expansions


def _paths(nodes: Sequence[Node], knowledge: KnowledgeBase) -> Iterator[Path]:
    """The bridges along the tree's edges, and the steps to each node's nearest neighbours."""
    for node in nodes:
        if not node.concepts:
            continue
        head = node.concepts[-1]
        above = () if node.parent is None else nodes[node.parent].concepts
        if above and above[-1] != head:
            yield from bridges(knowledge.semnet, above[-1], head)
        neighbours, costs = (array[:NEAR_NEIGHBOURS].tolist() for array in knowledge.semnet.edges(head))
        yield from ((2 * cost, (head, other)) for other, cost in zip(neighbours, costs, strict=True))
