"""The one way into an index, for Python, the command line and the web alike."""

import os
from collections.abc import Callable, Collection
from itertools import repeat
from math import inf
from pathlib import Path
from typing import Any

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.corpora.passages import split_passages
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.status import describe_index
from semplex.search.exploring.concept import describe_concept, describe_path
from semplex.search.exploring.documents import describe_document, describe_text
from semplex.search.exploring.links import describe_links
from semplex.search.exploring.overview import leading_concepts
from semplex.search.follower import Follower
from semplex.search.highlight.matching import Matching
from semplex.search.hit import Hit
from semplex.search.limits import check_count, check_length
from semplex.search.operators.dates import date_order
from semplex.search.operators.reading import read_query
from semplex.search.operators.respelling import respell
from semplex.search.ranking.ranked import gather_evidence, rank
from semplex.search.ranking.signals import SIGNALS
from semplex.search.ranking.weights import Weights, index_weights, tuned_weights
from semplex.search.results import Results
from semplex.search.retrieval.bm25 import Bm25
from semplex.search.retrieval.vectors import model_of
from semplex.search.spelling.completion import Completion, complete

MODES = ("full", "keyword")
SORTS = ("relevance", "newest", "oldest")


class Engine:
    """Searches an index. Each call sees one whole commit. Safe to share among threads."""

    def __init__(self, current: Callable[[], Bm25], weights: Weights | None = None) -> None:
        self._current, self._weights = current, weights

    @staticmethod
    def open(index: str | os.PathLike[str]) -> Engine:
        """An engine that follows the index: each call sees the latest commit of any process."""
        return Engine(Follower(Path(index).absolute()).latest)

    def pinned(self) -> Engine:
        """An engine that stays on the present commit, for calls that must agree with one another."""
        bm25 = self._current()
        return Engine(lambda: bm25, self._weights)

    def with_weights(self, weights: Weights) -> Engine:
        """An engine that ranks by these signals alone, with these weights."""
        if unknown := [
            name for name, weight in weights.items() if name not in SIGNALS or not 0 <= weight < inf
        ]:
            raise SemplexError(
                f"Cannot weigh {unknown[0]!r}. Give weights of 0 or more to {', '.join(SIGNALS)}."
            )
        return Engine(self._current, dict(weights))

    @property
    def weights(self) -> Weights:
        """The weight of each signal in full mode."""
        return self._weights_for(self.snapshot)

    def _weights_for(self, snapshot: Snapshot) -> Weights:
        if self._weights is not None:
            return self._weights
        return index_weights(snapshot.folder, model_of(snapshot) is not None)

    @property
    def snapshot(self) -> Snapshot:
        return self._current().snapshot

    def search(
        self,
        query: str,
        k: int = 10,
        mode: str = "full",
        *,
        offset: int = 0,
        operators: bool = True,
        correct: bool = True,
        sort: str = "relevance",
        without: Collection[str] = (),
    ) -> Results:
        """The hits from rank `offset` on, at most `k`.

        Mode `keyword` is plain BM25, and `full` uses every stage that the index has and, with `correct`,
        mends typos. Without `operators`, quotes, signs and filters are plain text. `sort` may also be
        `newest` or `oldest`. `without` names expansions to leave out.
        """
        _check_request(query, k, mode, offset, sort)
        bm25 = self._current()
        snapshot = bm25.snapshot
        reading = read_query(query, bm25, operators)
        corrected = respell(query, reading, snapshot) if correct and mode == "full" else None
        if corrected:
            reading = read_query(corrected, bm25, operators)
        evidence = (
            gather_evidence(reading, bm25, self._weights_for(snapshot), without) if mode == "full" else None
        )
        if sort == "relevance":
            ranked = rank(reading, bm25, evidence, offset + k)
        else:
            ranked = rank(reading, bm25, evidence, snapshot.document_count + 1)
            ranked = ranked.take(date_order(snapshot, ranked.documents, sort == "newest")[: offset + k])
        page = ranked.take(slice(offset, None)) if offset else ranked
        matching = Matching(bm25, reading, evidence, page.documents)
        columns = page.documents.tolist(), snapshot.identify_all(page.documents), page.scores.tolist()
        hits = list(map(Hit, repeat(matching), *columns, page.shares()))
        return Results(
            query,
            mode if snapshot.knowledge or "vectors" in snapshot.stages else "keyword",
            matching,
            hits,
            corrected,
        )

    def complete(self, text: str, k: int = 10) -> list[Completion]:
        """At most `k` words, concepts and titles that complete what is being typed."""
        return complete(self.snapshot, text, check_count(k))

    def document(self, id: str) -> Document | None:
        """The stored document with this id."""
        snapshot = self.snapshot
        (number,) = snapshot.find([str(id).encode(errors="replace").decode()]).tolist()
        if number == ABSENT:
            return None
        segment, row = snapshot.locate(number)
        return segment.content.document(row)

    def concept(self, name: str, k: int = 10) -> dict[str, Any]:
        """A concept's attributes, neighbours, simplexes and documents, or an error with suggestions."""
        return describe_concept(self.snapshot, name, check_count(k))

    def concept_path(self, name: str, to: str) -> dict[str, Any]:
        """The cheapest short path through semNet from one concept to another."""
        return describe_path(self.snapshot, name, to)

    def concepts(self, k: int = 10) -> dict[str, Any]:
        """The collection's `k` leading concepts."""
        return leading_concepts(self.snapshot, check_count(k))

    def status(self) -> dict[str, Any]:
        """What the index holds, and what it had to skip."""
        snapshot = self.snapshot
        tuned = {column: dict(weights) for column, weights in tuned_weights(snapshot.folder).items()}
        return describe_index(snapshot) | {"tuned": tuned}

    def links(self, k: int = 10) -> dict[str, Any]:
        """The endorsed graph's size, components and agreement with PageRank, and its top `k` by ERank."""
        return describe_links(self.snapshot, check_count(k))

    def explore_document(self, id: str, k: int = 10) -> dict[str, Any]:
        """A document's concepts, simplexes, related documents and links, at most `k` of each."""
        return describe_document(self.snapshot, id, check_count(k))

    def analyse(self, text: str | Document, k: int = 10) -> dict[str, Any]:
        """The concepts, simplexes and related documents of a text, without indexing it."""
        if isinstance(text, str):
            text = Document("new", passages=split_passages(text.encode(errors="replace").decode()))
        return describe_text(self.snapshot, text, check_count(k))


def _check_request(query: str, k: int, mode: str, offset: int, sort: str) -> None:
    if mode not in MODES:
        raise SemplexError(f"There is no mode {mode!r}. Choose {' or '.join(MODES)}.")
    if sort not in SORTS:
        raise SemplexError(f"There is no sort {sort!r}. Choose one of {', '.join(SORTS)}.")
    check_count(k)
    check_count(offset, "offset", least=0)
    check_length(query)
