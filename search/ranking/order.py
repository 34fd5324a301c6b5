"""The fifth step of a search: all hits in one order, the matches first. It never depends on the page."""

import numpy as np

from semplex.core.kernel import Array
from semplex.search.matching.matches import Matches
from semplex.search.ranked import Ranked
from semplex.search.ranking.fusion import MARGIN, Scored
from semplex.search.retrieval.leaders import DEPTH


def order(scored: Scored, matches: Matches, k: int) -> Ranked:
    """The best `k`. Matches and weak hits each have their candidates first, and then their other hits."""
    fused = scored.fused.take(np.lexsort((scored.fused.documents, -scored.fused.scores)))
    if k <= len(fused) and np.isin(fused.documents[:k], matches.near_best).all():
        return fused.take(slice(k))
    ranked, allowed = fused.take(slice(0)), scored.evidence.query.reading.allowed
    for marks in (allowed & matches.marks, allowed & ~matches.marks):
        ranked = _followed_by(ranked, fused.take(marks[fused.documents]))
        ranked = _with_other_hits(ranked, scored, marks, k)
    return ranked.take(slice(k))


def _with_other_hits(ranked: Ranked, scored: Scored, marks: Array, k: int) -> Ranked:
    """The marked documents that are no candidates: by their words, and then by their synonyms."""
    evidence, retrieved = scored.evidence, scored.expanded.retrieved
    marks = marks.copy()
    marks[ranked.documents] = False
    if k > len(ranked) and retrieved.keyword_count == DEPTH:
        typed = marks.copy()
        typed[scored.held_back] = False
        found = evidence.searcher.bm25.top(evidence.query.terms, k - len(ranked), typed)
        ranked = _followed_by(ranked, _owed_to("bm25", found, ranked.signals))
        marks[found.documents] = False
    if k > len(ranked) and (found := retrieved.synonyms.top(k - len(ranked), marks)):
        ranked = _followed_by(ranked, _owed_to("synonym", found, ranked.signals))
    return ranked


def _owed_to(signal: str, found: Ranked, signals: tuple[str, ...]) -> Ranked:
    contributions = np.zeros((len(found), len(signals)))
    contributions[:, signals.index(signal)] = found.scores
    return Ranked(found.documents, contributions.sum(axis=1), signals, contributions)


def _followed_by(ranked: Ranked, more: Ranked) -> Ranked:
    """The scores of `more` shrink alike, if they must, so that scores keep falling."""
    if not ranked or not more:
        return ranked or more
    assert ranked.contributions is not None
    assert more.contributions is not None
    factor = 1 if more.scores[0] < ranked.scores[-1] else MARGIN * ranked.scores[-1] / more.scores[0]
    return Ranked(
        np.append(ranked.documents, more.documents),
        np.append(ranked.scores, factor * more.scores),
        ranked.signals,
        np.vstack([ranked.contributions, factor * more.contributions]),
    )
