"""Finds the labels that have synonyms in a query."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from semplex.core.strings import ABSENT, encode
from semplex.indexer.mining.capitals import acronym_key, spells
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Token, tokens
from semplex.knowledge.base import MergedBase
from semplex.knowledge.naming import Named
from semplex.knowledge.semnet import SYNONYM
from semplex.knowledge.senses import form_of
from semplex.search.retrieval.context import Context
from semplex.search.retrieval.labels import Label, Typed, is_ordinary, label_holders
from semplex.search.retrieval.wordnet import wordnet_labels

LONGEST_LABEL = 8  # words
MOST_WORDS = 200  # of a query, that are searched for labels


def typed_labels(text: str, snapshot: Snapshot, context: Context | None = None) -> list[Typed]:
    """The longest match first, from the left. WordNet's come last, and overlap no other unless they equal it.

    A stop word, or an acronym that the collection uses as an ordinary word, counts only in capitals.
    """
    knowledge = snapshot.knowledge
    if not isinstance(knowledge, MergedBase):
        return []
    found = list(tokens(text))[:MOST_WORDS]
    has_case = len(found) == 1 or not text.isupper()
    stressed = [has_case and _is_in_capitals(text[start:end]) for _, start, end in found]
    labels: list[Typed] = []
    for label, first, last in _stated_labels(found, knowledge, snapshot):
        start, end = found[first][1], found[last - 1][2]
        if (not labels or start >= labels[-1].end) and (synonyms := _synonyms_of(label, knowledge)):
            witnesses = partial(context.witnesses, label) if context else None
            if label.is_acronym and stressed[first]:  # MARS is no plural of MAR
                is_meant = not text[start:end].endswith("S") or len(label.written) == end - start
            else:
                is_meant = not is_ordinary(label, snapshot, witnesses)
            if is_meant:
                labels.append(Typed(label, start, end, synonyms))
    for one in wordnet_labels(text, found, stressed, snapshot, context) if len(knowledge.synsets) else ():
        rivals = [other for other in labels if other.start < one.end and one.start < other.end]
        if not rivals:
            labels.append(one)
        elif (rivals[0].start, rivals[0].end) == (one.start, one.end) and not rivals[0].label.is_acronym:
            known = {synonym.keys for synonym, _ in rivals[0].synonyms}
            rivals[0].synonyms.extend(pair for pair in one.synonyms if pair[0].keys not in known)
    return labels


def spans_with_synonyms(text: str, snapshot: Snapshot) -> list[range]:
    """The characters of the labels that are no typos. A typo may be one of WordNet's rare words by chance."""
    return [
        range(typed.start, typed.end)
        for typed in typed_labels(text, snapshot)
        if not typed.label.is_from_wordnet
        or any(len(label_holders(synonym, snapshot)[0]) for synonym, _ in typed.synonyms)
    ]


def _is_in_capitals(word: str) -> bool:
    return len(word) > 1 and word.removesuffix("s").rstrip("'’").isupper()


def _stated_labels(
    found: list[Token], knowledge: MergedBase, snapshot: Snapshot
) -> Iterator[tuple[Label, int, int]]:
    """With their ranges of words, from the left. At each word the longest come first, then the acronyms."""
    words = [word for word, _, _ in found]
    terms = [snapshot.analyser.terms(word)[0] for word in words]
    keys = encode(knowledge.keys(words, terms))
    named = Named.find(knowledge.stated, keys, np.ones(len(words), bool), LONGEST_LABEL).tolist()
    apart = [
        acronym_key(term, letters)
        for term, form in zip(terms, map(form_of, words), strict=True)
        for letters in (form, form.removesuffix("s"))
    ]
    entries = enumerate(knowledge.stated.find(apart).tolist())
    acronyms = [(at // 2, at // 2 + 1, entry) for at, entry in entries if entry != ABSENT]
    for first, last, entry in sorted(dict.fromkeys(acronyms + named), key=lambda run: (run[0], -run[1])):
        label = _label(entry, knowledge)
        if not label.is_acronym or spells(words[first], label.written):
            yield label, first, last


def _label(entry: int, knowledge: MergedBase) -> Label:
    return Label(knowledge.spellings[entry].tobytes().decode(), tuple(knowledge.stated[entry].split(" ")))


def _synonyms_of(label: Label, knowledge: MergedBase) -> list[tuple[Label, float]]:
    concept = knowledge.find([label.keys]).item()
    neighbours, costs = knowledge.semnet.edges(concept)
    begin = knowledge.semnet.neighbours.starts[concept]
    is_synonym = knowledge.edge_relations[begin : begin + len(costs)] == SYNONYM
    if not is_synonym.any():
        return []
    entries = knowledge.stated.find_rows(knowledge.concepts.text.take(neighbours[is_synonym])).tolist()
    pairs = zip(entries, costs[is_synonym].tolist(), strict=True)
    return [(_label(entry, knowledge), 1 - cost) for entry, cost in pairs]
