"""The path from one concept to another, with a sentence for each step."""

from itertools import pairwise

import numpy as np

from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.paths import End, cheapest_path
from semplex.search.exploring.concept import describe_edge, focus_on
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.meetings import sentence_with
from semplex.search.exploring.neighbours import OPPOSITES, Edge, find_edges, stored_edges
from semplex.search.exploring.reports import ConceptPath, Sentence, Step
from semplex.search.exploring.sentences import best_sentence, sentence_holding

MOST_TRIES = 30  # paths; each try closes the steps that no sentence bears out
SENTENCES_TRIED = 4


def describe_path(snapshot: Snapshot, name: str, to: str) -> ConceptPath:
    """The JSON of `semplex concept NAME --to NAME`. The path is empty if there is no short one."""
    glossary = Glossary(snapshot)
    (source, _), (target, _) = focus_on(glossary, name), focus_on(glossary, to)
    path, steps = _attested_path(glossary, source, target)
    return {
        "from": glossary.name(source),
        "to": glossary.name(target),
        "path": list(map(glossary.name, path)),
        "edges": steps,
    }


def _attested_path(glossary: Glossary, source: int, target: int) -> tuple[list[int], list[Step]]:
    own = {end: find_edges(glossary, end) for end in (source, target)}
    ends = [
        End(end, np.array([e.neighbour for e in own[end]], np.int64), np.array([e.cost for e in own[end]]))
        for end in (source, target)
    ]
    steps: dict[tuple[int, int], Step | None] = {}
    for _ in range(MOST_TRIES):
        closed = [pair for pair, step in steps.items() if step is None]
        path = cheapest_path(glossary.knowledge.semnet, ends[0], ends[1], closed)
        for pair in pairwise(path):
            if pair not in steps:
                steps[pair] = _step(glossary, *pair, own)
        if len(found := list(filter(None, map(steps.get, pairwise(path))))) >= len(path) - 1:
            return path, found
    return [], []


def _step(glossary: Glossary, one: int, other: int, own: dict[int, list[Edge]]) -> Step | None:
    """None if only a table, or the mere sharing of a passage, joins them."""
    edges = [edge for edge in own.get(one) or stored_edges(glossary, one) if edge.neighbour == other]
    edges += [
        Edge(other, OPPOSITES.get(back.relation, back.relation), back.cost)
        for back in own.get(other) or stored_edges(glossary, other)
        if back.neighbour == one
    ]
    sentence = sentence_with(glossary.mentions(one), glossary.mentions(other))
    sentence = sentence or _under_title(glossary, one, other) or _under_title(glossary, other, one)
    is_named = glossary.name(one) and glossary.name(other)
    return (
        {**describe_edge(edges[0]), "sentence": sentence}
        if is_named and (sentence or edges[0].is_stated)
        else None
    )


def _under_title(glossary: Glossary, title: int, concept: int) -> Sentence | None:
    """A sentence with the concept, in a document that has a title which semNet lacks."""
    if glossary.is_in_semnet(title):
        return None
    mentions = [
        mention
        for segment, rows in zip(glossary.snapshot.segments, glossary.mentions(title).titled(), strict=True)
        for row in rows[:SENTENCES_TRIED].tolist()
        for mention in glossary.mentions(concept).within(segment, row, SENTENCES_TRIED)
    ]
    return best_sentence(sentence_holding([mention]) for mention in mentions)
