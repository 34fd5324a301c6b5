"""The fourth step of a search: one score from all signals. It is a weighted sum, so each share is plain."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import words
from semplex.search.expansion.candidates import Expanded
from semplex.search.extensions import own_signal
from semplex.search.matching.demands import Demands
from semplex.search.query import Query
from semplex.search.ranked import Ranked
from semplex.search.ranking.evidence import Evidence
from semplex.search.ranking.signals import SIGNALS
from semplex.search.retrieval.exact import has_title
from semplex.search.retrieval.synonyms import Synonyms
from semplex.search.searcher import Searcher
from semplex.search.variants.lookup import SHORT_QUERY

LEAST_SCORE = 1e-9  # every candidate is a hit, and no hit scores 0
MARGIN = 0.99  # keeps the scores that must be lower, such as a synonym's, strictly so
SHORTEST_TITLE = 2  # words. One word names a subject, not a document
USUALLY_KNOWN = 0.8  # the share of a query's words that the documents have, if it is in their language
BY_MEANING = ("vectors", "answers")  # the needs of the signals that go without the words
LEAST_TRUST = 0.01
RELATED = "related"  # stands for the signal of a candidate to which none gives anything
FILTER = "filter"  # stands for the signal where there are filters and no words


@dataclass(frozen=True)
class Scored:
    evidence: Evidence
    fused: Ranked  # the candidates, not yet in order
    held_back: Array  # documents that have only a synonym, and must wait for all that have the typed words

    @property
    def expanded(self) -> Expanded:
        return self.evidence.expanded


def score_plainly(searcher: Searcher, query: Query, k: int) -> Ranked:
    """The best `k` by BM25, or for filters alone the first in the order of indexing."""
    if query.reading.is_listing:
        documents = np.flatnonzero(query.reading.allowed)[:k].astype(np.int32)
        return Ranked(documents, np.ones(len(documents)), (FILTER,))
    return searcher.bm25.top(query.terms, k, query.reading.allowed)


def score(evidence: Evidence) -> Scored:
    return Scored(evidence, *_typed_first(_fuse(evidence), evidence.expanded.retrieved.synonyms))


def _fuse(evidence: Evidence) -> Ranked:
    """The candidates, not yet in order."""
    searcher, query, trust = evidence.searcher, evidence.query, _trust_in_words(evidence)
    columns: dict[str, Array] = {"bm25": np.zeros(len(evidence.candidates))}
    for name, weight in query.weights.items():
        if scorer := searcher.own_signals.get(name):
            columns[name] = weight * own_signal(
                scorer, query.reading.text, searcher.snapshot, evidence.candidates
            )
        elif (need := SIGNALS[name].needs) in evidence.has:
            columns[name] = weight * (1 if need in BY_MEANING else trust) * SIGNALS[name].measure(evidence)
    if (is_bare := np.sum(list(columns.values()), axis=0) < LEAST_SCORE).any():
        columns[RELATED] = LEAST_SCORE * is_bare
    contributions, named = np.column_stack(list(columns.values())), _named(evidence)
    if evidence.query.terms.variants and (
        len(evidence.shares) <= SHORT_QUERY or len(evidence.query.subnet) == 1
    ):
        contributions = _kept_below(contributions, *_as_typed(evidence))
    return _summed(evidence.candidates, tuple(columns), _kept_below(contributions, named, ~named))


def _trust_in_words(evidence: Evidence) -> float:
    """The few words that a query in another language shares with the documents say little."""
    vectors = evidence.expanded.retrieved.vectors
    if not (vectors and vectors.model.is_multilingual):
        return 1.0
    known = Demands.of(evidence.searcher, evidence.query).known_share
    return float(np.clip((known / USUALLY_KNOWN) ** 2, LEAST_TRUST, 1))


def _as_typed(evidence: Evidence) -> tuple[Array, Array]:
    """Marks the candidates that have the whole query as it was typed, and those that rely on a variant."""
    terms, candidates = evidence.query.terms, evidence.candidates
    is_own = evidence.searcher.bm25.own_impacts(terms, candidates) > 0
    is_typed = is_own[:, terms.weights > 0].all(axis=1)
    for variant in terms.variants.values():
        if variant.unjoined is not None:
            is_typed &= np.isin(candidates, variant.unjoined)
    return is_typed, ((evidence.impacts > 0) & ~is_own).any(axis=1)


def _named(evidence: Evidence) -> Array:
    """Marks the candidates that hold the query's sole identifier, or have the query as their title."""
    query, holders = evidence.query, evidence.expanded.retrieved.holders
    if holders is not None:
        return np.asarray(holders[evidence.candidates])
    named, typed = np.zeros(len(evidence.candidates), bool), words(query.reading.text)
    if "title" in query.weights and query.terms.names and len(typed) >= SHORTEST_TITLE:
        for place in np.flatnonzero(evidence.in_titles.all(axis=1)).tolist():
            named[place] = has_title(int(evidence.candidates[place]), typed, evidence.searcher.snapshot)
    return named


def _typed_first(fused: Ranked, synonyms: Synonyms) -> tuple[Ranked, Array]:
    """Where the query is one label, keep the documents that only have its synonyms below all that have it.

    If some of the latter are no candidates, the former are held back for the end, and returned second.
    """
    typed = synonyms.typed_documents
    if not len(typed):
        return fused, typed
    stand_ins = np.setdiff1d(synonyms.documents, typed)
    is_typed, is_stand_in = np.isin(fused.documents, typed), np.isin(fused.documents, stand_ins)
    if is_typed.sum() < len(typed) and not is_stand_in.all():
        return fused.take(~is_stand_in), stand_ins
    assert fused.contributions is not None
    contributions = _kept_below(fused.contributions, is_typed, is_stand_in)
    return _summed(fused.documents, fused.signals, contributions), typed[:0]


def _kept_below(contributions: Array, upper: Array, lower: Array) -> Array:
    """Shrink every row outside `upper` alike, until those in `lower` score less than all in `upper`."""
    if not upper.any():
        return contributions
    scores = contributions.sum(axis=1)
    factor = min(1, MARGIN * scores[upper].min() / scores[lower].max(initial=LEAST_SCORE))
    return np.where(upper[:, None], contributions, factor * contributions)


def _summed(documents: Array, signals: tuple[str, ...], contributions: Array) -> Ranked:
    return Ranked(documents, contributions.sum(axis=1), signals, contributions)
