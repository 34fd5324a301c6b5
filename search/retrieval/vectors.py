"""Matches a query's vector against every passage, exactly."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser, head_of, words
from semplex.indexer.vectors.embedding import quantise
from semplex.indexer.vectors.model import SentenceModel, load_model, locate_model
from semplex.search.ranked import Ranked

# On a scale from 0, the model's cosine for unrelated texts, to 1. A vector alone makes a hit if...
LEAST_SIMILARITY = 0.25  # ...it reaches this,
LEAST_FOR_UNKNOWN = 0.4  # or this, where the model only guesses at the words from their pieces,
LEAST_SHARE = 0.5  # and this share of the best;
LEAST_UNSUPPORTED = 0.3  # or this, where no document has a word of the query.
LETTERS_PER_PIECE = 7  # a real word is one piece of the model's vocabulary, and one more for so many letters

_ENGLISH = Analyser("english")
_models: WeakKeyDictionary[Snapshot, SentenceModel] = WeakKeyDictionary()


def model_of(snapshot: Snapshot) -> SentenceModel | None:
    """None until every passage has its vector, and while the model that made them cannot be found."""
    if snapshot not in _models:
        model = snapshot.manifest.model
        if not (model and snapshot.has_vectors and (folder := locate_model(model))):
            return None
        _models[snapshot] = load_model(folder)
    return _models[snapshot]


def is_intelligible(text: str, model: SentenceModel) -> bool:
    """Whether the model knows most of the text, stop words aside.

    It would give nonsense a vector too, and some passage is always nearest.
    """
    typed = _content_words(text)
    return 2 * sum(len(word) for word in typed if _is_known(word, model)) > sum(map(len, typed))


def _text_to_embed(text: str, snapshot: Snapshot, model: SentenceModel) -> str:
    """Where the vector is all there is to go by, a word that the model does not know must not blur it."""
    typed = _content_words(text)
    for word in typed:
        terms = snapshot.analyser.terms(word)
        if any(one.document_frequencies[one.postings.terms.find(terms)].any() for one in snapshot.segments):
            return text
    known = [word for word in typed if _is_known(word, model)]
    return " ".join(known) if 0 < len(known) < len(typed) else text


def _content_words(text: str) -> list[str]:
    typed = (head_of(word) for word in words(text))
    return [word for word in typed if word not in _ENGLISH.stop_words]


def _is_known(word: str, model: SentenceModel) -> bool:
    return word.isalpha() and model.count_pieces(word) <= 1 + len(word) // LETTERS_PER_PIECE


@dataclass(frozen=True)
class VectorMatch:
    snapshot: Snapshot
    query: Array
    baseline: float
    least_similarity: float
    similarities: Array  # by document: of its best passage, from 0 for unrelated text to 1
    slots: Array  # by document: that passage's place among its segment's vectors

    @staticmethod
    def scan(snapshot: Snapshot, model: SentenceModel, text: str) -> VectorMatch:
        query = model.embed_query(_text_to_embed(text, snapshot, model))
        rounded, scale = quantise(query)
        cosines, slots = np.empty(len(snapshot.live), np.float32), np.empty(len(snapshot.live), np.int32)
        for segment, base in snapshot:
            assert segment.vectors
            stored, starts = segment.vectors, segment.content.vector_starts
            _scan(stored.values, stored.scales, starts, rounded, cosines[base:], slots[base:])
        similarities = (cosines * scale - model.baseline) / (1 - model.baseline)
        least = LEAST_SIMILARITY if is_intelligible(text, model) else LEAST_FOR_UNKNOWN
        return VectorMatch(snapshot, query, model.baseline, least, similarities, slots)

    def top(self, k: int, allowed: Array, least: float) -> Ranked:
        documents = np.flatnonzero((self.similarities >= least) & allowed).astype(np.int32)
        if len(documents) > k:
            documents = documents[np.argpartition(-self.similarities[documents], k)[:k]]
        scores = self.similarities[documents]
        order = np.lexsort((documents, -scores))[
            : np.count_nonzero(scores >= LEAST_SHARE * scores.max(initial=0))
        ]
        return Ranked(documents[order], scores[order])

    def closeness(self, documents: Array, mixtures: Array) -> Array:
        """(mixtures, documents): how close each document is to each weighted sum of them. They must ascend.

        einsum is used because BLAS would wake its threads, which costs more than the sums.
        """
        rows, cuts = [], np.searchsorted(documents, self.snapshot.bases)
        for segment, first, last in zip(self.snapshot.segments, cuts, cuts[1:], strict=False):
            assert segment.vectors
            slots = self.slots[documents[first:last]]
            rows.append(segment.vectors.values[slots] * segment.vectors.scales[slots, None])
        vectors = np.concatenate(rows)
        centres = np.einsum("md,dv->mv", mixtures.astype(np.float32), vectors)
        return np.asarray((np.einsum("mv,dv->md", centres, vectors) - self.baseline) / (1 - self.baseline))

    def passage_similarities(self, document: int) -> Array:
        segment, row = self.snapshot.locate(document)
        assert segment.vectors
        own = slice(*segment.content.vector_starts[row : row + 2])
        cosines = segment.vectors.values[own] @ self.query * segment.vectors.scales[own]
        return np.asarray((cosines - self.baseline) / (1 - self.baseline))


@kernel
def _scan(values: Array, scales: Array, starts: Array, query: Array, best: Array, slots: Array) -> None:
    """Fills in each document's highest product with the query, and the vector that has it."""
    for document in range(len(starts) - 1):
        best[document] = -np.inf
        for slot in range(starts[document], starts[document + 1]):
            total = np.int32(0)
            for i in range(len(query)):
                total = np.int32(total + np.int32(values[slot, i]) * np.int32(query[i]))
            if total * scales[slot] > best[document]:
                best[document], slots[document] = total * scales[slot], slot
