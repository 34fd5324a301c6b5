"""The one way into an index, for Python, the command line and the web alike."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.indexer.analyser import words
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.status import describe_index, describe_links
from semplex.knowledge.strings import ABSENT
from semplex.search.bag import bag_of_terms
from semplex.search.bm25 import Bm25
from semplex.search.completion import Completion, complete
from semplex.search.evidence import Evidence
from semplex.search.follower import Follower
from semplex.search.fusion import WEIGHTS, fuse
from semplex.search.results import Hit, Matching, Results

MODES = ("full", "keyword")
LONGEST_QUERY = 10_000  # characters


class Engine:
    """Searches an index. Each call sees one whole commit. Safe to share among threads."""

    def __init__(self, current: Callable[[], Bm25]) -> None:
        self._current = current

    @staticmethod
    def open(index: str | os.PathLike[str]) -> "Engine":
        """An engine that follows the index: each call sees the latest commit of any process."""
        return Engine(Follower(Path(index).absolute()).latest)

    def pinned(self) -> "Engine":
        """An engine that stays on the present commit, for calls that must agree with one another."""
        bm25 = self._current()
        return Engine(lambda: bm25)

    @property
    def snapshot(self) -> Snapshot:
        return self._current().snapshot

    def search(self, query: str, k: int = 10, mode: str = "full", *, offset: int = 0) -> Results:
        """The hits from rank `offset` on, at most `k`.

        Mode `keyword` is plain BM25, and `full` uses every stage that the index has.
        """
        _check_request(query, k, mode, offset)
        bm25 = self._current()
        snapshot = bm25.snapshot
        terms = bm25.look_up(bag_of_terms(words(query), snapshot.analyser))
        if mode == "full" and snapshot.knowledge and terms.weights.any():
            evidence = Evidence(query, terms, bm25, snapshot.knowledge, snapshot.live)
            fused = fuse(evidence, WEIGHTS, offset + k)
            documents, scores = fused.documents[offset:], fused.contributions[offset:].sum(axis=1)
            shares = (fused.contributions[offset:] / scores[:, None]).tolist()
            signals = [dict(zip(fused.signals, row, strict=True)) for row in shares]
        else:
            evidence, (documents, scores) = None, bm25.top(terms, offset + k, snapshot.live)
            documents, scores = documents[offset:], scores[offset:]
            signals = [{"bm25": 1.0} for _ in range(len(documents))]
        matching = Matching(bm25, terms, evidence, documents)
        hits = [
            Hit(matching, document, snapshot.identify(document), score, shares)
            for document, score, shares in zip(documents.tolist(), scores.tolist(), signals, strict=True)
        ]
        return Results(query, mode if snapshot.knowledge else "keyword", matching, hits, [])

    def complete(self, text: str, k: int = 10) -> list[Completion]:
        """At most `k` words, concepts and titles that complete what is being typed."""
        if k < 1:
            raise SemplexError("k must be at least 1.")
        return complete(self.snapshot, text, k)

    def document(self, id: str) -> Document | None:
        """The stored document with this id."""
        snapshot = self.snapshot
        (number,) = snapshot.find([id.encode(errors="replace").decode()]).tolist()
        if number == ABSENT:
            return None
        segment, row = snapshot.locate(number)
        return segment.content.document(row)

    def status(self) -> dict[str, Any]:
        """What the index holds, and what it had to skip."""
        return describe_index(self.snapshot)

    def links(self, k: int = 10) -> dict[str, Any]:
        """The size of the endorsed citation graph, and its top `k` documents by ERank."""
        return describe_links(self.snapshot, k)


def _check_request(query: str, k: int, mode: str, offset: int) -> None:
    if mode not in MODES:
        raise SemplexError(f"There is no mode {mode!r}. Choose {' or '.join(MODES)}.")
    if k < 1 or offset < 0:
        raise SemplexError("k must be at least 1, and offset at least 0.")
    if len(query) > LONGEST_QUERY:
        raise SemplexError(f"The query has {len(query):,} characters. Shorten it to {LONGEST_QUERY:,}.")
