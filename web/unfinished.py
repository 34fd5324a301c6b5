"""Guesses the rest of a half-typed last word, so that it is searched for and not corrected."""

import re

from semplex.indexer.text.analyser import STOP_MARK, fold, words
from semplex.search import Engine
from semplex.search.spelling.lexicon import document_frequencies

COMPLETIONS_WEIGHED = 18
_PLAIN_WORD = re.compile(r"\w[^\s:*\"]*(?<![.,;?!)])")


def finish_last_word(engine: Engine, text: str) -> str:
    """The text with its last word finished, by a phrase of the collection or else by the commonest word.

    It stays as it is if that word is whole, an operator, or the start of nothing in the collection.
    """
    chunks = text.split()
    if not chunks or text[-1].isspace() or not _PLAIN_WORD.fullmatch(chunks[-1]):
        return text
    if _is_whole(engine, chunks[-1]):
        return text
    last = fold(chunks[-1])
    phrases: list[str] = []
    singles: list[str] = []
    for completion in engine.complete(text, COMPLETIONS_WEIGHED):
        parts = completion.text.split()
        if len(parts) == len(chunks) and fold(parts[-1]).startswith(last):
            if completion.kind == "word":
                singles.append(fold(parts[-1]))
            elif len(chunks) > 1:
                phrases.append(fold(parts[-1]))
    endings = phrases or singles
    if not endings or last in endings:
        return text
    return text.removesuffix(chunks[-1]) + endings[0]


def _is_whole(engine: Engine, chunk: str) -> bool:
    """Whether it is a stop word, or the collection has it in some inflection."""
    snapshot = engine.snapshot
    terms = [term for word in words(chunk.lower()) for term in snapshot.analyser.terms(word)]
    return bool(document_frequencies([term for term in terms if term[0] != STOP_MARK], snapshot).all())
