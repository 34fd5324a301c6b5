"""The third step of a search: concepts to add to the query, and all the documents that will be scored."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.search.expansion.paths import Expansion, follow_paths, subnet_concepts
from semplex.search.expansion.senses import presence_in_contexts, without_other_senses
from semplex.search.query import Query
from semplex.search.retrieval.leaders import DEPTH, Retrieved
from semplex.search.retrieval.occurrences import Occurrences
from semplex.search.retrieval.profiles import Profiles
from semplex.search.searcher import Searcher

RELATED_DEPTH = 30  # candidates from each kind of added concept
RELATED_SHARE = 0.25  # of the best score for the added concepts, that makes a document a candidate
SYNONYM_SHARE = 0.5  # of the leaders' best BM25 score
CONTEXT_DOCUMENTS = 30
FEEDBACK_CONCEPTS = 20


@dataclass(frozen=True)
class Expanded:
    retrieved: Retrieved
    expansions: list[Expansion]  # from semNet
    candidates: Array  # ascending

    @property
    def additions(self) -> list[Expansion]:
        """The synonyms, and then the expansions."""
        return self.retrieved.synonyms.expansions + self.expansions


def expand(searcher: Searcher, query: Query, retrieved: Retrieved) -> Expanded:
    bm25, allowed, synonyms = searcher.bm25, query.reading.allowed, retrieved.synonyms
    expansions = _expansions(searcher, query, retrieved)
    found = [retrieved.first.documents, _by_synonyms(searcher, query, retrieved), query.seeds]
    if len(synonyms.typed_documents) <= DEPTH:
        found.append(synonyms.typed_documents)
    if retrieved.holders is not None:
        found.append(bm25.top(query.terms, DEPTH, allowed & retrieved.holders).documents)
    added = {term: one.weight / len(one.terms) for one in reversed(expansions) for term in one.terms}
    for terms in filter(None, (added, _feedback_terms(searcher, query, retrieved))):
        related = bm25.top(bm25.look_up(terms), RELATED_DEPTH, allowed)
        found.append(related.documents[related.scores >= RELATED_SHARE * related.scores.max(initial=0)])
    return Expanded(retrieved, expansions, np.unique(np.concatenate(found)))


def _by_synonyms(searcher: Searcher, query: Query, retrieved: Retrieved) -> Array:
    """Those that can compete. One with a synonym and little else of a long query only blurs the signals."""
    synonyms, bm25 = retrieved.synonyms, searcher.bm25
    documents = np.sort(synonyms.top(RELATED_DEPTH).documents)
    if len(synonyms.of_whole_query) or not len(documents):
        return documents
    best = bm25.scores(query.terms, np.sort(retrieved.leaders.documents)).max()
    scores = bm25.scores(query.terms, documents) + synonyms.scores(documents)
    return np.asarray(documents[scores >= SYNONYM_SHARE * best])


def _expansions(searcher: Searcher, query: Query, retrieved: Retrieved) -> list[Expansion]:
    if not (knowledge := searcher.knowledge) or "expansion" not in query.weights:
        return []
    documents = np.sort(retrieved.first.documents[:CONTEXT_DOCUMENTS])
    sources, ties = subnet_concepts(query.subnet)
    presence = presence_in_contexts(searcher.snapshot, query.terms, documents, knowledge.idf)
    presence = without_other_senses(presence, sources, knowledge)
    found = follow_paths(sources, ties, query.terms.names, knowledge, presence)
    unwanted = {*query.without, *(synonym.concept for synonym in retrieved.synonyms.expansions)}
    return [expansion for expansion in found if expansion.concept not in unwanted]


def _feedback_terms(searcher: Searcher, query: Query, retrieved: Retrieved) -> dict[str, float]:
    """The concepts that say most about the leaders (Rocchio 1971)."""
    if not (knowledge := searcher.knowledge) or "feedback" not in query.weights:
        return {}
    if retrieved.synonyms.expansions and not retrieved.keyword_count:
        return {}  # two steps away from what was typed
    snapshot, leaders, terms = searcher.snapshot, retrieved.leaders, query.terms
    passages, _ = Occurrences.find(snapshot, terms, leaders.documents).best_passages(terms.weights)
    profiles = Profiles.read(snapshot, leaders.documents, passages, knowledge.idf)
    centroid = profiles.centroid(leaders.scores)
    best = np.argsort(-centroid, kind="stable")[:FEEDBACK_CONCEPTS][::-1]  # a term's heaviest sense counts
    return dict(zip(knowledge.keyword_terms(profiles.keywords[best]), centroid[best].tolist(), strict=True))
