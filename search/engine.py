"""The one way into an index, for Python, the command line and the web alike."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.core.limits import check_count, check_length
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.corpora.passages import split_passages
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.status import Status, describe_index
from semplex.search.answering.reader import reader_or_notice
from semplex.search.answering.reading import read_best
from semplex.search.categories.confirming import confirm_value
from semplex.search.categories.report import CategoriesReport, categorisable, describe_categories
from semplex.search.exploring.concept import describe_concept
from semplex.search.exploring.documents import describe_document, describe_text
from semplex.search.exploring.links import describe_links
from semplex.search.exploring.overview import leading_concepts
from semplex.search.exploring.path import describe_path
from semplex.search.exploring.related.report import describe_related
from semplex.search.exploring.reports import (
    ConceptPath,
    ConceptReport,
    DocumentReport,
    LinksReport,
    Overview,
    RelatedReport,
    TextReport,
)
from semplex.search.exploring.text import DocumentText, read_document
from semplex.search.extensions import Candidate, Scorer
from semplex.search.finding import Found, find
from semplex.search.follower import Follower
from semplex.search.hit import Hit
from semplex.search.meaning.model import model_of
from semplex.search.operators.sorting import RELEVANCE
from semplex.search.query import understand, without_filters
from semplex.search.ranking.fusion import FILTER, RELATED
from semplex.search.ranking.reranking import Reranker
from semplex.search.ranking.signals import SIGNALS
from semplex.search.ranking.weights import Weights, check_weights, index_weights, tuned_weights
from semplex.search.results import Results
from semplex.search.retrieval.bm25 import K1, B
from semplex.search.searcher import Searcher, varied
from semplex.search.spelling.completion import Completion, complete
from semplex.search.topics.report import TopicsReport, describe_topics
from semplex.search.trends.report import describe_trends
from semplex.search.trends.reports import TrendsReport

HIGHEST_K1 = 1000
MODES = ("full", "keyword", "deep")
SORTS = ("relevance", "newest", "oldest")  # those that every collection has


class Engine:
    """Searches an index. Each call sees one whole commit. Safe to share among threads."""

    def __init__(
        self,
        current: Callable[[], Searcher],
        weights: Weights | None = None,
        reranker: Reranker | None = None,
    ) -> None:
        """`weights` has those that differ from the index's."""
        self._current, self._weights, self._reranker = current, weights or {}, reranker

    @staticmethod
    def open(index: str | os.PathLike[str]) -> Engine:
        """An engine that follows the index: each call sees the latest commit of any process."""
        return Engine(Follower(Path(index).absolute()).latest)

    def pinned(self) -> Engine:
        """An engine that stays on the present commit, for calls that must agree with one another."""
        searcher = self._current()
        return Engine(lambda: searcher, self._weights, self._reranker)

    def with_weights(self, weights: Weights) -> Engine:
        """An engine with these weights, and the present ones for the other signals. 0 drops a signal."""
        check_weights(weights, [*SIGNALS, *self._current().own_signals])
        return Engine(self._current, {**self._weights, **weights}, self._reranker)

    def with_bm25(self, k1: float = K1, b: float = B) -> Engine:
        """An engine in which repeats of a word saturate by `k1`, and long documents are discounted by `b`."""
        if not (0 < k1 <= HIGHEST_K1 and 0 <= b <= 1):
            raise SemplexError(f"k1 must be above 0 and at most {HIGHEST_K1:,}, and b from 0 to 1.")
        current = varied(self._current, lambda searcher: searcher.with_bm25(float(k1), float(b)))
        return Engine(current, self._weights, self._reranker)

    def with_signal(
        self, name: str, signal: Callable[[str, Sequence[Candidate]], Iterable[float]], weight: float = 1.0
    ) -> Engine:
        """An engine whose full and deep mode add `signal(query, candidates)`. Values of 0 to 1 suit."""
        if name in (*SIGNALS, RELATED, FILTER):
            raise SemplexError(f"There is a signal {name!r} already. Give yours another name.")
        if not self._current().has_full_mode:
            raise SemplexError("Signals need full mode. Run `semplex index --knowledge`, or use a reranker.")
        scorer = Scorer(f"The signal {name!r}", signal)
        current = varied(self._current, lambda searcher: searcher.with_signal(name, scorer))
        return Engine(current, self._weights, self._reranker).with_weights({name: weight})

    def with_reranker(
        self, reranker: Callable[[str, Sequence[Hit]], Iterable[float]], depth: int = 20
    ) -> Engine:
        """An engine that orders its best `depth` hits by `reranker(query, hits)`, highest first."""
        own = Reranker(Scorer("The reranker", reranker), check_count(depth, "depth"))
        return Engine(self._current, self._weights, own)

    @property
    def weights(self) -> Weights:
        """The weight of each signal in full and deep mode."""
        return self._weights_for(self.snapshot)

    def _weights_for(self, snapshot: Snapshot) -> Weights:
        stored = index_weights(snapshot.folder, model_of(snapshot) is not None)
        return {**stored, **self._weights} if self._weights else stored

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
        passages: int = 1,
    ) -> Results:
        """The hits from rank `offset` on, at most `k`.

        Mode `keyword` is plain BM25, and `full` uses every stage that the index has and, with `correct`,
        mends typos. In mode `deep`, a cross-encoder then reads the best passages for a question.
        Each hit carries at most so many `passages`. Without `operators`, quotes, signs, AND, OR, NOT and
        filters are plain text. `sort` orders the matches, and may also be `newest`, `oldest`, `erank`,
        `trending`, or a field of numbers or dates, with `-` before it to descend. `without` names
        expansions to leave out.
        """
        _check_request(query, k, mode, offset, passages)
        searcher = self._current()
        weights = None if mode == "keyword" else self._weights_for(searcher.snapshot)
        reader, fallback = reader_or_notice(searcher) if mode == "deep" else (None, "")

        understood = understand(searcher, query, weights, operators, correct, without)
        found = find(searcher, understood, without_filters(searcher, understood, weights))
        if reader and found.scored:
            found = found.rescored(read_best(found.scored, reader))
        mode = "full" if fallback else mode
        if sort != RELEVANCE:
            ranked = found.sorted(sort, offset + k)
        elif own := self._reranker:
            ranked = own.reorder(found, found.best(max(offset + k, own.depth)), mode, passages)
        else:
            ranked = found.best(offset + k)
        page = ranked.take(slice(offset, offset + k)) if len(ranked) > k or offset else ranked
        return Results(found, page, mode, passages, fallback)

    def complete(self, text: str, k: int = 10) -> list[Completion]:
        """At most `k` words, concepts and titles that complete what is being typed."""
        return complete(self.snapshot, text, check_count(k))

    def document(self, id: str) -> Document | None:
        """The stored document with this id."""
        snapshot = self.snapshot
        number = snapshot.find_one(str(id))
        if number == ABSENT:
            return None
        segment, row = snapshot.locate(number)
        return segment.content.document(row)

    def read(self, id: str, offset: int = 0, k: int = 10) -> DocumentText:
        """A document's fields, and at most `k` of its passages from number `offset` on."""
        return read_document(self.snapshot, id, check_count(offset, "offset", least=0), check_count(k))

    def concept(self, name: str, k: int = 10) -> ConceptReport:
        """A concept's attributes, neighbours, simplexes and documents, or an error with suggestions."""
        return describe_concept(self.snapshot, name, check_count(k))

    def concept_path(self, name: str, to: str) -> ConceptPath:
        """The cheapest short path through semNet from one concept to another."""
        return describe_path(self.snapshot, name, to)

    def concepts(self, k: int = 10) -> Overview:
        """The collection's `k` leading concepts."""
        return leading_concepts(self.snapshot, check_count(k))

    def topics(
        self, query: str = "", k: int | None = None, *, assignments: bool = True, simplexes: bool = True
    ) -> TopicsReport:
        """The topics of the collection, or of the matches of a query. By default their number suits them.

        Leaving out the `assignments` of the documents, or the topics' `simplexes`, saves time.
        """
        searcher = self._current()
        return describe_topics(searcher.snapshot, self._find(searcher, query), k, assignments, simplexes)

    def categorise(
        self,
        field: str,
        k: int | None = None,
        *,
        offset: int = 0,
        value: str | None = None,
        id: str | None = None,
        show: bool | None = True,
    ) -> CategoriesReport:
        """Suggested values for the documents that lack a field: all, or `k` from `offset` on.

        A `value` or a document's `id` narrows the list.
        `show` says whether searches show them from now on, on hits and as a facet. None leaves that as it is.
        """
        check_count(offset, "offset", least=0)
        snapshot, page = self.snapshot, slice(offset, None if k is None else offset + check_count(k))
        return describe_categories(snapshot, categorisable(snapshot, field), value, id, page, show)

    def confirm(self, field: str, id: str, value: str | None) -> str | None:
        """Keep a value for a document that lacks the field. "" says that none fits; None takes it back."""
        snapshot = self.snapshot
        return confirm_value(snapshot, categorisable(snapshot, field), id, value)

    def trends(
        self, query: str = "", by: str | None = None, until: str | None = None, k: int = 10
    ) -> TrendsReport:
        """What rises and fades among the dated documents, or among the matches of a query.

        `by` is year, month or day; by default it suits the dates. Documents after `until` are left out.
        """
        searcher = self._current()
        return describe_trends(searcher, self._find(searcher, query), by, until, check_count(k))

    def _find(self, searcher: Searcher, query: str) -> Found | None:
        """In full mode. None for a blank query, which stands for the whole collection."""
        check_length(query)
        if not query.strip():
            return None
        weights = self._weights_for(searcher.snapshot)
        understood = understand(searcher, query, weights, True, True, ())
        return find(searcher, understood, without_filters(searcher, understood, weights))

    def status(self) -> Status:
        """What the index holds, and what it had to skip."""
        snapshot = self.snapshot
        tuned = {column: dict(weights) for column, weights in tuned_weights(snapshot.folder).items()}
        return describe_index(snapshot, tuned)

    def links(self, k: int = 10) -> LinksReport:
        """The endorsed graph's size, components and agreement with PageRank, and its top `k` by ERank."""
        return describe_links(self.snapshot, check_count(k))

    def explore_document(self, id: str, k: int = 10) -> DocumentReport:
        """A document's concepts, simplexes, related documents and links, at most `k` of each."""
        return describe_document(self.snapshot, id, check_count(k))

    def related(self, ids: str | Iterable[str], k: int = 10) -> RelatedReport:
        """At most `k` other documents that are related to these as a set, each with to which and why."""
        return describe_related(self._current(), [ids] if isinstance(ids, str) else list(ids), check_count(k))

    def analyse(self, text: str | Document, k: int = 10) -> TextReport:
        """The concepts, simplexes and related documents of a text, without indexing it."""
        if isinstance(text, str):
            text = Document("new", passages=split_passages(text.encode(errors="replace").decode()))
        return describe_text(self.snapshot, text, check_count(k))


def _check_request(query: str, k: int, mode: str, offset: int, passages: int) -> None:
    if mode not in MODES:
        raise SemplexError(f"There is no mode {mode!r}. Choose one of {', '.join(MODES)}.")
    check_count(k)
    check_count(offset, "offset", least=0)
    check_count(passages, "passages")
    check_length(query)
