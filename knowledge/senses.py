"""The stems that stand for several concepts, and which of them a word means.

A word's *key* is its term, or `term@form` if its sense is not the stem's commonest: `anim@animation`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT, Strings

SENSE_MARK = "@"


@dataclass(frozen=True)
class Senses:
    terms: Strings = field(default_factory=lambda: Strings.of([]))
    forms: Coded = field(default_factory=lambda: Coded.of([]))  # by term: its usual ones, commonest first
    # Beside forms.codes.values: the place in its row of the form that names its sense.
    heads: Array = field(default_factory=lambda: np.empty(0, np.int32))

    def keys(self, words: Sequence[str], terms: Sequence[str]) -> list[str]:
        """`terms` has the term of each folded word. An unusual form goes with the likest usual one."""
        keys = list(terms)
        for at, row in enumerate(self.terms.find(terms).tolist()):
            if row != ABSENT:
                forms, first = self.forms.table.take(self.forms.codes[row]), self.forms.codes.starts.item(row)
                if head := self.heads.item(first + likest(form_of(words[at]), forms)):
                    keys[at] += SENSE_MARK + forms[head]
        return keys


def form_of(word: str) -> str:
    """Without the whole that it may carry, a possessive ending or an elided article."""
    return max(word.partition(" ")[0].split("'"), key=len)


def term_of(key: str) -> str:
    return key.partition(SENSE_MARK)[0]


def likest(form: str, others: Sequence[str]) -> int:
    """The place of the one that shares most letters; among equals, the shortest and then the first."""
    return max(range(len(others)), key=lambda at: (shared_letters(form, others[at]), -len(others[at])))


def shared_letters(one: str, other: str) -> int:
    """At their beginnings."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (own, its) in pairs if own != its), min(len(one), len(other)))
