"""The concepts that a collection is about."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from semplex.corpora.errors import SemplexError
from semplex.indexer.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.attributes import count_mentions, leading
from semplex.knowledge.centrality import coherence
from semplex.knowledge.kernel import Array
from semplex.knowledge.sample import draw
from semplex.knowledge.semnet import STRATA
from semplex.search.exploring.attributes import are_akin, weigh
from semplex.search.exploring.contexts import LONGEST_CONTEXT, Contexts
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, is_noun, quote, usual_name

SAMPLE_WORDS = 120_000
CANDIDATES, CANDIDATES_PER_RESULT = 150, 5
TOPIC_SIZE = 12  # the nearest neighbours that are a concept's topic
COPIED_COST = 0.12  # a topic whose edges are this cheap is one text, repeated
MOST_SHARED = 0.25  # of its topic, that a concept may share with one listed before it
NEIGHBOURS_SHOWN = 4


def leading_concepts(snapshot: Snapshot, k: int) -> dict[str, Any]:
    """The JSON of `semplex concept`: at most `k` concepts that lead many passages, the coherent first."""
    if k < 1:
        raise SemplexError("k must be at least 1.")
    glossary = Glossary(snapshot)
    contexts = Contexts.read(snapshot.segments, list(_sample_passages(snapshot)), glossary.knowledge)
    counted, counts = count_mentions(contexts.mentions)
    leaders = leading(counted, weigh(glossary, counted, counts) * (counts > 1))
    concepts, leads = np.unique(leaders.values, return_counts=True)
    commonest = np.argsort(-leads, kind="stable")[: CANDIDATES + CANDIDATES_PER_RESULT * k]
    concepts, leads = concepts[commonest], leads[commonest]
    coherences = np.array([_coherence(glossary, concept) for concept in concepts.tolist()])
    order = np.argsort(-coherences * np.sqrt(leads), kind="stable")
    order = order[coherences[order] > 0]
    return {"concepts": list(islice(_distinct(glossary, contexts, concepts[order], coherences[order]), k))}


def _sample_passages(snapshot: Snapshot) -> Iterator[Array]:
    for segment in snapshot.segments:
        content = segment.content
        is_passage = np.repeat(segment.live, np.diff(content.parts))
        is_passage[content.parts[:-1, None] + np.arange(FIRST_PASSAGE)] = False
        parts = np.flatnonzero(is_passage)
        sizes = np.minimum(content.stream.words.codes.sizes[parts], LONGEST_CONTEXT)
        yield parts[draw(sizes, SAMPLE_WORDS * segment.word_count // max(snapshot.word_count, 1))]


def _coherence(glossary: Glossary, concept: int) -> float:
    """That of the concept's topic; 0 for boilerplate, which would be the most coherent of all."""
    semnet = glossary.knowledge.semnet
    neighbours, costs = semnet.edges(concept)
    if len(costs) and costs[:TOPIC_SIZE].mean() < COPIED_COST:
        return 0.0
    return coherence(semnet.neighbours, neighbours[:TOPIC_SIZE])


def _distinct(
    glossary: Glossary, contexts: Contexts, concepts: Array, coherences: Array
) -> Iterator[dict[str, Any]]:
    """The nouns, less those that share a word or much of their topic with an earlier one."""
    knowledge = glossary.knowledge
    listed: list[tuple[list[str], set[int]]] = []
    for concept, score in zip(concepts.tolist(), coherences.tolist(), strict=True):
        terms, neighbours = knowledge.terms(concept), knowledge.semnet.neighbours[concept].tolist()
        topic = {concept, *neighbours}
        if any(
            len(topic & other_topic) > MOST_SHARED * len(topic)
            or any(are_akin(term, other) for term in terms for other in other_terms)
            for other_terms, other_topic in listed
        ):
            continue
        quotations = quote(contexts.sample(concept, MENTIONS_SAMPLED))
        if is_noun(quotations, glossary.snapshot.analyser):
            listed.append((terms, topic))
            yield {
                "concept": usual_name(quotations),
                "stratum": STRATA[knowledge.semnet.strata[concept]],
                "coherence": round(score, 3),
                "neighbours": list(islice(filter(None, map(glossary.name, neighbours)), NEIGHBOURS_SHOWN)),
            }
