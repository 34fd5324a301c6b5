"""The citation graph as a whole, and around one document."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.erank import CitationGraph
from semplex.search.exploring.reports import DocumentLinks, DocumentName, GraphShape, LinkList, LinksReport

NO_KNOWLEDGE = "This index has no knowledge stage. Build it with `semplex index --knowledge`."
TIED_DECIMALS = 4  # histories that agree this far are tied: the rest is the flow's small change

_NO_SHAPE: GraphShape = {"documents": 0, "components": 0, "largest_component": 0, "kendall_tau": None}
_shapes: WeakKeyDictionary[Snapshot, GraphShape] = WeakKeyDictionary()


def describe_links(snapshot: Snapshot, k: int) -> LinksReport:
    """The endorsed graph's size and shape, and the top `k` targets of endorsed links by ERank."""
    graph = snapshot.links
    if not snapshot.segments:
        return {"links": 0, "endorsed": 0, **_NO_SHAPE, "top": []}
    if graph is None:
        raise SemplexError(NO_KNOWLEDGE)
    if snapshot not in _shapes:
        _shapes[snapshot] = measure_shape(graph)
    targets = np.flatnonzero(np.bincount(graph.cited.values[graph.endorsements > 0]))
    top = targets[np.argsort(-graph.erank[targets], kind="stable")[:k]].tolist()
    return {
        "links": len(graph.endorsements),
        "endorsed": int(np.count_nonzero(graph.endorsements)),
        **_shapes[snapshot],
        "top": [{**name_document(snapshot, one), "erank": graph.erank.item(one)} for one in top],
    }


def measure_shape(graph: CitationGraph) -> GraphShape:
    """The documents on endorsed links, their weak components, and how far ERank and PageRank agree on them.

    The agreement is Kendall's tau-b, or None where either ranking is one long tie.
    """
    if not graph.endorsements.any():
        return _NO_SHAPE
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components
    from scipy.stats import kendalltau

    count, endorsed = len(graph.erank), graph.cited.where(graph.endorsements > 0)
    arrays = np.ones(len(endorsed.values)), endorsed.values, endorsed.starts
    matrix = csr_array(arrays, (count, count), copy=True)  # scipy may sort in place, and these are mapped
    _, components = connected_components(matrix, directed=False)
    sizes = np.bincount(components)
    members = sizes[components] > 1
    rankings = [scores[members].round(TIED_DECIMALS) for scores in (graph.erank, graph.pagerank())]
    return {
        "documents": int(members.sum()),
        "components": int((sizes > 1).sum()),
        "largest_component": int(sizes.max()),
        "kendall_tau": float(kendalltau(*rankings).statistic) if all(map(np.ptp, rankings)) else None,
    }


def links_around(snapshot: Snapshot, document: int, k: int) -> DocumentLinks:
    """A document's ERank and its links in and out. All are None while an update rebuilds the graph."""
    graph = snapshot.links
    if graph is None:
        return {"erank": None, "links_out": None, "links_in": None}
    listed = partial(_list_links, snapshot, graph, k)
    begin, end = graph.cited.starts[document : document + 2]
    return {
        "erank": graph.erank.item(document),
        "links_out": listed(graph.cited[document], graph.endorsements[begin:end]),
        "links_in": listed(graph.citing[document], graph.endorsements[graph.cited.values == document]),
    }


def name_document(snapshot: Snapshot, document: int) -> DocumentName:
    segment, row = snapshot.locate(document)
    return {"id": segment.content.ids[row], "title": segment.content.title(row)}


def _list_links(
    snapshot: Snapshot, graph: CitationGraph, k: int, others: Array, endorsements: Array
) -> LinkList:
    """The best-endorsed first, and among equals those whose other end has the higher ERank."""
    best = np.lexsort((-graph.erank[others], -endorsements))[:k].tolist()
    return {
        "total": len(others),
        "endorsed": int(np.count_nonzero(endorsements)),
        "top": [
            {**name_document(snapshot, others.item(i)), "endorsement": endorsements.item(i)} for i in best
        ],
    }
