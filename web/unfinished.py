"""Guesses the rest of a half-typed last word, so that it is searched for and not corrected."""

import re

from semplex.indexer.text.analyser import fold
from semplex.search import Engine

COMPLETIONS_WEIGHED = 18
_PLAIN_WORD = re.compile(r"\w[^\s:*\"]*(?<![.,;?!)])")


def finish_last_word(engine: Engine, text: str) -> str:
    """The text with its last word finished, by a phrase of the collection or else by the commonest word.

    It stays as it is if that word is whole, an operator, or the start of nothing in the collection.
    """
    chunks = text.split()
    if not chunks or text[-1].isspace() or not _PLAIN_WORD.fullmatch(chunks[-1]):
        return text
    last = fold(chunks[-1])
    phrases: list[str] = []
    words: list[str] = []
    for completion in engine.complete(text, COMPLETIONS_WEIGHED):
        parts = completion.text.split()
        if len(parts) == len(chunks) and fold(parts[-1]).startswith(last):
            if completion.kind == "word":
                words.append(fold(parts[-1]))
            elif len(chunks) > 1:
                phrases.append(fold(parts[-1]))
    is_stop_word = last in engine.snapshot.analyser.stop_words
    endings = phrases or ([] if is_stop_word else words)
    if not endings or last in endings:
        return text
    return text.removesuffix(chunks[-1]) + endings[0]
