"""Tells a new compound, such as `dataframes`, from a typo of a word that merely looks like it."""

from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK
from semplex.search.spelling.channel import COST_PER_LETTER, KEY_CHANGE
from semplex.search.spelling.lexicon import document_frequencies

# Adjusted on benchmarks/spelling.py, and on compounds of common words in Python's manual.
SHORTEST_HEAD, SHORTEST_TAIL = 3, 4  # a shorter tail is mostly a misspelt ending
CHEAP_SLIP = KEY_CHANGE  # up to this cost it is a typo, even if it splits into words
LEAST_SHARE = 0.5  # of the rival's documents, for each part: rare scraps such as "gove" are no evidence


def is_compound(word: str, rival: str, cost: float, snapshot: Snapshot) -> bool:
    """Whether `word` is likelier two words than `rival` with slips of this cost.

    Either the collection uses both parts, or it uses one, and the other is unlike the rest of the rival.
    """
    if cost <= CHEAP_SLIP:
        return False
    for cut in range(SHORTEST_HEAD, len(word) - SHORTEST_TAIL + 1):
        head, tail = word[:cut], word[cut:]
        terms = [snapshot.analyser.terms(one)[0] for one in (head, tail, rival)]
        if STOP_MARK in (terms[0][0], terms[1][0]):
            continue
        heads, tails, rivals = document_frequencies(terms, snapshot).tolist()
        if min(heads, tails) >= LEAST_SHARE * rivals:
            return True
        shared = (heads, rival.startswith(head), tail), (tails, rival.endswith(tail), head)
        for count, is_shared, rest in shared:
            is_other_word = len(rest) >= SHORTEST_TAIL and cost > COST_PER_LETTER * len(rest)
            if is_shared and is_other_word and count >= rivals and abs(len(word) - len(rival)) <= 1:
                return True
    return False
