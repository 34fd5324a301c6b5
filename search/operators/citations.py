"""The filters `cites:ID` and `cited-by:ID`, over all links: endorsed or not, and navigation too."""

from urllib.parse import quote, unquote
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.erank import CitationGraph
from semplex.search.operators.columns import columns_of, is_stored, key_of
from semplex.search.operators.tokens import QUOTE, Atom, Kind

CITES, CITED_BY = "cites", "cited-by"
SPARE_NAMES = {CITES: "links-to", CITED_BY: "linked-from"}  # for collections that have such a field
LINK_FILTERS = {name: usual for usual, spare in SPARE_NAMES.items() for name in (usual, spare)}

_graphs: WeakKeyDictionary[Snapshot, CitationGraph] = WeakKeyDictionary()


def link_filter(snapshot: Snapshot, relation: str, id: str) -> str:
    """The filter for the documents that cite this one, with CITES, or that it cites, with CITED_BY."""
    name = SPARE_NAMES[relation] if is_stored(snapshot, relation) else relation
    if QUOTE.search(id) or not id.isprintable() or id != " ".join(id.split()):
        escaped = quote(id)  # no quote can hold it, or the search box would change it
        if snapshot.find_one(escaped) != ABSENT:
            escaped = "".join(f"%{byte:02X}" for byte in id.encode())
        return f"{name}:{escaped}"
    is_plain = all(letter.isalnum() or letter in "._/-" for letter in id)
    return f"{name}:{id}" if is_plain else f'{name}:"{id}"'


def linked(snapshot: Snapshot, atom: Atom) -> tuple[Array, list[str]]:
    """Marks the documents that pass the filter, and gives its notices."""
    marks, document = np.zeros(len(snapshot.live), bool), _named(snapshot, atom)
    if document == ABSENT:
        return marks, [f"No document has the id “{_id_of(atom):.200}”. A search shows the ids of its hits."]
    marks[linked_to(snapshot, LINK_FILTERS[atom.field], document)] = True
    return marks, []


def linked_to(snapshot: Snapshot, relation: str, document: int) -> Array:
    """The documents that cite this one, with CITES, or that it cites, with CITED_BY."""
    graph = graph_of(snapshot)
    if relation == CITES:
        cells = np.flatnonzero(graph.navigation.values == document)
        return np.append(graph.citing[document], np.searchsorted(graph.navigation.starts, cells, "right") - 1)
    return np.append(graph.cited[document], graph.navigation[document])


def shadow_notices(snapshot: Snapshot, atom: Atom) -> list[str]:
    """For a filter on a stored field that has the name of one of these, if its value is a document's id."""
    is_shadowed = atom.field in SPARE_NAMES and is_stored(snapshot, atom.field)
    if not is_shadowed or (document := _named(snapshot, atom)) == ABSENT:
        return []
    other = link_filter(snapshot, atom.field, snapshot.identify(document))
    return [
        f"{atom.field} is a field of this collection, so its values were searched. For links, use {other}."
    ]


def graph_of(snapshot: Snapshot) -> CitationGraph:
    """The stored graph, or one built now: during an update, without the knowledge stage, or in format 1."""
    if snapshot.links and len(snapshot.links.navigation):
        return snapshot.links
    if snapshot not in _graphs:
        from semplex.indexer.mining.linking import build_citation_graph  # most searches never need it

        _graphs[snapshot] = build_citation_graph(snapshot)
    return _graphs[snapshot]


def _id_of(atom: Atom) -> str:
    """With the signs that mean a comparison or a prefix in other filters."""
    return atom.relation * (atom.relation != "=") + atom.text + "*" * (atom.kind is Kind.PREFIX)


def _named(snapshot: Snapshot, atom: Atom) -> int:
    """By its id as typed, or percent-encoded, or else in other letter case if only one is so; or ABSENT."""
    id = _id_of(atom)
    for spelling in (id, unquote(id)):
        if (document := snapshot.find_one(spelling)) != ABSENT:
            return document
    wanted = "/" + key_of(id)
    alike = [
        base + row
        for segment, base in snapshot
        for row, path in enumerate(columns_of(segment).paths)
        if path == wanted and segment.live[row]
    ]
    return alike[0] if len(alike) == 1 else ABSENT
