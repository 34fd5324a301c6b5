"""A query as a bag of weighted terms: what keyword mode scores."""

from collections.abc import Sequence

from semplex.indexer.text.analyser import Analyser, tokens, whole_of

WHOLE_WEIGHT = 4  # for each part


def bag_of_terms(words: Sequence[str], analyser: Analyser) -> dict[str, float]:
    """Each term and its count. Stop words count only if there is nothing else.

    The whole of an identifier that is typed alone outweighs its parts, however often a document has those.
    """
    content: dict[str, float] = {}
    stops: dict[str, float] = {}
    for word in words:
        for term in analyser.terms(word):
            bag = stops if analyser.is_stop(term) else content
            bag[term] = bag.get(term, 0) + 1
    if words and (whole := whole_of(words[0])) and _is_lone_identifier(words, whole):
        content[whole] = WHOLE_WEIGHT * len(words)
    return content or stops


def _is_lone_identifier(typed: Sequence[str], whole: str) -> bool:
    return len(typed) > 1 and not whole_of(typed[1]) and len(typed) == sum(1 for _ in tokens(whole))
