"""Which documents match a query as a whole. Filters have no say, so a chosen facet keeps its count."""

from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import words
from semplex.search.matching.demands import Demands
from semplex.search.query import Query
from semplex.search.ranking.fusion import Scored
from semplex.search.retrieval.exact import identifier_holders
from semplex.search.searcher import Searcher

NEAR_BEST = 0.45  # of the best fused score
NEAR_BEST_BY_KEYWORD = 0.5  # of the best BM25 score
# Being near the best counts only if one of the best...
JUDGED = 5
LEAST_HELD = 0.55  # ...holds this share of the query,
LEAST_WORDS = 3  # or so many of its words,
LEAST_SIMILARITY = 0.33  # or is this close in meaning.
ROUNDING = 1e-5


class Matches:
    """A document matches if it lacks no word of the query, or if it scores nearly as well as the best.

    `query` has no filters. `scored` is None where BM25 alone ranks.
    """

    def __init__(self, searcher: Searcher, query: Query, scored: Scored | None) -> None:
        self._searcher, self._query, self._scored = searcher, query, scored

    @cached_property
    def demands(self) -> Demands:
        return Demands.of(self._searcher, self._query)

    @cached_property
    def near_best(self) -> Array:
        """The candidates that match by their fused score."""
        if not self._scored:
            return np.empty(0, np.int32)
        fused, vectors = self._scored.fused, self._scored.expanded.retrieved.vectors
        best = np.sort(fused.documents[np.lexsort((fused.documents, -fused.scores))[:JUDGED]])
        is_close = vectors and vectors.similarities[best].max() >= LEAST_SIMILARITY
        has_synonym = self._scored.expanded.retrieved.synonyms.scores(best).any()
        least = (
            NEAR_BEST * fused.scores.max() if is_close or has_synonym or self._hold_enough(best) else np.inf
        )
        return np.asarray(fused.documents[fused.scores >= least])

    @cached_property
    def marks(self) -> Array:
        """By document. Among those that are no hits, it may mark any."""
        marks = self._whole()
        if not self._scored:
            return self._down_to(marks)
        marks[self.near_best] = marks[self._scored.expanded.retrieved.synonyms.of_whole_query] = True
        return marks

    def _whole(self) -> Array:
        query = self._query
        marks = self.demands.all_met(query.reading.allowed)
        holders = identifier_holders(words(query.reading.text), query.terms, self._searcher)
        return np.asarray(marks & holders) if holders is not None and holders.any() else marks

    def _down_to(self, whole: Array) -> Array:
        """The order by BM25 is fixed and matches come first, so all that score above one are matches."""
        allowed = self._query.reading.allowed
        if self.demands.meets.shape[1] == 0 or len(self._query.terms.names) == 1:
            return whole
        scores = self._searcher.bm25.all_scores(self._query.terms)
        best = np.sort(self._searcher.bm25.top(self._query.terms, JUDGED, allowed).documents)
        near = NEAR_BEST_BY_KEYWORD * scores[best].max() if self._hold_enough(best) else np.inf
        least = min(near, scores.min(where=whole & (scores > 0), initial=np.inf))
        return np.asarray(whole | ((scores >= least * (1 - ROUNDING)) & allowed))

    def _hold_enough(self, documents: Array) -> bool:
        met = self.demands.met_by(documents)
        return bool(((met @ self.demands.shares() >= LEAST_HELD) | (met.sum(axis=1) >= LEAST_WORDS)).any())
