"""Tells a question from a topic or a few keywords, which a cross-encoder would only disturb."""

from collections.abc import Sequence

import regex

from semplex.indexer.text.analyser import fold, head_of, words
from semplex.search.subnet import Node

# They ask when they open a sentence, or follow its first word, as in "for whom" and "seit wann".
_ASKING = """what what's which who who's whom whose when where where's why how how's
    wer wen wem wessen wann wo woher wohin warum wieso weshalb wie wieviel wieviele welche welcher welches
    welchen welchem quel quelle quels quelles qu'est quoi quand pourquoi combien
    cuál cuáles quién quiénes cuándo cuánto cuánta cuántos cuántas dónde perché quale quali quanto quanti
    quem onde waarom wanneer welke hoe hoeveel
    кто что где когда почему зачем как какой какая какое какие сколько чем"""
_OPENING = "is are was were do does did can could should would has have had isn't doesn't"
ASKING, OPENING = frozenset(map(fold, _ASKING.split())), frozenset(_OPENING.split())
LEAST_WORDS = 3  # "the who" and "how to" ask nothing
MOST_WORDS = 60  # more is a text to find the like of
QUESTION_PARTS, TOPIC_PARTS, LEAST_WEIGHT = 3, 7, 0.1

_QUESTION_MARK = regex.compile(r"[\p{L}\p{N}\p{M})\"'”’%](?:[?？؟]+(?:\s|$)|\s[?？؟]+\s*$)|¿")
_UNSPACED_ASKING = regex.compile(
    r"什么|什麼|为何|為何|谁|誰|哪|多少|多久|怎么|怎麼|怎样|如何|何时|是否|吗|嗎|なぜ|ですか|ますか"
)
_SENTENCE_END = regex.compile(r"[.!:;]\s")


def is_question(text: str) -> bool:
    typed = words(text)
    if not typed or len(typed) > MOST_WORDS * (1 if text.count(" ") * 3 > len(typed) else 2):
        return False
    if len(typed) > 1 and (_QUESTION_MARK.search(text) or _UNSPACED_ASKING.search(text)):
        return True
    sentences = ([head_of(word) for word in words(one)] for one in _SENTENCE_END.split(text))
    return any(
        len(one) >= LEAST_WORDS and (one[0] in OPENING or not ASKING.isdisjoint(one[:2])) for one in sentences
    )


def weigh_question(subnet: Sequence[Node], is_parsed: bool) -> float:
    """How far it asks for one answer, from 1 down. With many parts, it describes a topic.

    A subnet that was not parsed has about two nodes for each part.
    """
    parts = len(subnet) if is_parsed else len(subnet) / 2
    return min(max((TOPIC_PARTS - parts) / (TOPIC_PARTS - QUESTION_PARTS), LEAST_WEIGHT), 1)
