"""Expands a subnet with the concepts on short semNet paths from and between its nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import STOP_MARK
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.paths import DIRECT, Reach, reach
from semplex.search.subnet import Node

MOST_EXPANSIONS = 12
MOST_SOURCES = 32  # concepts of the query
COST_DECAY = 2.0
BRIDGE_GAIN = 4.0  # for lying between two neighbours in the subnet, and not just near one
PRESENCE_POWER = 0.5
STAND_IN_GAIN, HIGHEST_STAND_IN = 1.5, 0.7


@dataclass(frozen=True)
class Expansion:
    concept: str
    weight: float  # below 1, the weight of a typed word
    path: tuple[str, ...]  # through semNet: from a concept of the query, and on to its neighbour if it can
    terms: tuple[str, ...]  # those that the query and stronger expansions lack
    stands_for: dict[str, float]  # by typed term: how far it can take that one's place, below 1


def follow_paths(
    sources: Array, ties: Array, typed: Sequence[str], knowledge: KnowledgeBase, presence: Array
) -> list[Expansion]:
    """Weigh each concept by its evidence: cheap paths, and its keywords' `presence` in the contexts."""
    found = reach(knowledge.associations, sources, knowledge.members, presence)
    nearness = np.exp(-COST_DECAY * found.costs)
    support = nearness.sum(axis=1) + BRIDGE_GAIN * ((nearness @ ties) * nearness).sum(axis=1)
    weights = support / (1 + support) * found.presence**PRESENCE_POWER
    strengths = np.minimum(
        STAND_IN_GAIN * nearness * found.presence[:, None] ** PRESENCE_POWER, HIGHEST_STAND_IN
    )
    source_terms = [knowledge.terms(source) for source in sources.tolist()]
    known = set(typed)
    expansions: list[Expansion] = []
    for row in np.argsort(-weights, kind="stable").tolist():
        concept = int(found.concepts[row])
        if new := tuple(
            term
            for term in dict.fromkeys(knowledge.terms(concept))
            if term[0] != STOP_MARK and term not in known
        ):
            path = tuple(map(knowledge.label, _path(found, row, sources, ties)))
            pairs = zip(source_terms, strengths[row].tolist(), strict=True)
            stands_for = {term: strength for terms, strength in pairs if strength for term in terms}
            expansions.append(Expansion(knowledge.label(concept), float(weights[row]), path, new, stands_for))
            known.update(new)
            if len(expansions) == MOST_EXPANSIONS:
                break
    return expansions


def subnet_concepts(nodes: Sequence[Node]) -> tuple[Array, Array]:
    """The subnet's concepts, and a matrix that marks those which are neighbours in it."""
    concepts = list(dict.fromkeys(concept for node in nodes for concept in node.concepts))[:MOST_SOURCES]
    places = {concept: place for place, concept in enumerate(concepts)}
    ties = np.zeros((len(concepts), len(concepts)))
    for node in nodes:
        chain = node.concepts + (nodes[node.parent].concepts[-1:] if node.parent is not None else ())
        for one, other in pairwise(chain):
            if one != other and one in places and other in places:
                ties[places[one], places[other]] = ties[places[other], places[one]] = 1
    return np.array(concepts, np.int32), ties


def _path(found: Reach, row: int, sources: Array, ties: Array) -> list[int]:
    costs, middles = found.costs[row], found.middles[row]
    start = costs.argmin()
    path = [sources[start], middles[start], found.concepts[row]]
    onward = np.where(ties[start] > 0, costs, np.inf)
    end = onward.argmin()
    if onward[end] < np.inf and (middles[end] == DIRECT or middles[end] not in path):
        path += [middles[end], sources[end]]
    return [concept for concept in dict.fromkeys(path) if concept != DIRECT]
