"""How far other documents dwell on the leading concepts of one."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.base import KnowledgeBase
from semplex.search.exploring.analysis import Analysis
from semplex.search.retrieval.bm25 import Terms
from semplex.search.searcher import Searcher

LEADING_KEYWORDS = 40
CONCEPTS_PER_REASON = 3


@dataclass(frozen=True)
class Subject:
    """A document's leading keywords, as a query for which it has a score of 1 itself."""

    terms: Terms
    spellings: list[str]  # beside the terms

    @staticmethod
    def of(searcher: Searcher, knowledge: KnowledgeBase, given: int) -> Subject:
        analysis = Analysis.of_indexed(given, searcher.snapshot, knowledge, 1)
        leading = np.argsort(-analysis.emphasis, kind="stable")[:LEADING_KEYWORDS]
        leading = leading[analysis.emphasis[leading] > 0][::-1]  # a term's heaviest sense counts
        keywords = dict(zip(knowledge.keyword_terms(leading), leading.tolist(), strict=True))
        terms = searcher.bm25.look_up(
            {term: analysis.emphasis[one] / knowledge.idf[one] for term, one in keywords.items()}
        )
        own = searcher.bm25.scores(terms, np.array([given], np.int32)).item() or 1.0
        terms = terms._replace(weights=terms.weights / own, given=terms.given / own)
        return Subject(terms, [analysis.spellings[one] for one in keywords.values()])

    def shared(self, searcher: Searcher, documents: Array) -> list[list[str]]:
        """By document: the keywords that add most to its score. The documents must ascend."""
        shares = searcher.bm25.impacts(self.terms, documents) * self.terms.weights
        best = np.argsort(-shares, axis=1, kind="stable")[:, :CONCEPTS_PER_REASON].tolist()
        return [[self.spellings[i] for i in own if shares[row, i]] for row, own in enumerate(best)]


def pooled(searcher: Searcher, subjects: list[Subject]) -> Terms:
    """One query, whose score is the sum of theirs."""
    weights: dict[str, float] = {}
    for subject in subjects:
        for name, weight in zip(subject.terms.names, subject.terms.given.tolist(), strict=True):
            weights[name] = weights.get(name, 0) + weight
    return searcher.bm25.look_up(weights)
