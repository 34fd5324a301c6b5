"""What a model's cosines mean. Unrelated texts have about 0 in some models, and 0.7 in others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array

ANSWERING = 0.4  # whatever the model: the similarity of a question and an answer that share no word
PROBES = (  # questions and their answers, on subjects that have nothing to do with each other
    ("how long to boil an egg", "Leave it in simmering water for six minutes if you like the yolk soft."),
    ("when did the war end", "The peace treaty was signed by both governments in the autumn of 1648."),
    ("garbage collection", "Memory is freed when the last reference to an object is dropped."),
    ("where do wrens breed", "The bird lays five speckled eggs in a nest of moss, low in a hedge."),
    ("causes of inflation", "Prices rise when the money supply grows faster than the economy."),
    ("violin repair", "A cracked fiddle is glued and clamped, and then gets a new bridge and strings."),
)
TRANSLATIONS = ("鸡蛋要煮多久", "когда закончилась война", "automatische Speicherbereinigung")  # of the first
LEAST_TRANSLATED = 0.5  # of a question's similarity to its answer, that the translations must keep

type Embedder = Callable[[str], Array]


@dataclass(frozen=True)
class Scale:
    """Similarity is `(cosine - unrelated) * stretch`: 0 for unrelated texts, ANSWERING for an answer."""

    unrelated: float
    stretch: float
    answers: Array  # the vectors of those in PROBES

    @staticmethod
    def measure(embed_query: Embedder, embed_passage: Embedder) -> Scale:
        answers = np.stack([embed_passage(answer) for _, answer in PROBES])
        cosines = np.stack([embed_query(question) for question, _ in PROBES]) @ answers.T
        related, unrelated = cosines.diagonal().mean(), cosines[~np.eye(len(PROBES), dtype=bool)].mean()
        return Scale(float(unrelated), ANSWERING / max(float(related - unrelated), 0.01), answers)

    def similarity(self, cosines: Array) -> Array:
        return (cosines - self.unrelated) * self.stretch

    def knows_other_languages(self, embed_query: Embedder) -> bool:
        cosines = np.stack([embed_query(text) for text in TRANSLATIONS]) @ self.answers.T
        leads = cosines.diagonal() - np.median(cosines, axis=1)
        return bool(leads.mean() * self.stretch >= LEAST_TRANSLATED * ANSWERING)
