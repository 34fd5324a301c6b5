"""From scores to a short list of concepts that a person can read."""

import re

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser
from semplex.knowledge.trends.growth import beyond_chance
from semplex.knowledge.trends.tally import Tally
from semplex.search.exploring.mentions import Mention
from semplex.search.exploring.quotations import Quotation, is_measure, is_noun, quote, usual_name
from semplex.search.trends.census import census_of

CANDIDATES_PER_RESULT, FEWEST_CANDIDATES = 6, 60
PHRASE_WEIGHT = 1.5  # a phrase is repeated less than a word, and says more
STANDS_FOR_WORD = 0.5  # a phrase with this share of the score of a word in it is listed in the word's place
TWIN_OVERLAP = 0.75  # of their documents; the words of a signature or a template are twins
LEAST_STRESS = 0.1  # is added, so that what nobody repeats can still be listed
PASSING_STRESS = (
    0.3  # a word below this, as "work" and "novel" are, is listed only if its score is beyond chance
)
_WIDE_STOP = re.compile("[。、，；：！？（）]")  # these part no words in the stream
_CODE_BEFORE, _CODE_AFTER = re.compile(r"(?:[/<&]|\w\.)$"), re.compile(r"[=>]|:\w")


class Chooser:
    """Concepts are numbered as in the tally."""

    def __init__(self, snapshot: Snapshot, tally: Tally) -> None:
        self._snapshot, self._census, self._numbers = snapshot, census_of(snapshot), tally.concepts
        self._is_phrase = self._census.sizes[tally.concepts] > 1
        self.weights = (LEAST_STRESS + tally.stress) * np.where(self._is_phrase, PHRASE_WEIGHT, 1)
        is_passing = ~self._is_phrase & (tally.stress < PASSING_STRESS)
        self._least = is_passing * beyond_chance(len(is_passing))

    def best(self, scores: Array, k: int) -> list[int]:
        """At most `k` nouns, none of them part of another. Twins of a listed one come last."""
        candidates, weighted = self._candidates(scores * self.weights * (scores >= self._least), k)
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
        """As the collection writes it. Empty if it is no noun, or is a unit, a month or a piece of code."""
        number, names = self._numbers.item(concept), self._census.names
        if number not in names:
            names[number] = _fit_name(quote(self._mentions(number)), self._snapshot.analyser)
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


def _fit_name(quotations: list[Quotation], analyser: Analyser) -> str:
    name = usual_name(quotations)
    if is_measure(quotations) or _is_code(quotations) or _WIDE_STOP.search(name):
        return ""
    is_activity = " " in name and name.lower().endswith("ing")  # the tagger takes these for verbs
    return name if is_activity or is_noun(quotations, analyser) else ""


def _is_code(quotations: list[Quotation]) -> bool:
    """Whether a name in lower case is mostly part of a tag, an attribute or a path."""
    pieces = sum(
        name.islower() and bool(_CODE_BEFORE.search(before) or _CODE_AFTER.match(after))
        for before, name, after in quotations
    )
    return 2 * pieces > len(quotations)
