"""The error model: how unlikely it is, in nats, that one word is typed when another was meant."""

from itertools import pairwise, permutations

import numpy as np

from semplex.core.kernel import Array, inlined, kernel

# Round numbers, adjusted on the tuning half of benchmarks/spelling.py.
DOUBLING = 3.0  # one letter for two of it, or two for one
TRANSPOSITION = 4.0
VOWEL_OMISSION, OMISSION = 4.0, 5.0
VOWEL_INSERTION, INSERTION = 6.0, 7.5
VOWEL_CHANGE, SOUND_CHANGE, KEY_CHANGE, CHANGE = 5.5, 6.0, 8.0, 9.5
DISTANT_SWAP = 8.0  # two letters that change places around a third
FIRST_LETTER = 2.5  # added where the words begin differently
COST_PER_LETTER = 2.2  # beyond this, one word is not taken for a slip of the other
MOST_LENGTH_CHANGE = 3
MOST_LETTERS_CHANGED = 4  # letters that only one of the two words has

VOWELS = "aeiouyаеиоуыэюяαεηιουω"
SOUND_ALIKES = (
    "ckq",
    "csz",
    "sx",
    "cx",
    "gj",
    "fv",
    "dt",
    "mn",
    "bp",
    "st",
    "ct",
    "uw",
    "зс",
    "дт",
    "бп",
    "вф",
)
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
TABLED = 0x500  # Latin, Greek and Cyrillic letters have classes; all others share the last


def _letter_classes() -> tuple[Array, Array]:
    """The class of each character, and the cost of a change between classes.

    The table's last two columns are the costs of omitting and of inserting a letter.
    """
    letters = sorted(set(VOWELS + "".join(SOUND_ALIKES + KEYBOARD)))
    number = {letter: place for place, letter in enumerate(letters, 1)}
    classes = np.zeros(TABLED + 1, np.int32)
    classes[list(map(ord, letters))] = list(number.values())
    costs = np.full((len(letters) + 1, len(letters) + 3), CHANGE)
    costs[:, -2:] = OMISSION, INSERTION
    costs[[number[vowel] for vowel in VOWELS], -2:] = VOWEL_OMISSION, VOWEL_INSERTION
    keys = [pair for row in KEYBOARD for pair in pairwise(row)]
    for upper, lower in pairwise(KEYBOARD):
        keys += [*zip(upper, lower, strict=False), *zip(upper[1:], lower, strict=False)]
    for groups, cost in ((keys, KEY_CHANGE), (SOUND_ALIKES, SOUND_CHANGE), ([VOWELS], VOWEL_CHANGE)):
        for group in groups:
            for one, other in permutations(group, 2):
                costs[number[one], number[other]] = cost
    return classes, costs


CLASSES, COSTS = _letter_classes()


@kernel
def letter_sets(letters: Array, starts: Array) -> Array:
    """For each word, a bit for each letter in it. Letters 32 apart share a bit."""
    sets = np.zeros(len(starts) - 1, np.uint32)
    for word in range(len(sets)):
        for letter in letters[starts[word] : starts[word + 1]]:
            sets[word] |= 1 << (letter & 31)
    return sets


@kernel
def near_words(
    typed: Array, letters: Array, starts: Array, sets: Array, limit: float
) -> tuple[list[int], list[float]]:
    """The words that could be typed as `typed` at a cost of at most `limit`, and those costs."""
    own = int(letter_sets(typed, np.array([0, len(typed)]))[0])
    table = np.empty((len(typed) + MOST_LENGTH_CHANGE + 1, len(typed) + 1))
    words, costs = [], []
    for word in range(len(sets)):
        extra, missing = _bit_count(own & ~sets[word]), _bit_count(~own & sets[word])
        if extra + missing <= MOST_LETTERS_CHANGED:
            begin, size = starts[word], starts[word + 1] - starts[word]
            if abs(size - len(typed)) <= MOST_LENGTH_CHANGE:
                opening = FIRST_LETTER * (letters[begin] != typed[0])
                if opening + max(extra * VOWEL_CHANGE, missing * VOWEL_OMISSION) <= limit:
                    cost = opening + _edit_cost(typed, letters, begin, size, limit - opening, table)
                    if cost <= limit:
                        words.append(word)
                        costs.append(cost)
    return words, costs


@inlined
def _bit_count(bits: int) -> int:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101) >> 24 & 0xFF


@inlined
def _edit_cost(typed: Array, letters: Array, begin: int, size: int, limit: float, table: Array) -> float:
    """Weighted Damerau-Levenshtein distance from `letters[begin:begin + size]`; infinite once past `limit`.

    `table[i, j]` is the cost of typing the first `j` letters for the first `i` that were meant.
    """
    table[0, 0] = 0
    for j in range(len(typed)):
        table[0, j + 1] = table[0, j] + _insertion(typed, j)
    earlier = 0.0
    for i in range(size):
        at = begin + i
        meant, kind = letters[at], CLASSES[min(letters[at], TABLED)]
        omission = DOUBLING if i and letters[at - 1] == meant else COSTS[kind, -2]
        least = table[i + 1, 0] = table[i, 0] + omission
        for j in range(len(typed)):
            change = 0.0 if typed[j] == meant else COSTS[kind, CLASSES[min(typed[j], TABLED)]]
            cost = min(
                table[i, j] + change, table[i, j + 1] + omission, table[i + 1, j] + _insertion(typed, j)
            )
            if i and j and typed[j - 1] == meant and typed[j] == letters[at - 1]:
                cost = min(cost, table[i - 1, j - 1] + TRANSPOSITION)
            elif min(i, j) > 1 and typed[j - 2] == meant and typed[j] == letters[at - 2]:  # noqa: SIM102
                if typed[j - 1] == letters[at - 1]:
                    cost = min(cost, table[i - 2, j - 2] + DISTANT_SWAP)
            table[i + 1, j + 1] = cost
            least = min(least, cost)
        if least > limit and earlier + TRANSPOSITION > limit:
            return np.inf
        earlier = least
    return float(table[size, len(typed)])


@inlined
def _insertion(typed: Array, j: int) -> float:
    return DOUBLING if j and typed[j - 1] == typed[j] else float(COSTS[CLASSES[min(typed[j], TABLED)], -1])
