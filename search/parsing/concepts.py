"""Finds the knowledge base's concepts among a query's words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.strings import encode
from semplex.indexer.text.analyser import Analyser, words
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.collocations import LONGEST
from semplex.knowledge.naming import Named
from semplex.knowledge.semnet import STRATA


class Mention(NamedTuple):
    start: int  # a range of terms
    end: int
    concept: int
    stratum: str


def find_mentions(runs: Sequence[Sequence[str]], knowledge: KnowledgeBase | None) -> list[list[Mention]]:
    """For each run of keys, the concepts that cover it: the longest match first, from the left.

    Only mined concepts count: one that a vocabulary adds has no co-occurrences, and would hide its words'.
    """
    mentions: list[list[Mention]] = [[] for _ in runs]
    places = [(number, at) for number, run in enumerate(runs) for at in range(len(run))]
    if knowledge is None or not places:
        return mentions
    keys = encode([key for run in runs for key in run])
    named = Named.find(knowledge.concepts, keys, np.array([at > 0 for _, at in places]), LONGEST)
    if isinstance(knowledge, MergedBase):
        named = named.where(named.numbers < knowledge.mined_count)
    for begin, end, concept in named.longest_first().tolist():
        number, at = places[begin]
        stratum = STRATA[knowledge.semnet.strata.item(concept)]
        mentions[number].append(Mention(at, at + end - begin, concept, stratum))
    return mentions


def typed_keys(text: str, analyser: Analyser, knowledge: KnowledgeBase | None) -> Callable[[str], str]:
    """Gives the key of a term, in the sense in which the text first has it."""
    typed = words(text)[::-1]
    terms = [analyser.terms(word)[0] for word in typed]
    keys = dict(zip(terms, knowledge.keys(typed, terms) if knowledge else terms, strict=True))
    return lambda term: keys.get(term, term)
