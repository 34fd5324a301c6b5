"""Joins chunks into a rooted tree.

Topics are joined to topics, so that rewording a verb does not move them, and actions hang as leaves.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from semplex.knowledge.semnet import STRATA
from semplex.search.parsing.chunks import ACTION, LINKING_TAGS, Chunk
from semplex.search.parsing.crf import MODELS
from semplex.search.parsing.words import FULL_STOP, Word

ATTACHMENT_MODEL = MODELS / "attachment.json"
REACH = 4  # a topic may hang on this many before it, or on the first of its sentence
ADJUNCT_LINKS = frozenset({"about", "for", "in", "on", "to"})


@dataclass(frozen=True, slots=True)
class Topic:
    """What the attachment model sees of a noun chunk."""

    chunk: int
    head: str
    tag: str
    link: str  # the last preposition, conjunction or punctuation since the topic before
    verb: str  # the tag of the last verb since the topic before
    opener: int  # the place among the topics of its sentence's first


def describe_topics(words: Sequence[Word], tags: Sequence[str], chunks: Sequence[Chunk]) -> list[Topic]:
    """The noun chunks, but for possessors: those always hang on what they own."""
    topics: list[Topic] = []
    link, verb, opener, done = "", "", 0, 0
    for number, chunk in enumerate(chunks):
        for at in range(done, chunk.first + 1):
            if words[at].pause == FULL_STOP:
                link, verb, opener = "", "", len(topics)
            is_link = tags[at] in LINKING_TAGS and at < chunk.first
            link = words[at].form if is_link else words[at].pause or link
            if tags[at] in ("VERB", "AUX") and (at < chunk.first or chunk.role == ACTION):
                link, verb = "", tags[at] + ("ing" if words[at].form.endswith("ing") else "")
        done = chunk.last + 1
        if chunk.role != ACTION and not _is_possessor(words, chunks, number):
            topics.append(Topic(number, words[chunk.last].terms[-1], tags[chunk.last], link, verb, opener))
            link, verb = "", ""
    return topics


def candidates(topics: Sequence[Topic], child: int) -> Iterator[tuple[Topic, list[str]]]:
    """The earlier topics that `child` may hang on, nearest first, each with the features of that edge."""
    topic, previous = topics[child], topics[child - 1]
    opener = previous.opener
    for place in sorted({*range(max(opener, child - REACH), child), opener}, reverse=True):
        parent, link = topics[place], f"{topic.link} {topic.verb}"
        where = f"{min(child - place, REACH)}{'^' if place == opener else ''}"
        if parent.link == "of" and topic.link in ADJUNCT_LINKS and place != opener:
            continue  # `transfer of heat in pipes` must attach as `heat transfer in pipes` does
        skipped = topics[place + 1]
        side = "near" if place == child - 1 else "far"
        features = [
            f"a {where}",
            f"b {where} {link}",
            f"c {side} {link} {parent.link} {parent.verb}",
            f"d {side} {topic.tag} {parent.tag} {link}",
            f"e {parent.head} {side}",
            f"f {parent.head} {topic.link}",
            f"g {topic.head} {where}",
            f"h {topic.head} {parent.tag} {parent.link}",
            f"i {side} {skipped.link} {skipped.verb} {link}",
            f"j {where} {previous.link} {previous.tag} {topic.link}",
            f"k {parent.tag} {parent.link} {topic.tag} {topic.link}",
            f"l {parent.head} {topic.head}",
        ]
        yield parent, features


def attach(words: Sequence[Word], tags: Sequence[str], chunks: Sequence[Chunk]) -> list[int | None]:
    """Each chunk's parent in the order of the sentence, whose first topic has none."""
    topics, weights = describe_topics(words, tags, chunks), _weights()
    parents: list[int | None] = [None] * len(chunks)
    for child in range(1, len(topics)):
        best, _ = max(
            candidates(topics, child), key=lambda edge: sum([weights.get(name, 0.0) for name in edge[1]])
        )
        parents[topics[child].chunk] = best.chunk
    nearest = topics[0].chunk if topics else 0
    for number, chunk in enumerate(chunks):
        if _is_possessor(words, chunks, number) or _has_object(words, tags, chunks, number):
            parents[number] = number + 1
        elif chunk.role != ACTION:
            nearest = number
        elif number != nearest:
            parents[number] = nearest
    return parents


def find_name(
    words: Sequence[Word], tags: Sequence[str], chunks: Sequence[Chunk], labels: Sequence[str]
) -> int | None:
    """The chunk that is most surely a name in the first sentence, if any: it becomes the root.

    A capital or a possessive outweighs the tagger's opinion. Then the finer stratum wins, then the longer
    name. Position plays no part, so that a rewording keeps its root.
    """
    names = []
    for number, chunk in enumerate(chunks):
        if number and any(
            word.pause == FULL_STOP for word in words[chunks[number - 1].last + 1 : chunk.first + 1]
        ):
            break
        head, label = words[chunk.last], labels[chunk.last]
        is_marked = head.is_capitalised or head.is_possessive
        if chunk.role != ACTION and (is_marked or tags[chunk.last] == "PROPN"):
            fineness = -STRATA.index(label) if label in STRATA else 0
            names.append((is_marked, fineness, chunk.last - chunk.first, head.terms, number))
    return max(names)[-1] if names else None


def reroot(parents: list[int | None], relations: list[str], root: int) -> None:
    """Turn the edges above `root` around, in place. Each keeps its relation."""
    at: int | None = root
    below, relation = None, ""
    while at is not None:
        above, above_relation = parents[at], relations[at]
        parents[at], relations[at] = below, relation
        at, below, relation = above, at, above_relation


def _is_possessor(words: Sequence[Word], chunks: Sequence[Chunk], number: int) -> bool:
    return words[chunks[number].last].is_possessive and _precedes_topic(chunks, number)


def _has_object(words: Sequence[Word], tags: Sequence[str], chunks: Sequence[Chunk], number: int) -> bool:
    if chunks[number].role != ACTION or not _precedes_topic(chunks, number):
        return False
    between = range(chunks[number].last + 1, chunks[number + 1].first + 1)
    return not any(words[at].pause or tags[at] in LINKING_TAGS for at in between)


def _precedes_topic(chunks: Sequence[Chunk], number: int) -> bool:
    return number + 1 < len(chunks) and chunks[number + 1].role != ACTION


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(ATTACHMENT_MODEL.read_bytes()))
