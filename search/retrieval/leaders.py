"""The second step of a search: a first ranking by the typed words and their meaning, and its leaders."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import words
from semplex.indexer.vectors.model import SentenceModel
from semplex.search.matching.demands import Demands
from semplex.search.meaning.match import LEAST_FOR_FOREIGN, LEAST_UNSUPPORTED, VectorMatch
from semplex.search.meaning.model import is_intelligible, model_of
from semplex.search.meaning.unembedded import with_unembedded
from semplex.search.query import Query
from semplex.search.ranked import Ranked, scaled
from semplex.search.retrieval.exact import identifier_holders
from semplex.search.retrieval.synonyms import Synonyms
from semplex.search.searcher import Searcher

DEPTH, VECTOR_DEPTH = 100, 70  # they do not depend on k, so pages of results fit together
VECTOR_SHARE = 0.9  # beside the keyword score
FOREIGN_WORDS, FOREIGN_SHARE = 3, 0.5  # a foreign query has so many words, and at most this share is known
LEADERS = 10
TRUST_SHARPNESS = 8.0  # a leader with nine tenths of the best score is trusted about half as much


@dataclass(frozen=True)
class Retrieved:
    first: Ranked  # never empty; its best score is 1
    leaders: Ranked  # its top by ascending number, whose concepts and links are followed; scored by trust
    keyword_count: int  # how many of the first ranking the typed words found, at most DEPTH
    synonyms: Synonyms
    vectors: VectorMatch | None
    holders: Array | None  # marks the documents with the query's sole identifier, if it is one


def retrieve(searcher: Searcher, query: Query) -> Retrieved | None:
    """None if neither the words, nor their meaning, nor their synonyms find anything."""
    reading, bm25 = query.reading, searcher.bm25
    synonyms = Synonyms(query, searcher)
    first = by_keyword = bm25.top(query.terms, DEPTH, reading.allowed)
    if vectors := _match_vectors(searcher, query):
        vectors = with_unembedded(vectors, query.terms, by_keyword)
        least = vectors.least_similarity if by_keyword else LEAST_UNSUPPORTED
        least = LEAST_FOR_FOREIGN if _is_foreign(searcher, query, vectors.model) else least
        documents = np.union1d(first.documents, vectors.top(VECTOR_DEPTH, reading.allowed, least).documents)
        scores = first_scores(documents, bm25.scores(query.terms, documents), vectors)
        first = Ranked(documents, scores).take(np.argsort(-scores, kind="stable"))
    if not (first := first or synonyms.top(DEPTH) or Ranked(query.seeds, np.ones(len(query.seeds)))):
        return None
    first = Ranked(first.documents, scaled(first.scores))
    holders = identifier_holders(words(reading.text), query.terms, searcher)
    return Retrieved(first, _leaders(first), len(by_keyword), synonyms, vectors, holders)


def first_scores(documents: Array, keyword_scores: Array, vectors: VectorMatch | None) -> Array:
    if not vectors:
        return keyword_scores
    similarities = vectors.similarities[documents]
    floor = np.percentile(similarities, 15) if len(documents) > DEPTH // 2 else 0
    return np.asarray(scaled(keyword_scores) + VECTOR_SHARE * scaled(np.maximum(similarities - floor, 0)))


def _match_vectors(searcher: Searcher, query: Query) -> VectorMatch | None:
    model = model_of(searcher.snapshot) if "vector" in query.weights else None
    if model and (query.terms.weights.any() or is_intelligible(query.reading.text, model)):
        return VectorMatch.scan(searcher.snapshot, model, query.reading.text)
    return None


def _is_foreign(searcher: Searcher, query: Query, model: SentenceModel) -> bool:
    """Whether it is a real sentence, in a language that the model reads and the documents are not in."""
    if not model.is_multilingual or (demands := Demands.of(searcher, query)).known_share > FOREIGN_SHARE:
        return False
    return len(demands.places) >= FOREIGN_WORDS and is_intelligible(query.reading.text, model)


def _leaders(first: Ranked) -> Ranked:
    top = first.take(np.argsort(first.documents[:LEADERS]))
    trust = np.exp(TRUST_SHARPNESS * top.scores)
    return Ranked(top.documents, trust / trust.sum())
