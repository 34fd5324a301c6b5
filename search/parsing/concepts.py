"""Finds the knowledge base's concepts among a query's terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.strings import encode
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
    """For each run of terms, the concepts that cover it: the longest match first, from the left.

    Only mined concepts count: one that a vocabulary adds has no co-occurrences, and would hide its words'.
    """
    mentions: list[list[Mention]] = [[] for _ in runs]
    places = [(number, at) for number, run in enumerate(runs) for at in range(len(run))]
    if knowledge is None or not places:
        return mentions
    terms = encode([term for run in runs for term in run])
    named = Named.find(knowledge.concepts, terms, np.array([at > 0 for _, at in places]), LONGEST)
    if isinstance(knowledge, MergedBase):
        named = named.where(named.numbers < knowledge.mined_count)
    for begin, end, concept in named.longest_first().tolist():
        number, at = places[begin]
        stratum = STRATA[knowledge.semnet.strata.item(concept)]
        mentions[number].append(Mention(at, at + end - begin, concept, stratum))
    return mentions
