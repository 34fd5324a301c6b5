"""The concepts that a collection is about."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.centrality import coherence
from semplex.knowledge.semnet import STRATA, SemNet
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.meetings import find_meetings
from semplex.search.exploring.names import are_akin
from semplex.search.exploring.neighbours import distinct_edges, stored_edges
from semplex.search.exploring.quotations import is_measure, is_noun, usual_name
from semplex.search.exploring.reports import LeadingConcept, Overview

KEYWORDS_WEIGHED = 3000  # the commonest
CANDIDATES, CANDIDATES_PER_RESULT = 60, 5
LEADING_MENTIONS, LEADING_SHARE = 3, 0.01  # a keyword leads a document with so many, and so much of its words
PHRASE_SHARE = 0.4  # of a keyword's passages; a phrase that has them stands for it
TOPIC_SIZE = 12  # the nearest neighbours that are a concept's topic
COPIED_COST = 0.12  # a topic whose edges are this cheap is one text, repeated
MOST_SHARED = 0.2  # of its neighbourhood, that a concept may share with one listed before it
NEIGHBOURS_SHOWN = 4
LONGEST_NEIGHBOUR = 3  # words; a longer one is often a piece of a repeated sentence


def leading_concepts(snapshot: Snapshot, k: int) -> Overview:
    """The JSON of `semplex concept`: at most `k` concepts that lead many documents, the coherent first."""
    glossary = Glossary(snapshot)
    knowledge = glossary.knowledge
    prominence = _prominence(snapshot, knowledge)
    keywords = np.argsort(-prominence, kind="stable")[: CANDIDATES + CANDIDATES_PER_RESULT * k]
    concepts = _usual_phrases(knowledge, keywords)
    coherences = np.array([_coherence(knowledge.semnet, concept) for concept in concepts.tolist()])
    scores = coherences * prominence[keywords]
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    return {"concepts": list(islice(_distinct(glossary, concepts[order], coherences[order]), k))}


def _prominence(snapshot: Snapshot, knowledge: KnowledgeBase) -> Array:
    """By keyword: the documents that it leads. A generic word leads few of its own, and counts less."""
    terms = knowledge.concepts.text.take(np.arange(min(len(knowledge.idf), KEYWORDS_WEIGHED)))
    counts = np.zeros((2, len(terms)))
    for segment in snapshot.segments:
        postings = segment.postings
        counts += _count_leads(
            postings.terms.find_rows(terms), postings.documents.values, postings.documents.starts,
            postings.frequencies, postings.lengths, segment.live,
        )  # fmt: skip
    leads, holders = counts
    return np.asarray(leads**2 / (holders + 1))


def _usual_phrases(knowledge: KnowledgeBase, keywords: Array) -> Array:
    """Each keyword, or the phrase that it mostly stands in: "Soviet Union" for "Soviet"."""
    passages, members = knowledge.semnet.passages, knowledge.members
    phrases = np.arange(len(knowledge.idf), len(members))
    words = members.take(phrases)
    owners = phrases[words.rows]
    usual = np.flatnonzero(
        (passages[owners] > PHRASE_SHARE * passages[words.values]) & (passages[owners] > 0)
    )
    usual = usual[np.argsort(passages[owners[usual]], kind="stable")]  # the commonest is written last
    concepts = np.arange(len(knowledge.idf))
    concepts[words.values[usual]] = owners[usual]
    return np.asarray(concepts[keywords])


def _coherence(semnet: SemNet, concept: int) -> float:
    """That of the concept's topic; 0 for boilerplate, which would be the most coherent of all."""
    neighbours, costs = semnet.edges(concept)
    if len(costs) and costs[:TOPIC_SIZE].mean() < COPIED_COST:
        return 0.0
    return coherence(semnet.neighbours, neighbours[:TOPIC_SIZE])


def _noun_name(glossary: Glossary, concept: int) -> str:
    """The concept's name if it is a noun and no unit, and otherwise empty."""
    if not (quotations := glossary.quotations(concept)):
        return ""
    is_fit = not is_measure(quotations) and is_noun(quotations, glossary.snapshot.analyser)
    return usual_name(quotations) if is_fit else ""


def _neighbour_names(glossary: Glossary, concept: int) -> Iterator[str]:
    for neighbour, _, _ in distinct_edges(glossary, stored_edges(glossary, concept)):
        is_short = len(glossary.knowledge.terms(neighbour)) <= LONGEST_NEIGHBOUR
        is_joined = is_short and find_meetings(glossary.mentions(concept), glossary.mentions(neighbour), 1)
        if is_joined and (name := _noun_name(glossary, neighbour)):
            yield name


def _distinct(glossary: Glossary, concepts: Array, coherences: Array) -> Iterator[LeadingConcept]:
    """The nouns, less those that share a word or much of their neighbourhood with an earlier one."""
    knowledge = glossary.knowledge
    used: list[str] = []
    neighbourhoods: list[set[int]] = []
    for concept, score in zip(concepts.tolist(), coherences.tolist(), strict=True):
        terms, around = knowledge.terms(concept), {concept, *knowledge.semnet.neighbours[concept].tolist()}
        if any(len(around & other) > MOST_SHARED * len(around) for other in neighbourhoods):
            continue
        if any(are_akin(term, other) for term in terms for other in used):
            continue
        if name := _noun_name(glossary, concept):
            used += terms
            neighbourhoods.append(around)
            yield {
                "concept": name,
                "stratum": STRATA[knowledge.semnet.strata[concept]],
                "coherence": round(score, 3),
                "neighbours": list(islice(_neighbour_names(glossary, concept), NEIGHBOURS_SHOWN)),
            }


@kernel
def _count_leads(
    terms: Array, rows: Array, starts: Array, frequencies: Array, lengths: Array, live: Array
) -> Array:
    """(2, terms): the live documents that each term leads, and those that hold it."""
    counts = np.zeros((2, len(terms)), np.int32)
    for place, term in enumerate(terms):
        if term >= 0:
            for i in range(starts[term], starts[term + 1]):
                if live[rows[i]]:
                    counts[0, place] += frequencies[i] >= max(
                        LEADING_MENTIONS, LEADING_SHARE * lengths[rows[i]]
                    )
                    counts[1, place] += 1
    return counts
