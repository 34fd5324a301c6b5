"""The last step of a search, if the user has given a reranker."""

from typing import NamedTuple

import numpy as np

from semplex.search.extensions import Scorer
from semplex.search.finding import Found
from semplex.search.hit import Hit
from semplex.search.ranked import Ranked
from semplex.search.results import Results


class Reranker(NamedTuple):
    scorer: Scorer[Hit]
    depth: int

    def reorder(self, found: Found, ranked: Ranked, mode: str, passages: int) -> Ranked:
        """Matches stay before weak hits. A hit takes the score of its new place, so scores keep falling."""
        best = ranked.take(slice(self.depth))
        if not best:
            return ranked
        values = self.scorer(found.query.reading.text, Results(found, best, mode, passages).hits)
        order = np.lexsort((-values, ~found.matching[best.documents]))
        moved = ranked.take(np.append(order, np.arange(len(best), len(ranked))))
        shares = None if moved.contributions is None else moved.contributions / moved.scores[:, None]
        contributions = None if shares is None else shares * ranked.scores[:, None]
        return Ranked(moved.documents, ranked.scores, ranked.signals, contributions)
