"""Finds the knowledge base's concepts among a query's terms."""

from collections.abc import Sequence
from typing import NamedTuple

from semplex.core.strings import ABSENT
from semplex.indexer.text.analyser import STOP_MARK
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.collocations import LONGEST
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
    spans = [
        (number, start, end)
        for number, terms in enumerate(runs)
        for start in range(len(terms))
        if terms[start][0] != STOP_MARK
        for end in range(min(start + LONGEST, len(terms)), start, -1)
    ]
    if knowledge is None or not spans:
        return mentions
    concepts = knowledge.find([runs[number][start:end] for number, start, end in spans]).tolist()
    limit = knowledge.mined_count if isinstance(knowledge, MergedBase) else len(knowledge.concepts)
    for (number, start, end), concept in zip(spans, concepts, strict=True):
        found = mentions[number]
        if ABSENT < concept < limit and (not found or found[-1].end <= start):
            found.append(Mention(start, end, concept, STRATA[knowledge.semnet.strata.item(concept)]))
    return mentions
