"""From scores to a short list of concepts that a person can read."""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.trends.tally import Tally
from semplex.search.exploring.mentions import Mention
from semplex.search.exploring.quotations import is_measure, is_noun, quote, usual_name
from semplex.search.trends.census import census_of

CANDIDATES_PER_RESULT, FEWEST_CANDIDATES = 6, 60
PHRASE_WEIGHT = 1.5  # a phrase is repeated less than a word, and says more
STANDS_FOR_WORD = 0.5  # a phrase with this share of the score of a word in it is listed in the word's place
TWIN_OVERLAP = 0.75  # of their documents; the words of a signature or a template are twins


class Chooser:
    """Concepts are numbered as in the tally."""

    def __init__(self, snapshot: Snapshot, tally: Tally) -> None:
        self._snapshot, self._census, self._numbers = snapshot, census_of(snapshot), tally.concepts
        self._is_phrase = self._census.sizes[tally.concepts] > 1
        self.weights = tally.stress * np.where(self._is_phrase, PHRASE_WEIGHT, 1)

    def best(self, scores: Array, k: int) -> list[int]:
        """At most `k` nouns, none of them part of another. Twins of a listed one come last."""
        candidates, weighted = self._candidates(scores * self.weights, k)
        keys = {concept: f" {self.key(concept)} " for concept in candidates}
        chosen: list[int] = []
        twins: list[int] = []
        for concept in candidates:
            if len(chosen) == k:
                break
            own = keys[concept]
            least = weighted[concept] * (1 if self._is_phrase[concept] else STANDS_FOR_WORD)
            wholes = (
                one for one in candidates if own in keys[one] and one != concept and weighted[one] >= least
            )
            if any(own in keys[one] or keys[one] in own for one in chosen + twins):
                continue
            if not any(map(self.name, wholes)) and self.name(concept):
                overlaps = self._census.examples.overlaps(
                    self._numbers[concept], self._numbers[chosen].tolist()
                )
                (twins if (overlaps >= TWIN_OVERLAP).any() else chosen).append(concept)
        return (chosen + twins)[:k]

    def key(self, concept: int) -> str:
        return self._census.concepts[self._numbers.item(concept)]

    def name(self, concept: int) -> str:
        """As the collection writes it. Empty if it is no noun, or is a unit or a month."""
        number, names = self._numbers.item(concept), self._census.names
        if number not in names:
            quotations = quote(self._mentions(number))
            is_fit = not is_measure(quotations) and is_noun(quotations, self._snapshot.analyser)
            names[number] = usual_name(quotations) if is_fit else ""
        return names[number]

    def _candidates(self, scores: Array, k: int) -> tuple[list[int], dict[int, float]]:
        concepts = np.flatnonzero(scores)
        most = max(CANDIDATES_PER_RESULT * k, FEWEST_CANDIDATES)
        concepts = concepts[np.argsort(-scores[concepts], kind="stable")[:most]]
        weighted = dict(zip(concepts.tolist(), scores[concepts].tolist(), strict=True))
        return sorted(weighted, key=lambda concept: (-weighted[concept], self.key(concept))), weighted

    def _mentions(self, number: int) -> list[Mention]:
        examples, size = self._census.examples, self._census.sizes.item(number)
        pairs = zip(examples.documents[number].tolist(), examples.positions[number].tolist(), strict=True)
        return [
            Mention(self._snapshot.locate(document)[0], position, size)
            for document, position in pairs
            if document != ABSENT
        ]
