"""Writes the knowledge base in open formats, a record at a time."""

import json
import os
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.languages import LANGUAGES
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.semnet import BROADER, CO_OCCURS, RELATED
from semplex.knowledge.senses import SENSE_MARK

PREAMBLE = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
NAMESPACE = "urn:semplex:concept:"
PROPERTIES = {
    "co-occurs": "skos:related",
    "related": "skos:related",
    "broader": "skos:broader",
    "narrower": "skos:narrower",
    "synonym": "skos:closeMatch",
}


def export_knowledge(index: str | os.PathLike[str], part: str = "semnet") -> Iterator[str]:
    """Whole lines of one part: `semnet` as SKOS Turtle, or `simplexes` or `erank` as JSONL."""
    if part not in PARTS:
        raise SemplexError(f"There is no part {part!r} to export. Choose one of {', '.join(PARTS)}.")
    snapshot = Snapshot.open(Path(index))
    if not snapshot.knowledge or not snapshot.links:
        raise SemplexError("This index has no knowledge base. Build it with `semplex index --knowledge`.")
    return PARTS[part](snapshot, snapshot.knowledge)


def _semnet(snapshot: Snapshot, knowledge: KnowledgeBase) -> Iterator[str]:
    """A certain synonym is an alternative label, and an ambiguous one a close match."""
    language = next(code for code, name in LANGUAGES.items() if name == snapshot.analyser.language)
    addresses = [f"<{NAMESPACE}{quote(name, safe='')}>" for name in _local_names(knowledge)]
    is_forbidden = _related_in_line(knowledge)

    def literal(concept: int) -> str:  # every JSON string is a Turtle string
        return f"{json.dumps(knowledge.label(concept), ensure_ascii=False)}@{language}"

    yield PREAMBLE
    for concept, address in enumerate(addresses):
        neighbours, costs = (array.tolist() for array in knowledge.semnet.edges(concept))
        yield "\n"
        yield f"{address} a skos:Concept ;\n"
        edges = zip(neighbours, costs, knowledge.relations(concept), strict=True)
        for edge, (neighbour, cost, relation) in enumerate(
            edges, knowledge.semnet.neighbours.starts[concept]
        ):
            if relation == "synonym" and cost == 0:
                yield f"  skos:altLabel {literal(neighbour)} ;\n"
            elif not is_forbidden[edge]:
                yield f"  {PROPERTIES[relation]} {addresses[neighbour]} ;\n"
        yield f"  skos:prefLabel {literal(concept)} .\n"


def _local_names(knowledge: KnowledgeBase) -> Iterator[str]:
    """A further sense of a stem goes by its word, and by a number too if that is another concept's name."""
    names = knowledge.concepts.tolist()
    taken = set(names)
    for name in names:
        if SENSE_MARK in name:
            plain = " ".join(key.rpartition(SENSE_MARK)[2] for key in name.split(" "))
            name = next(one for one in chain([plain], (f"{plain}-{n}" for n in count(2))) if one not in taken)
            taken.add(name)
        yield name


def _related_in_line(knowledge: KnowledgeBase) -> Array:
    """Marks the edges that would make a concept `related` to one above or below it, which SKOS forbids."""
    neighbours = knowledge.semnet.neighbours
    if not isinstance(knowledge, MergedBase):
        return np.zeros(len(neighbours.values), bool)
    from semplex.knowledge.taxonomy import are_in_line  # it imports scipy

    pairs, relations = np.column_stack([neighbours.rows, neighbours.values]), knowledge.edge_relations
    in_line = are_in_line(pairs[relations == BROADER], len(neighbours), pairs)
    return np.asarray(in_line & np.isin(relations, (CO_OCCURS, RELATED)))


def _simplexes(snapshot: Snapshot, knowledge: KnowledgeBase) -> Iterator[str]:
    holders = snapshot.holders(np.arange(len(knowledge.simplexes)))
    for simplex in range(len(holders)):
        if documents := snapshot.identify_all(holders[simplex]):
            keywords = list(map(knowledge.label, knowledge.simplexes[simplex].tolist()))
            yield json.dumps({"keywords": keywords, "documents": documents}) + "\n"


def _erank(snapshot: Snapshot, knowledge: KnowledgeBase) -> Iterator[str]:
    assert snapshot.links
    scores, live = snapshot.links.erank, np.flatnonzero(snapshot.live)
    for document in live[np.argsort(-scores[live], kind="stable")].tolist():
        segment, row = snapshot.locate(document)
        record = {"id": segment.content.ids[row], "title": segment.content.title(row)}
        yield json.dumps(record | {"erank": float(scores[document])}) + "\n"


PARTS = {"semnet": _semnet, "simplexes": _simplexes, "erank": _erank}
