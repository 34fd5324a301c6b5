"""A query as a rooted tree of concepts (Roy 2013, chapter 6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from semplex.indexer.text.analyser import STOP_MARK, Analyser, head_of, tokens
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.semnet import STRATA
from semplex.search.parsing.chunks import FRAME, TOPIC, Chunk, find_chunks
from semplex.search.parsing.concepts import Mention, find_mentions, typed_keys
from semplex.search.parsing.edges import is_frame, label_edges
from semplex.search.parsing.requests import find_requests
from semplex.search.parsing.strata import LABELLER, stratum_features
from semplex.search.parsing.tags import tag
from semplex.search.parsing.tree import attach, find_name, reroot
from semplex.search.parsing.words import Word, split_words

UNIT = STRATA[0]


@dataclass(frozen=True)
class Node:
    text: str
    start: int
    end: int
    stratum: str
    parent: int | None  # a place among the nodes, before or after this one
    relation: str  # the words on the edge to the parent
    terms: tuple[str, ...]
    concepts: tuple[int, ...]  # those of the knowledge base that cover the words; the head's is last
    role: str  # topic, action or frame


def parse_subnet(text: str, analyser: Analyser, knowledge: KnowledgeBase | None) -> list[Node]:
    """The nodes in the order of the text. They form one tree, which is empty only if there is no word."""
    if analyser.language != "english":
        return _chain(text, analyser, knowledge)
    words = split_words(text, analyser)
    tags, requests = tag(words), find_requests(words)
    chunks = find_chunks(words, tags, requests)
    if all(word.is_stop for chunk in chunks for word in words[chunk.first : chunk.last + 1]):
        return _chain(text, analyser, knowledge)
    terms = [tuple(term for word in words[one.first : one.last + 1] for term in word.terms) for one in chunks]
    key_of = typed_keys(text, analyser, knowledge)
    mentions = find_mentions([list(map(key_of, own)) for own in terms], knowledge)
    labels = LABELLER.label(stratum_features(words, tags, chunks, _standings(words, chunks, mentions)))
    parents = attach(words, tags, chunks)
    relations = label_edges(words, chunks, labels, requests, parents)
    name = find_name(words, tags, chunks, labels)
    reroot(parents, relations, parents.index(None) if name is None else name)
    nodes = []
    for number, chunk in enumerate(chunks):
        start, end = words[chunk.first].start, words[chunk.last].end
        nodes.append(
            Node(
                text[start:end],
                start,
                end,
                labels[chunk.last] if labels[chunk.last] in STRATA else UNIT,
                parents[number],
                relations[number],
                terms[number],
                tuple(mention.concept for mention in mentions[number]),
                FRAME if is_frame(words, chunks, number) else chunk.role,
            )
        )
    return nodes


def canonical_form(nodes: Sequence[Node]) -> frozenset[frozenset[str]]:
    """What rewordings share: the tree as links between terms, with no direction, relation or stop word.

    In a node each term is linked to the next, and an edge links two nodes' last terms. So `lung cancer
    treatment` and `treatment of lung cancer` have one form. A lone term is linked to itself.
    """
    contents = [[term for term in node.terms if term[0] != STOP_MARK] or node.terms for node in nodes]
    links = {frozenset(pair) for terms in contents for pair in pairwise(terms)}
    for node, terms in zip(nodes, contents, strict=True):
        if node.parent is not None:
            links.add(frozenset((terms[-1], contents[node.parent][-1])))
    return frozenset(links or map(frozenset, contents))


def _standings(words: list[Word], chunks: list[Chunk], mentions: list[list[Mention]]) -> dict[int, str]:
    """By word: the stratum in semNet of the concept that covers it."""
    standings = {}
    for chunk, found in zip(chunks, mentions, strict=True):
        owners = [at for at in range(chunk.first, chunk.last + 1) for _ in words[at].terms]
        for mention in found:
            standings.update(dict.fromkeys(owners[mention.start : mention.end], mention.stratum))
    return standings


def _chain(text: str, analyser: Analyser, knowledge: KnowledgeBase | None) -> list[Node]:
    """Hang each concept or word on the one before. Stop words are nodes only if there is nothing else."""
    found = list(tokens(text))
    terms = [analyser.terms(word)[0] for word, _, _ in found]
    keys = list(map(typed_keys(text, analyser, knowledge), terms))
    mentions = {mention.start: mention for mention in find_mentions([keys], knowledge)[0]}
    has_content = any(term[0] != STOP_MARK for term in terms)
    nodes: list[Node] = []
    done = 0
    for at, term in enumerate(terms):
        if at < done or (has_content and term[0] == STOP_MARK):
            continue
        mention = mentions.get(at)
        relation = " ".join(head_of(word) for word, _, _ in found[done:at]) if nodes else ""
        done = mention.end if mention else at + 1
        start, end = found[at][1], found[done - 1][2]
        stratum, concepts = (mention.stratum, (mention.concept,)) if mention else (UNIT, ())
        parent, own = len(nodes) - 1 if nodes else None, tuple(terms[at:done])
        nodes.append(Node(text[start:end], start, end, stratum, parent, relation, own, concepts, TOPIC))
    return nodes
