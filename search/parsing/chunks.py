"""Groups tagged words into noun chunks and verbs."""

from collections.abc import Sequence
from dataclasses import dataclass

from semplex.search.parsing.tags import DO, KEYWORD_TAGS
from semplex.search.parsing.words import Word

TOPIC, ACTION, FRAME = "topic", "action", "frame"
ARTICLES = frozenset({"a", "an", "the"})
AUXILIARIES = DO | {"can", "could", "may", "might", "must", "should", "will", "would"}
LINKING_TAGS = frozenset({"ADP", "SCONJ", "CCONJ"})
# Beyond the stop words, the tagger is believed only about these: it may take a rare noun for a preposition.
PREPOSITIONS = frozenset({"inside", "like", "near", "outside", "plus", "unlike"})
# Participles and adjectives that do a preposition's work, with the word that must follow, if any.
LINKING_WORDS = {
    **dict.fromkeys(("using", "regarding", "concerning", "including", "involving"), ""),
    **dict.fromkeys(("related", "relating", "pertaining", "applicable", "due", "according"), "to"),
    **dict.fromkeys(("associated", "dealing", "concerned"), "with"),
    "based": "on",
}


@dataclass(slots=True)
class Chunk:
    first: int
    last: int  # the place of its head among the words
    role: str


def find_chunks(words: Sequence[Word], tags: Sequence[str], requests: set[int]) -> list[Chunk]:
    """Runs of topic words and single actions, in order. Only requests, stop words and links are left out."""
    is_bare = not any(word.is_stop for word in words)  # keywords have no grammar for a verb to stand in
    has_auxiliary = any(word.form in AUXILIARIES for word in words)
    chunks: list[Chunk] = []
    for at, word in enumerate(words):
        if at in requests or (chunks and is_link(words, tags, at)):
            continue
        is_adjacent = bool(chunks) and chunks[-1].last == at - 1 and not word.pause
        follows_topic = is_adjacent and chunks[-1].role == TOPIC
        if word.is_stop and not _is_stop_keyword(words, tags, at, follows_topic):
            continue
        is_compound = follows_topic and not has_auxiliary and _lacks_agreement(words, tags, at)
        role = TOPIC if is_bare or is_compound or _is_nominal(words, tags, at, follows_topic) else ACTION
        if role == TOPIC and follows_topic and not words[at - 1].is_possessive:
            chunks[-1].last = at
        else:
            chunks.append(Chunk(at, at, role))
    ending = range(chunks[-1].last + 1 if chunks else 0, len(words))  # a link there leads to nothing
    return chunks + [Chunk(at, at, ACTION) for at in ending if not words[at].is_stop and at not in requests]


def is_link(words: Sequence[Word], tags: Sequence[str], at: int) -> bool:
    """Whether the word is a preposition or conjunction, or acts as one, with a word after it."""
    if at + 1 == len(words) or words[at + 1].pause:
        return False
    if words[at].is_stop or words[at].form in PREPOSITIONS:
        return tags[at] in LINKING_TAGS
    return LINKING_WORDS.get(words[at].form) in ("", words[at + 1].form)


def _is_stop_keyword(words: Sequence[Word], tags: Sequence[str], at: int, follows_topic: bool) -> bool:
    """As in `vitamin a`, `8 am` and `other planets`."""
    if tags[at] not in KEYWORD_TAGS:
        return False
    return follows_topic or tags[at] == "PROPN" or _next_tag(words, tags, at) in KEYWORD_TAGS


def _lacks_agreement(words: Sequence[Word], tags: Sequence[str], at: int) -> bool:
    """A bare verb after a singular noun is a noun too: `heat transfer`, not `heat transfers`."""
    is_bare_verb = tags[at] == "VERB" and not words[at].form.endswith(("s", "ed", "ing"))
    return is_bare_verb and tags[at - 1] == "NOUN" and not words[at - 1].form.endswith("s")


def _is_nominal(words: Sequence[Word], tags: Sequence[str], at: int, follows_topic: bool) -> bool:
    """Whether the word belongs in a noun chunk, as the verbs in `the buckling` and `swept wings` do."""
    following = _next_tag(words, tags, at)
    if tags[at] == "ADV":
        return following == "ADJ"
    if tags[at] != "VERB":
        return True
    before = "" if words[at].pause else words[at - 1].form
    is_gerund = words[at].form.endswith("ing")
    if before in DO and following == "VERB":  # the subject in `how do bees make honey`
        return True
    if before in ARTICLES or (is_gerund and (not following or words[at + 1].form == "of")):
        return True
    if follows_topic:
        is_compound = is_gerund and following in LINKING_TAGS and not before.endswith("s")  # file handling in
        return is_compound or tags[at - 1] == "ADJ" or words[at - 1].is_possessive
    is_participle = is_gerund or words[at].form.endswith("ed")
    return is_participle and following in KEYWORD_TAGS and (not before or tags[at - 1] in LINKING_TAGS)


def _next_tag(words: Sequence[Word], tags: Sequence[str], at: int) -> str:
    return tags[at + 1] if at + 1 < len(words) and not words[at + 1].pause else ""
