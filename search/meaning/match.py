"""Matches a query's vector against every passage that has one, exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.vectors.embedding import quantise
from semplex.indexer.vectors.model import SentenceModel
from semplex.search.meaning.model import is_intelligible, text_to_embed
from semplex.search.ranked import Ranked

# Similarities are on the scale of indexer/vectors/scale.py. A vector alone makes a hit if...
LEAST_SIMILARITY = 0.25  # ...it reaches this,
LEAST_FOR_UNKNOWN = 0.4  # or this, where the model only guesses at the words from their pieces,
LEAST_SHARE = 0.5  # and this share of the best;
LEAST_UNSUPPORTED = 0.3  # or this, where no document has a word of the query,
LEAST_FOR_FOREIGN = 0.15  # or this, where that is because it is in another language.
NONE = -1  # the best passage of a document that has no vector


@dataclass(frozen=True)
class VectorMatch:
    """Passages are numbered as in `Snapshot.passage_starts`."""

    snapshot: Snapshot
    model: SentenceModel
    query: Array
    least_similarity: float
    by_passage: Array  # similarities; NaN where there is no vector
    similarities: Array  # by document: that of its best passage, or an estimate
    best: Array  # by document: that passage, or NONE
    fresh: Mapping[int, Array] = field(default_factory=dict)  # by document: its best vector, if not stored

    @staticmethod
    def scan(snapshot: Snapshot, model: SentenceModel, text: str) -> VectorMatch:
        query, starts = model.embed_query(text_to_embed(text, snapshot, model)), snapshot.passage_starts
        rounded, factor = quantise(query)
        line = factor * model.scale.stretch, -model.scale.unrelated * model.scale.stretch
        by_passage, count = np.full(starts[-1], np.nan, np.float32), len(snapshot.live)
        similarities, best = np.zeros(count, np.float32), np.full(count, NONE, np.int32)
        for (segment, base), stored in zip(snapshot, snapshot.coverage.vectors, strict=True):
            if stored:
                _scan(
                    stored.values, stored.scales, starts[base : base + len(segment) + 1], rounded, line,
                    by_passage, similarities[base:], best[base:],
                )  # fmt: skip
        least = LEAST_SIMILARITY if is_intelligible(text, model) else LEAST_FOR_UNKNOWN
        return VectorMatch(snapshot, model, query, least, by_passage, similarities, best)

    def top(self, k: int, allowed: Array, least: float) -> Ranked:
        documents = np.flatnonzero((self.similarities >= least) & allowed).astype(np.int32)
        documents = documents[self.best[documents] != NONE]
        if len(documents) > k:
            documents = documents[np.argpartition(-self.similarities[documents], k)[:k]]
        scores = self.similarities[documents]
        order = np.lexsort((documents, -scores))[
            : np.count_nonzero(scores >= LEAST_SHARE * scores.max(initial=0))
        ]
        return Ranked(documents[order], scores[order])

    def closeness(self, documents: Array, mixtures: Array) -> Array:
        """(mixtures, documents): how close each document is to each weighted sum of them. They must ascend.

        One without a vector counts as the mean of the others.
        einsum is used because BLAS would wake its threads, which costs more than the sums.
        """
        vectors, is_known = self._vectors(documents), self.best[documents] != NONE
        if is_known.any() and not is_known.all():
            vectors[~is_known] = vectors[is_known].mean(axis=0)
        centres = np.einsum("md,dv->mv", mixtures.astype(np.float32), vectors)
        return self.model.scale.similarity(np.einsum("mv,dv->md", centres, vectors))

    def _vectors(self, documents: Array) -> Array:
        """Those of their best passages."""
        snapshot, vectors = self.snapshot, np.zeros((len(documents), len(self.query)), np.float32)
        cuts = np.searchsorted(documents, snapshot.bases)
        for place, stored in enumerate(snapshot.coverage.vectors):
            if stored:
                own = slice(cuts[place], cuts[place + 1])
                slots = np.maximum(
                    self.best[documents[own]] - snapshot.passage_starts[snapshot.bases[place]], 0
                )
                vectors[own] = stored.values[slots] * stored.scales[slots, None]
        for place in np.flatnonzero(np.isin(documents, list(self.fresh))).tolist() if self.fresh else ():
            vectors[place] = self.fresh[int(documents[place])]
        return vectors


@kernel
def _scan(
    values: Array,
    scales: Array,
    starts: Array,
    query: Array,
    line: tuple[float, float],
    by_passage: Array,
    similarities: Array,
    best: Array,
) -> None:
    """Fills in the last three. `line` is the slope and offset that turn a product into a similarity."""
    for document in range(len(starts) - 1):
        for passage in range(starts[document], starts[document + 1]):
            slot = passage - starts[0]
            if scales[slot] > 0:
                total = np.int32(0)
                for i in range(len(query)):
                    total = np.int32(total + np.int32(values[slot, i]) * np.int32(query[i]))
                by_passage[passage] = total * scales[slot] * line[0] + line[1]
                if best[document] == NONE or by_passage[passage] > similarities[document]:
                    similarities[document], best[document] = by_passage[passage], passage
