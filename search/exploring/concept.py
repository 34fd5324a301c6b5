"""Everything that the knowledge base knows of one concept."""

from itertools import islice

from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import words
from semplex.knowledge.attributes import ROOT
from semplex.search.exploring.attributes import Attribute, find_attributes
from semplex.search.exploring.contexts import Contexts
from semplex.search.exploring.focus import Focus, find_focus
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.links import name_document
from semplex.search.exploring.neighbours import Edge, edges_among, named_neighbours, stratum_of
from semplex.search.exploring.quotations import quote, usual_name
from semplex.search.exploring.reports import (
    Branch,
    ConceptReport,
    Neighbour,
    Relation,
    ScoredAttribute,
)
from semplex.search.exploring.simplexes import describe_simplexes

DIGITS = 4


def describe_concept(snapshot: Snapshot, name: str, k: int) -> ConceptReport:
    """The JSON of `semplex concept NAME`. Lists have at most `k` items, and those of simplexes half that."""
    glossary = Glossary(snapshot)
    knowledge = glossary.knowledge
    concept, focus = focus_on(glossary, name)
    contexts = Contexts.read(snapshot.segments, focus.parts, knowledge)
    attributes = find_attributes(glossary, concept, contexts, focus, k) if focus.mentions else []
    main = focus.documents.item(0) if focus.mentions else ABSENT
    neighbours = list(islice(named_neighbours(glossary, concept, main), k))
    among = edges_among(glossary, [edge.neighbour for edge, _ in neighbours])
    return {
        "concept": glossary.name(concept),
        "stratum": stratum_of(glossary, concept),
        "attributes": [_describe_attribute(attribute) for attribute in attributes],
        "tree": _branches(attributes, ROOT),
        "neighbours": [_describe_neighbour(glossary, *one) for one in neighbours],
        "neighbour_edges": [{"ends": list(ends), **describe_edge(edge)} for ends, edge in among.items()],
        **describe_simplexes(glossary, concept, focus.documents, (k + 1) // 2),
        "document_count": len(focus.documents),
        "documents": [name_document(snapshot, document) for document in focus.documents[:k].tolist()],
    }


def focus_on(glossary: Glossary, name: str) -> tuple[int, Focus]:
    concept = glossary.look_up(name)
    focus = find_focus(glossary.snapshot, glossary.mentions(concept), words(name)[-1])
    if focus.mentions:
        glossary.prefer(concept, usual_name(quote(focus.mentions)))
    return concept, focus


def _describe_attribute(attribute: Attribute) -> ScoredAttribute:
    return {
        "concept": attribute.name,
        "score": round(attribute.score, DIGITS),
        "userank": round(attribute.userank, DIGITS),
        "relevance": round(attribute.relevance, DIGITS),
    }


def _branches(attributes: list[Attribute], parent: int) -> list[Branch]:
    return [
        {"concept": attribute.name, "headword": attribute.name, "children": _branches(attributes, place)}
        for place, attribute in enumerate(attributes)
        if attribute.parent == parent
    ]


def _describe_neighbour(glossary: Glossary, edge: Edge, name: str) -> Neighbour:
    return {"concept": name, "stratum": stratum_of(glossary, edge.neighbour), **describe_edge(edge)}


def describe_edge(edge: Edge) -> Relation:
    return {"relation": edge.relation, "cost": round(edge.cost, DIGITS)}
