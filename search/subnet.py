"""A query as a rooted tree of concepts (Roy 2013, chapter 6)."""

from dataclasses import dataclass

from semplex.indexer.analyser import STOP_MARK, Analyser, tokens
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.collocations import LONGEST
from semplex.knowledge.semnet import STRATA
from semplex.knowledge.strings import ABSENT


@dataclass(frozen=True)
class Node:
    text: str
    start: int
    end: int
    stratum: str
    parent: int | None  # a place among the nodes
    relation: str  # the words on the edge to the parent
    terms: tuple[str, ...]
    concepts: tuple[int, ...]  # those of the knowledge base that cover the words; the head's is last
    role: str  # topic, action or frame


def parse_subnet(text: str, analyser: Analyser, knowledge: KnowledgeBase | None) -> list[Node]:
    """Take the longest concept at each word, and hang each on the one before."""
    found = list(tokens(text))
    terms = [analyser.terms(word)[0] for word, _, _ in found]
    nodes: list[Node] = []
    at = 0
    while at < len(terms):
        size = 1
        if terms[at][0] != STOP_MARK:
            concepts = (
                knowledge.find([terms[at:end] for end in range(at + 1, min(at + LONGEST, len(terms)) + 1)])
                if knowledge
                else [ABSENT]
            )
            size = max((i + 1 for i, concept in enumerate(concepts) if concept != ABSENT), default=1)
            concept, start, end = int(concepts[size - 1]), found[at][1], found[at + size - 1][2]
            stratum = STRATA[knowledge.semnet.strata[concept] if knowledge and concept != ABSENT else 0]
            parent, relation = (len(nodes) - 1, text[nodes[-1].end : start].strip()) if nodes else (None, "")
            nodes.append(
                Node(
                    text[start:end],
                    start,
                    end,
                    stratum,
                    parent,
                    relation,
                    tuple(terms[at : at + size]),
                    () if concept == ABSENT else (concept,),
                    "topic",
                )
            )
        at += size
    return nodes
