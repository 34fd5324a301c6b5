"""Chooses the attributes that a person should see, from what UseRank and positive relevance propose."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.text.analyser import STOP_MARK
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
from semplex.search.exploring.contexts import Contexts, read_opening, support
from semplex.search.exploring.focus import Focus
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.names import are_akin, whole_name
from semplex.search.exploring.neighbours import stored_edges
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, quote

MOST_CANDIDATES = 200
# Adjusted on other concepts than benchmarks/concepts.py judges.
PHRASE_WEIGHT = 1.5  # "natural selection" says more than either word
LEAST_LIFT = 3.0  # how many times commoner an attribute is in the contexts than elsewhere
USERANK_POWER, RELEVANCE_POWER, SPECIFICITY_POWER = 0.25, 0.6, 1.7
WITNESS_WEIGHT = 1.5  # for a neighbour in semNet, and again for a concept in the opening of the main document
FEWEST_SHARING = 2  # documents among the contexts; an attribute in fewer is a detail of one
LOCAL_WEIGHT = 0.7  # for such a detail
FEWEST_BESIDE = 3  # mentions next to the object's, where no document is about it and its passages stray
AMPLE_CONTEXTS = 6
PEERS = 30  # the best candidates, whose median lift tells what is generic for this object
MOST_COMPOUNDS = 2  # attributes that contain the object's own word, as "DNA repair" does
PHRASE_SHARE = 0.3  # a word gives way to a phrase with it that scores this share of the word's score
LEAST_USABILITY = 0.6  # of a parent, given its child
LEAST_TIE = 1.5  # how many times commoner a parent is beside its child than in all the contexts


@dataclass(frozen=True)
class Attribute:
    concept: int
    name: str  # with any word that usually stands beside it
    score: float  # 1 for the best
    userank: float
    relevance: float
    parent: int  # a place among the attributes, or ROOT for the object itself


def find_attributes(
    glossary: Glossary, concept: int, contexts: Contexts, focus: Focus, k: int
) -> list[Attribute]:
    """At most `k` nouns and names, best first, of which none repeats the object or another."""
    counted, counts = count_mentions(contexts.mentions)
    leaders = leading(counted, _weigh(glossary, counted, counts))
    concepts = np.unique(leaders.values)
    if not len(concepts):
        return []
    occurs = occurrences(counted, concepts)
    supports = support(glossary.snapshot, glossary.knowledge, concepts)
    ranks, relevance = userank(occurrences(leaders, concepts)), positive_relevance(occurs, supports)
    scores = ranks**USERANK_POWER * np.maximum(relevance, 0) ** RELEVANCE_POWER
    scores *= _specificity(occurs, supports) * _phrase_weights(glossary.knowledge, concepts)
    opening = read_opening(glossary.snapshot, glossary.knowledge, focus.documents.item(0))
    scores[np.isin(concepts, opening)] *= WITNESS_WEIGHT
    is_neighbour = np.isin(concepts, [edge.neighbour for edge in stored_edges(glossary, concept)])
    scores[is_neighbour] *= WITNESS_WEIGHT
    if not focus.is_titled:
        scores *= is_neighbour | (
            contexts.count_beside(glossary.mentions(concept), concepts) >= FEWEST_BESIDE
        )
    scores *= _generic_discounts(occurs.mean(axis=0) / supports, scores)
    is_local = contexts.document_counts(concepts) < min(FEWEST_SHARING, len(focus.documents) // 4)
    scores[is_local] *= LOCAL_WEIGHT
    chosen = dict(islice(_presentable(glossary, concept, contexts, concepts, scores), k))
    places = list(chosen)
    parents = attribute_tree(ranks[places], _are_tied(occurs[:, places]))
    return [
        Attribute(
            int(concepts[place]), chosen[place], float(scores[place] / scores[places[0]]),
            float(ranks[place]), float(relevance[place]), parent,
        )
        for place, parent in zip(places, parents, strict=True)
    ]  # fmt: skip


def _weigh(glossary: Glossary, contexts: Ragged, counts: Array) -> Array:
    """Beside `contexts.values`: TF-IDF over passages. The commonest words alone would be generic ones."""
    rarity = -np.log(support(glossary.snapshot, glossary.knowledge, contexts.values))
    _, cells, holders = np.unique(contexts.values, return_inverse=True, return_counts=True)
    frequency = np.log1p(counts) * np.sqrt(np.log1p(holders[cells]))
    return np.asarray(frequency * rarity * _phrase_weights(glossary.knowledge, contexts.values))


def _specificity(occurs: Array, supports: Array) -> Array:
    """How much commoner each concept is in the contexts than elsewhere; less if few contexts say so."""
    lift = occurs.mean(axis=0) / supports
    trust = np.minimum(occurs.sum(axis=0) / AMPLE_CONTEXTS, 1) ** 2
    return np.asarray(trust * (lift >= LEAST_LIFT) * np.log(np.maximum(lift, 1)) ** SPECIFICITY_POWER)


def _generic_discounts(lifts: Array, scores: Array) -> Array:
    """Below 1 for what is less particular to the object than its peers are, as "species" is to "shark"."""
    peers = np.argsort(-scores, kind="stable")[:PEERS]
    return np.asarray(np.sqrt(np.minimum(lifts / np.median(lifts[peers]), 1)))


def _phrase_weights(knowledge: KnowledgeBase, concepts: Array) -> Array:
    return np.where(knowledge.members.take(concepts).sizes > 1, PHRASE_WEIGHT, 1)


def _presentable(
    glossary: Glossary, target: int, contexts: Contexts, concepts: Array, scores: Array
) -> Iterator[tuple[int, str]]:
    """The places in `concepts` that are worth showing, best first, with their names."""
    order = np.argsort(-scores, kind="stable")[: min(MOST_CANDIDATES, np.count_nonzero(scores))]
    candidates = {place: set(glossary.knowledge.terms(concepts[place])) for place in order.tolist()}
    analyser, own = glossary.snapshot.analyser, glossary.terms_of(target)
    owner = glossary.name(target)
    used: set[str] = set()
    compounds = 0
    for place, terms in candidates.items():
        if any(
            terms < other and other.isdisjoint(own) and scores[at] >= PHRASE_SHARE * scores[place]
            for at, other in candidates.items()
        ):
            continue
        name = whole_name(quote(contexts.sample(concepts[place], MENTIONS_SAMPLED)), analyser, owner)
        keywords = [term for term in glossary.terms(name) if term[0] != STOP_MARK]
        new = [term for term in keywords if not any(are_akin(term, word) for word in own)]
        is_compound = len(new) < len(keywords)
        is_repeat = any(are_akin(term, word) for term in new for word in used)
        if new and not is_repeat and not (is_compound and compounds == MOST_COMPOUNDS):
            used.update(new)
            compounds += is_compound
            yield place, name


def _are_tied(occurs: Array) -> Array:
    """`[u, v]`: whether u is mostly used with v. Bare co-occurrence would put all under the first."""
    usable = usability(occurs)
    return np.asarray(usable >= np.maximum(LEAST_USABILITY, LEAST_TIE * occurs.mean(axis=0)))
