"""Makes up for the vectors that an index does not have yet, so that those which it has favour nobody."""

from dataclasses import replace
from functools import partial

import numpy as np

from semplex.core.kernel import Array
from semplex.core.threads import on_all_cores
from semplex.indexer.vectors.embedding import passage_text, quantise
from semplex.indexer.vectors.model import SentenceModel
from semplex.search.meaning.match import NONE, VectorMatch
from semplex.search.ranked import Ranked
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import Occurrences

ON_DEMAND = 16  # keyword hits whose best passage is embedded during the search, if need be


def with_unembedded(match: VectorMatch, terms: Terms, by_keyword: Ranked) -> VectorMatch:
    """The best keyword hits get their vectors now, and the others the similarity usual at their score."""
    if match.snapshot.has_vectors or not by_keyword:
        return match
    match = _embed_best(match, terms, np.sort(by_keyword.documents[:ON_DEMAND]))
    documents, scores = by_keyword.documents, by_keyword.scores
    if (is_known := match.best[documents] != NONE).any():
        slope, offset = _line(scores[is_known], match.similarities[documents[is_known]])
        match.similarities[match.best == NONE] = offset + slope * scores.min()
        match.similarities[documents[~is_known]] = offset + slope * scores[~is_known]
    return match


def _embed_best(match: VectorMatch, terms: Terms, documents: Array) -> VectorMatch:
    snapshot, texts = match.snapshot, {}
    numbers = Occurrences.find(snapshot, terms, documents).best_passages(terms.weights)[0]
    for document, number in zip(documents.tolist(), numbers.tolist(), strict=True):
        (segment, row), passage = snapshot.locate(document), snapshot.passage_starts[document] + number
        if (
            np.isnan(match.by_passage[passage])
            and (text := passage_text(segment.content, row, number)).strip()
        ):
            texts[document, passage] = text
    fresh = {}
    vectors = on_all_cores(partial(_as_stored, match.model), list(texts.values()))
    for (document, passage), vector in zip(texts, vectors, strict=True):
        match.by_passage[passage] = similarity = match.model.scale.similarity(vector @ match.query)
        if match.best[document] == NONE or similarity > match.similarities[document]:
            match.similarities[document], match.best[document], fresh[document] = similarity, passage, vector
    return replace(match, fresh=fresh)


def _as_stored(model: SentenceModel, text: str) -> Array:
    values, factor = quantise(model.embed_recurring(text))
    return np.asarray(values * np.float32(factor))


def _line(scores: Array, similarities: Array) -> tuple[float, float]:
    """The slope and offset of least squares. A better keyword score never means less similarity."""
    centred = scores - scores.mean()
    slope = max(float(centred @ similarities / (centred @ centred or 1)), 0)
    return slope, float(similarities.mean() - slope * scores.mean())
