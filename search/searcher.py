"""One commit of an index, ready to be searched."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import lru_cache

from semplex.indexer.snapshot import Snapshot
from semplex.search.extensions import Candidate, Scorer
from semplex.search.retrieval.bm25 import Bm25


class Searcher:
    """What every step of a search works on. It never changes, so threads may share it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.analyser, self.knowledge = snapshot, snapshot.analyser, snapshot.knowledge
        self.bm25 = Bm25(snapshot)
        self.own_signals: Mapping[str, Scorer[Candidate]] = {}
        self.has_full_mode = snapshot.knowledge is not None or bool(
            snapshot.segments and snapshot.manifest.model
        )

    def with_bm25(self, k1: float, b: float) -> Searcher:
        other = copy(self)
        other.bm25 = Bm25(self.snapshot, k1, b)
        return other

    def with_signal(self, name: str, scorer: Scorer[Candidate]) -> Searcher:
        other = copy(self)
        other.own_signals = {**self.own_signals, name: scorer}
        return other


def varied(current: Callable[[], Searcher], vary: Callable[[Searcher], Searcher]) -> Callable[[], Searcher]:
    """Follows `current`, and varies each commit once."""
    vary_once = lru_cache(maxsize=1)(vary)
    return lambda: vary_once(current())
