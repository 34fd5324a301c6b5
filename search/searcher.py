"""One commit of an index, ready to be searched."""

from semplex.indexer.snapshot import Snapshot
from semplex.search.retrieval.bm25 import Bm25


class Searcher:
    """What every step of a search works on. It never changes, so threads may share it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.analyser, self.knowledge = snapshot, snapshot.analyser, snapshot.knowledge
        self.bm25 = Bm25(snapshot)
        self.has_full_mode = snapshot.knowledge is not None or bool(
            snapshot.segments and snapshot.manifest.model
        )
