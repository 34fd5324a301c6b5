"""A query as a bag of weighted terms: what keyword mode scores."""

from collections.abc import Iterable

from semplex.indexer.analyser import STOP_MARK, Analyser


def bag_of_terms(words: Iterable[str], analyser: Analyser) -> dict[str, float]:
    """Each term and its count. Stop words count only if there is nothing else."""
    content: dict[str, float] = {}
    stops: dict[str, float] = {}
    for word in words:
        for term in analyser.terms(word):
            bag = stops if term[0] == STOP_MARK else content
            bag[term] = bag.get(term, 0) + 1
    return content or stops
