"""What is measured of the candidates once, for all the signals to draw on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.knowledge.erank import CitationGraph
from semplex.search.answering.answers import Answers
from semplex.search.answering.questions import is_question
from semplex.search.expansion.candidates import Expanded
from semplex.search.query import Query
from semplex.search.ranked import scaled
from semplex.search.ranking.passages import PassageScores, passage_weights
from semplex.search.retrieval.exact import held_by_titles
from semplex.search.retrieval.leaders import first_scores
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.retrieval.profiles import Profiles
from semplex.search.searcher import Searcher

_NO_ROWS = Ragged.of([])


@dataclass(frozen=True)
class Evidence:
    """Arrays have a row for each candidate. Those that the index cannot give are empty."""

    searcher: Searcher
    query: Query
    expanded: Expanded
    has: frozenset[str]  # what signals may need: keys of `needs` below, and in deep mode "answers"
    occurrences: Occurrences
    shares: Array  # by term: its share of the query's weight
    impacts: Array  # (candidates, terms): tf / (tf + norm)
    in_titles: Array  # (candidates, terms)
    passage_scores: Array  # BM25 of the best passage
    passages: PassageScores
    first_scores: Array  # as in the first ranking
    trust: Array  # 0, unless it is a leader
    concept_cosines: Array  # (candidates, candidates), between their best passages
    linked: Ragged  # the documents at the other end of its links, in or out
    to_query: Array  # similarity of vectors,
    to_all: Array  # its mean over all candidates,
    to_leaders: Array  # and over the leaders
    answers: Answers | None = None  # in deep mode, once the best passages have been read

    @property
    def candidates(self) -> Array:
        return self.expanded.candidates

    @cached_property
    def is_question(self) -> bool:
        return is_question(self.query.reading.text)


def gather_evidence(searcher: Searcher, query: Query, expanded: Expanded) -> Evidence:
    snapshot, knowledge, terms = searcher.snapshot, searcher.knowledge, query.terms
    candidates, retrieved = expanded.candidates, expanded.retrieved
    impacts, occurrences = (
        searcher.bm25.impacts(terms, candidates),
        Occurrences.find(snapshot, terms, candidates),
    )
    passages, passage_scores = occurrences.best_passages(terms.weights)
    trust = np.zeros(len(candidates), np.float32)
    trust[np.searchsorted(candidates, retrieved.leaders.documents)] = retrieved.leaders.scores
    cosines = to_query = to_all = to_leaders = np.empty(0)
    if knowledge:
        cosines = Profiles.read(snapshot, candidates, passages, knowledge.idf).similarities()
    if vectors := retrieved.vectors:
        everyone = np.full(len(candidates), 1 / len(candidates))
        to_query = vectors.similarities[candidates]
        to_all, to_leaders = vectors.closeness(candidates, np.stack([everyone, trust]))
    rarities = passage_weights(searcher, terms)
    measured = PassageScores.measure(
        searcher, candidates, occurrences, rarities / (rarities.sum() or 1), vectors
    )
    linked = _linked(snapshot.links, candidates)
    needs = {
        "words": True,
        "passages": len(measured.bm25) > len(candidates),
        "knowledge": knowledge,
        "expansions": expanded.expansions,
        "synonyms": retrieved.synonyms.expansions,
        "links": linked,
        "vectors": vectors,
    }
    return Evidence(
        searcher,
        query,
        expanded,
        has=frozenset(need for need, is_met in needs.items() if is_met),
        occurrences=occurrences,
        shares=terms.weights / (terms.weights.sum() or 1),
        impacts=impacts,
        in_titles=held_by_titles(occurrences, impacts.shape),
        passage_scores=passage_scores,
        passages=measured,
        first_scores=scaled(first_scores(candidates, impacts @ terms.weights, vectors)),
        trust=trust,
        concept_cosines=cosines,
        linked=linked,
        to_query=to_query,
        to_all=to_all,
        to_leaders=to_leaders,
    )


def _linked(graph: CitationGraph | None, candidates: Array) -> Ragged:
    if graph is None or not len(graph.cited.values):
        return _NO_ROWS
    both = Ragged.join([graph.cited.take(candidates), graph.citing.take(candidates)])
    pairs = both.take(np.arange(len(both)).reshape(2, -1).T.ravel())
    return Ragged(pairs.values, pairs.starts[::2])
