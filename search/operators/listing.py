"""Lists the documents that match by signs or a filter alone, after those that have words to score."""

import numpy as np

from semplex.core.kernel import Array
from semplex.search.ranked import Ranked
from semplex.search.ranking.fusion import FILTER, MARGIN


def with_rest(ranked: Ranked, allowed: Array, k: int) -> Ranked:
    """Up to `k` in all, in the order of indexing. `ranked` must be whole if it has fewer."""
    if len(ranked) >= k:
        return ranked
    rest = np.setdiff1d(np.flatnonzero(allowed), ranked.documents)[: k - len(ranked)].astype(np.int32)
    if not len(rest):
        return ranked
    scores = np.append(ranked.scores, np.full(len(rest), MARGIN * ranked.scores.min(initial=1 / MARGIN)))
    contributions = np.zeros((len(scores), len(ranked.signals) + 1))
    own = ranked.scores[:, None] if ranked.contributions is None else ranked.contributions
    contributions[: len(ranked), :-1], contributions[len(ranked) :, -1] = own, scores[len(ranked) :]
    return Ranked(np.append(ranked.documents, rest), scores, (*ranked.signals, FILTER), contributions)
