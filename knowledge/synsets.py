"""WordNet as arrays. A *synset* is a meaning, and a *sense* one of its lemmas with that meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings

NOUN, VERB, ADJECTIVE, ANY_PART = 0, 1, 2, -1
# The rules of WordNet's morphy(7): an ending, what it replaced, and on which part of speech.
INFLECTIONS = (
    ("", "", ANY_PART), ("s", "", NOUN), ("'s", "", NOUN), ("ses", "s", NOUN), ("xes", "x", NOUN),
    ("zes", "z", NOUN), ("ches", "ch", NOUN), ("shes", "sh", NOUN), ("men", "man", NOUN), ("ies", "y", NOUN),
    ("s", "", VERB), ("ies", "y", VERB), ("es", "", VERB), ("ed", "e", VERB), ("ed", "", VERB),
    ("ing", "e", VERB), ("ing", "", VERB),
    ("er", "", ADJECTIVE), ("est", "", ADJECTIVE), ("er", "e", ADJECTIVE), ("est", "e", ADJECTIVE),
)  # fmt: skip
SHORTEST_WORD = 3  # letters. Shorter lemmas are symbols or acronyms: "gas" is no plural of Ga

_no_rows, _no_strings, _no_numbers = partial(Ragged.of, []), partial(Coded.of, []), partial(np.empty, 0)


@dataclass(frozen=True)
class Synsets:
    """Senses are numbered by their place in `lemmas.codes.values`."""

    lemmas: Coded = field(default_factory=_no_strings)  # by synset, as written
    parts: Array = field(default_factory=_no_numbers)  # by synset: its part of speech
    broader: Ragged = field(default_factory=_no_rows)  # by synset
    linked: Ragged = field(default_factory=_no_rows)  # by synset: those that any pointer leads to
    glosses: Coded = field(default_factory=_no_strings)  # by synset: the terms of its lemmas and its gloss
    chances: Array = field(default_factory=_no_numbers)  # by term of the glosses: its share of them all
    forms: Strings = field(default_factory=partial(Strings.of, []))  # lemmas and irregular forms, folded
    senses: Ragged = field(default_factory=_no_rows)  # by form
    frequencies: Array = field(default_factory=_no_numbers)  # by sense, smoothed
    shares: Array = field(default_factory=_no_numbers)  # by sense: of all uses of its lemma's terms

    def __len__(self) -> int:
        return len(self.parts)

    def synsets_of(self, senses: Array) -> Array:
        return np.asarray(np.searchsorted(self.lemmas.codes.starts, senses, side="right") - 1)

    def written(self, senses: Array) -> list[str]:
        return self.lemmas.table.take(self.lemmas.codes.values[senses])

    def find(self, phrases: Sequence[str]) -> Ragged:
        """The senses that each phrase of folded words can have, with its last word inflected or not."""
        bases = [
            (row, phrase.removesuffix(ending) + replaced, part)
            for row, phrase in enumerate(phrases)
            for ending, replaced, part in INFLECTIONS
            if phrase.endswith(ending) and (not ending or _is_inflected(phrase, ending, replaced))
        ]
        forms = self.forms.find([base for _, base, _ in bases])
        rows, parts = np.array([(row, part) for row, _, part in bases], int).reshape(-1, 2)[forms != ABSENT].T
        found = self.senses.take(forms[forms != ABSENT])
        parts = parts[found.rows]
        fits = (parts == ANY_PART) | (parts == self.parts[self.synsets_of(found.values)])
        pairs = np.unique((rows[found.rows] << 32 | found.values)[fits])
        return Ragged.grouped(pairs >> 32, pairs.astype(np.int32), len(phrases))


def _is_inflected(phrase: str, ending: str, replaced: str) -> bool:
    return len(phrase) - len(ending) + len(replaced) >= SHORTEST_WORD and not phrase.endswith("ss")
