"""Everything that the knowledge base knows of one concept, and the path from it to another."""

from collections.abc import Iterator
from itertools import islice, pairwise

from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import words
from semplex.knowledge.attributes import ROOT
from semplex.knowledge.paths import cheapest_path
from semplex.knowledge.semnet import STRATA
from semplex.search.exploring.attributes import Attribute, find_attributes
from semplex.search.exploring.contexts import Contexts
from semplex.search.exploring.focus import Focus, find_focus
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.links import name_document
from semplex.search.exploring.neighbours import Edge, distinct_edges, edge_between, edges_among
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, quote, usual_name
from semplex.search.exploring.reports import (
    Branch,
    ConceptPath,
    ConceptReport,
    Neighbour,
    Relation,
    ScoredAttribute,
)
from semplex.search.exploring.simplexes import describe_simplexes

DIGITS = 4
TITLE_STRATUM = STRATA[0]  # of a title that semNet lacks: it has no edges


def describe_concept(snapshot: Snapshot, name: str, k: int) -> ConceptReport:
    """The JSON of `semplex concept NAME`. Lists have at most `k` items, and those of simplexes half that."""
    glossary = Glossary(snapshot)
    knowledge = glossary.knowledge
    concept, focus = _focus_on(glossary, name)
    contexts = Contexts.read(snapshot.segments, focus.parts, knowledge)
    attributes = find_attributes(glossary, concept, contexts, focus.documents[0], k) if focus.mentions else []
    for attribute in attributes:
        glossary.prefer(attribute.concept, attribute.headword)
    edges = (
        list(islice(_neighbours(glossary, concept, contexts), k)) if glossary.is_in_semnet(concept) else []
    )
    among = edges_among(knowledge, [edge.neighbour for edge in edges])
    stratum = STRATA[knowledge.semnet.strata[concept]] if glossary.is_in_semnet(concept) else TITLE_STRATUM
    return {
        "concept": glossary.name(concept),
        "stratum": stratum,
        "attributes": [_describe_attribute(attribute) for attribute in attributes],
        "tree": _branches(attributes, ROOT),
        "neighbours": [_describe_neighbour(glossary, edge) for edge in edges],
        "neighbour_edges": [{"ends": list(ends), **_describe_edge(edge)} for ends, edge in among.items()],
        **describe_simplexes(glossary, concept, focus.documents, (k + 1) // 2),
        "document_count": len(focus.documents),
        "documents": [name_document(snapshot, document) for document in focus.documents[:k].tolist()],
    }


def describe_path(snapshot: Snapshot, name: str, to: str) -> ConceptPath:
    """The JSON of `semplex concept NAME --to NAME`. The path is empty if there is no short one."""
    glossary = Glossary(snapshot)
    (source, _), (target, _) = _focus_on(glossary, name), _focus_on(glossary, to)
    are_in_semnet = glossary.is_in_semnet(source) and glossary.is_in_semnet(target)
    path = cheapest_path(glossary.knowledge.semnet, source, target) if are_in_semnet else []
    if not all(map(glossary.name, path)):
        path = []
    return {
        "from": glossary.name(source),
        "to": glossary.name(target),
        "path": list(map(glossary.name, path)),
        "edges": [_describe_edge(edge_between(glossary.knowledge, *ends)) for ends in pairwise(path)],
    }


def _focus_on(glossary: Glossary, name: str) -> tuple[int, Focus]:
    concept = glossary.look_up(name)
    focus = find_focus(glossary.snapshot, glossary.terms_of(concept), words(name)[-1])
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
        {"concept": attribute.name, "headword": attribute.headword, "children": _branches(attributes, place)}
        for place, attribute in enumerate(attributes)
        if attribute.parent == parent
    ]


def _neighbours(glossary: Glossary, concept: int, contexts: Contexts) -> Iterator[Edge]:
    """The edges worth showing. Each neighbour takes the name that it has beside the concept."""
    for edge in distinct_edges(glossary.knowledge, concept):
        if mentions := contexts.sample(edge.neighbour, MENTIONS_SAMPLED):
            glossary.prefer(edge.neighbour, usual_name(quote(mentions)))
        if glossary.is_worth_showing(edge.neighbour):
            yield edge


def _describe_neighbour(glossary: Glossary, edge: Edge) -> Neighbour:
    stratum = STRATA[glossary.knowledge.semnet.strata[edge.neighbour]]
    return {"concept": glossary.name(edge.neighbour), "stratum": stratum, **_describe_edge(edge)}


def _describe_edge(edge: Edge) -> Relation:
    return {"relation": edge.relation, "cost": round(edge.cost, DIGITS)}
