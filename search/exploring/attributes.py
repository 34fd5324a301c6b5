"""Chooses the attributes that a person should see, from what UseRank and positive relevance propose."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from semplex.knowledge.attributes import (
    attribute_tree,
    count_mentions,
    leading,
    occurrences,
    positive_relevance,
    usability,
    userank,
)
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.kernel import Array
from semplex.knowledge.ragged import Ragged
from semplex.search.exploring.contexts import Contexts, support
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, is_noun, quote, usual_name

MOST_CANDIDATES = 120
# Adjusted on the tuning concepts of benchmarks/attributes.py.
PHRASE_WEIGHT = 1.5  # "natural selection" says more than either word
LEAST_LIFT = 3.0  # how many times commoner an attribute is in the contexts than elsewhere
SPECIFICITY_POWER = 2.0  # on the log of that lift
PHRASE_SHARE = 0.3  # a word gives way to a phrase with it that scores this share of the word's score
LEAST_USABILITY = 0.6  # of a parent, given its child
LEAST_TIE = 1.5  # how many times commoner a parent is beside its child than in all the contexts


@dataclass(frozen=True)
class Attribute:
    concept: int
    name: str
    score: float  # 1 for the best
    userank: float
    relevance: float
    parent: int  # a place among the attributes, or ROOT for the object itself


def find_attributes(glossary: Glossary, concept: int, contexts: Contexts, k: int) -> list[Attribute]:
    """At most `k` nouns and names, best first, of which none repeats the object or another."""
    counted, counts = count_mentions(contexts.mentions)
    leaders = leading(counted, weigh(glossary, counted, counts))
    concepts = np.unique(leaders.values)
    if not len(concepts):
        return []
    occurs, supports = (
        occurrences(counted, concepts),
        support(glossary.snapshot, glossary.knowledge, concepts),
    )
    ranks, relevance = userank(occurrences(leaders, concepts)), positive_relevance(occurs, supports)
    lift = np.maximum(occurs.mean(axis=0) / supports, 1)
    scores = np.sqrt(np.sqrt(ranks) * np.maximum(relevance, 0)) * np.log(lift) ** SPECIFICITY_POWER
    scores *= _phrase_weights(glossary.knowledge, concepts) * (lift >= LEAST_LIFT)
    scores *= np.minimum(occurs.sum(axis=0) / 3, 1) ** 2
    order = np.argsort(-scores, kind="stable")[: min(MOST_CANDIDATES, np.count_nonzero(scores))]
    chosen = dict(islice(_presentable(glossary, concept, contexts, concepts, scores, order), k))
    places = sorted(chosen, key=lambda place: -scores[place])
    parents = attribute_tree(ranks[places], _are_tied(occurs[:, places]))
    return [
        Attribute(
            int(concepts[place]), chosen[place], float(scores[place] / scores[places[0]]),
            float(ranks[place]), float(relevance[place]), parent,
        )
        for place, parent in zip(places, parents, strict=True)
    ]  # fmt: skip


def weigh(glossary: Glossary, contexts: Ragged, counts: Array) -> Array:
    """Beside `contexts.values`: TF-IDF over passages. The commonest words alone would be generic ones."""
    rarity = -np.log(support(glossary.snapshot, glossary.knowledge, contexts.values))
    _, cells, spread = np.unique(contexts.values, return_inverse=True, return_counts=True)
    recurrence = np.log1p(spread[cells]) ** 0.5
    return np.asarray(
        np.log1p(counts) * rarity * recurrence * _phrase_weights(glossary.knowledge, contexts.values)
    )


def _phrase_weights(knowledge: KnowledgeBase, concepts: Array) -> Array:
    return np.where(knowledge.members.take(concepts).sizes > 1, PHRASE_WEIGHT, 1)


def _presentable(
    glossary: Glossary, target: int, contexts: Contexts, concepts: Array, scores: Array, order: Array
) -> Iterator[tuple[int, str]]:
    """The places of `order` that are worth showing, with their names."""
    keywords = {place: set(glossary.knowledge.terms(concepts[place])) for place in order.tolist()}
    own = set(glossary.knowledge.terms(target))
    shown: list[set[str]] = []
    for place, terms in keywords.items():
        if terms <= own or any(_repeats(terms, other) for other in shown) or _is_variant(terms, own):
            continue
        is_part = any(
            terms < other and own.isdisjoint(other) and scores[at] >= PHRASE_SHARE * scores[place]
            for at, other in keywords.items()
        )
        if not is_part:
            quotations = quote(contexts.sample(concepts[place], MENTIONS_SAMPLED))
            if is_noun(quotations, glossary.snapshot.analyser):
                shown.append(terms - own or terms)
                yield place, usual_name(quotations)


def _repeats(terms: set[str], other: set[str]) -> bool:
    return terms <= other or other <= terms or _is_variant(terms, other)


def _is_variant(terms: set[str], other: set[str]) -> bool:
    """Whether a lone word is another's relative that the stemmer missed: "Egyptian" and "Egypt"."""
    return len(terms) == 1 and any(are_akin(term, word) for term in terms for word in other)


def are_akin(one: str, other: str) -> bool:
    """Whether two terms differ only in their endings."""
    shared = max(min(len(one), len(other)) - 1, 4)
    return one[:shared] == other[:shared]


def _are_tied(occurs: Array) -> Array:
    """`[u, v]`: whether u is mostly used with v. Bare co-occurrence would put all under the first."""
    usable = usability(occurs)
    return np.asarray(usable >= np.maximum(LEAST_USABILITY, LEAST_TIE * occurs.mean(axis=0)))
