"""Plain summaries of an index, ready to print or to send as JSON."""

from typing import Any

import numpy as np
from msgspec import to_builtins

from semplex.corpora.errors import SemplexError
from semplex.indexer.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot


def describe_index(snapshot: Snapshot) -> dict[str, Any]:
    manifest, knowledge, links = snapshot.manifest, snapshot.knowledge, snapshot.links
    passages = [
        (np.diff(segment.content.parts) - FIRST_PASSAGE)[segment.live] for segment in snapshot.segments
    ]
    return {
        "documents": snapshot.document_count,
        "passages": sum(int(counts.sum()) for counts in passages),
        "words": snapshot.word_count,
        "stages": snapshot.stages,
        "concepts": len(knowledge.concepts) if knowledge else None,
        "simplexes": len(knowledge.simplexes) if knowledge else None,
        "links": len(links.endorsements) if links else None,
        "endorsed": int(np.count_nonzero(links.endorsements)) if links else None,
        "sources": [source.path for source in manifest.sources],
        "settings": to_builtins(manifest.settings),
        "format": manifest.format,
        "generation": manifest.generation,
        "segments": len(manifest.segments),
        "bytes": sum(file.size for file in manifest.files),
        "skipped": to_builtins(snapshot.catalogue.skipped),
    }


def describe_links(snapshot: Snapshot, k: int) -> dict[str, Any]:
    graph = snapshot.links
    if not snapshot.segments:
        return {"links": 0, "endorsed": 0, "top": []}
    if graph is None:
        raise SemplexError("This index has no knowledge stage. Build it with `semplex index --knowledge`.")
    endorsed = np.unique(graph.cited.values[graph.endorsements > 0])
    top = []
    for document in endorsed[np.argsort(-graph.erank[endorsed], kind="stable")[:k]].tolist():
        segment, row = snapshot.locate(document)
        title, erank = segment.content.title(row), float(graph.erank[document])
        top.append({"id": segment.content.ids[row], "title": title, "erank": erank})
    return {
        "links": len(graph.endorsements),
        "endorsed": int(np.count_nonzero(graph.endorsements)),
        "top": top,
    }
