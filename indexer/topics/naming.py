"""Names groups of documents by the concepts in their openings, and by their maximal simplexes."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import sizes_of
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK
from semplex.indexer.topics.simplexes import telling_simplexes
from semplex.indexer.topics.uses import Uses, are_nouns, find_uses
from semplex.indexer.topics.wording import spell
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.sample import draw
from semplex.knowledge.senses import shared_letters
from semplex.knowledge.topics.labels import covering, tellingness
from semplex.knowledge.topics.space import Names

DOCUMENTS_READ = 250  # of each group
CANDIDATES, CONCEPTS_KEPT, SIMPLEXES_READ = 60, 8, 200
PHRASE_WORTH, SIMPLEX_WORTH = 1.5, 1.3  # factors, for several words, and for being a face of a simplex
LONE_DOUBT = 0.8  # the part of its score that a concept loses, over the number of documents that have it
SECOND_WORTH = 0.6  # a factor, for a concept that tells more of another group
PHRASE_SHARE = 0.5  # of a word's worth. A phrase that has it stands for the word
SHORTEST_ROOT = 5  # letters. Terms that share so many are one word to a reader: "music" and "musician"
LONGEST_NAME = 32  # characters
_PARTICLE = "[的了是在和与这那个都也就而及或被把其之为于以由从将并\u3041-\u3096]"
_PIECE = re.compile(f"^.$|^{_PARTICLE}|{_PARTICLE}$")


def name_groups(snapshot: Snapshot, groups: Array, count: int, given: Collection[str] = ()) -> Names:
    """`groups` has that of every document, or ABSENT. The `given` terms of a query name nothing alone."""
    knowledge, members = snapshot.knowledge, [np.flatnonzero(groups == group) for group in range(count)]
    samples = [own[draw(np.ones(len(own)), DOCUMENTS_READ)] for own in members]
    if not (knowledge and any(map(len, samples))):
        return Names(Coded.of([[]] * count), np.zeros(count, np.int8))
    uses = find_uses(snapshot, np.sort(np.concatenate(samples)))
    concepts, places = np.unique(uses.concepts, return_inverse=True)
    uses = uses._replace(concepts=places)
    shares, scores = _score(knowledge, concepts, uses, groups, np.array(list(map(len, samples))))
    names, sizes = [], []
    for group, simplexes in enumerate(telling_simplexes(snapshot, groups, count, SIMPLEXES_READ)):
        own, its_uses = scores[group], uses.take(groups[uses.documents] == group)
        best = np.argsort(-own, kind="stable")[: min(CANDIDATES, np.count_nonzero(own > 0))]
        own[best] *= np.where(_are_faces(knowledge, concepts[best], simplexes), SIMPLEX_WORTH, 1)
        best = best[np.argsort(-own[best], kind="stable")]
        terms = list(map(knowledge.terms, concepts[best].tolist()))
        found = _spelled(snapshot, its_uses, best[list(_distinct(terms, shares[group, best], given))])
        held = [
            np.isin(samples[group], its_uses.documents[its_uses.concepts == one]) for one in found.values()
        ]
        label = [
            list(found)[at]
            for at in covering(own[list(found.values())], np.array(held), sizes_of(list(found)))
        ]
        names.append(list(dict.fromkeys([*label, *found])))
        sizes.append(len(label))
    return Names(Coded.of(names), np.array(sizes, np.int8))


def _score(
    knowledge: KnowledgeBase, concepts: Array, uses: Uses, groups: Array, sizes: Array
) -> tuple[Array, Array]:
    """(groups, concepts) twice: the mean worth of a document's best mention, and the worth as a name."""
    ranked = uses.take(np.argsort(-uses.worth, kind="stable"))
    best = ranked.take(np.unique(ranked.documents * len(concepts) + ranked.concepts, return_index=True)[1])
    shares, holders = np.zeros((2, len(sizes), len(concepts)))
    cells = groups[best.documents], best.concepts
    np.add.at(shares, cells, best.worth / sizes[cells[0]])
    np.add.at(holders, cells, 1)
    scores = tellingness(shares, (shares.sum(axis=0) - shares) / max(len(sizes) - 1, 1))
    keywords = knowledge.members.take(concepts)
    rarity = np.ones(len(concepts))
    np.maximum.at(rarity, keywords.rows, knowledge.idf[keywords.values])
    scores *= (
        np.sqrt(rarity)
        * np.where(keywords.sizes > 1, PHRASE_WORTH, 1)
        * (1 - LONE_DOUBT / np.maximum(holders, 1))
    )
    scores *= np.where(scores < scores.max(axis=0), SECOND_WORTH, 1)
    scores[:, _are_pieces(knowledge, concepts)] = 0
    of_nouns = scores * are_nouns(uses, len(concepts))
    has_nouns = (of_nouns > 0).any(axis=1, keepdims=True)  # otherwise the text has no grammar that shows them
    return shares, np.where(has_nouns, of_nouns, scores)


def _are_pieces(knowledge: KnowledgeBase, concepts: Array) -> Array:
    """Chinese and Japanese are indexed by character, so a concept may be one, or end in a particle."""
    return np.array([_PIECE.search(name) is not None for name in knowledge.concepts.take(concepts)], bool)


def _spelled(snapshot: Snapshot, uses: Uses, concepts: Array) -> dict[str, int]:
    names = ((spell(snapshot, uses.take(uses.concepts == concept)), concept) for concept in concepts.tolist())
    return dict(islice(((name, one) for name, one in names if 0 < len(name) <= LONGEST_NAME), CONCEPTS_KEPT))


def _are_faces(knowledge: KnowledgeBase, concepts: Array, simplexes: Array) -> Array:
    vertices = [set(knowledge.simplexes[simplex].tolist()) for simplex in simplexes.tolist()]
    keywords = (set(knowledge.members[concept].tolist()) for concept in concepts.tolist())
    return np.array([len(own) > 1 and any(own <= others for others in vertices) for own in keywords], bool)


def _distinct(names: list[list[str]], shares: Array, given: Collection[str]) -> Iterator[int]:
    """The places of the names that repeat no word of an earlier one. A word yields to its usual phrase."""
    used: list[str] = []
    for at, terms in enumerate(names):
        longer = (
            other
            for other, its in enumerate(names)
            if set(terms) < set(its) and shares[other] >= PHRASE_SHARE * shares[at]
        )
        place = max(longer, key=lambda other: len(names[other]), default=at)
        words = [term for term in names[place] if term not in given and term[0] != STOP_MARK]
        if words and not any(_are_akin(word, other) for word in words for other in used):
            used += words
            yield place


def _are_akin(one: str, other: str) -> bool:
    return one == other or shared_letters(one, other) >= max(SHORTEST_ROOT, min(len(one), len(other)) - 1)
