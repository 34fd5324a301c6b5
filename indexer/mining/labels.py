"""From the labels of vocabularies and definitions to the keys of concepts."""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings, encode
from semplex.corpora.vocabularies.vocabulary import Vocabulary
from semplex.indexer.mining.capitals import acronym_key, are_mostly_acronyms, is_acronym, sample_keys
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, Analyser, head_of, words
from semplex.knowledge.senses import Senses
from semplex.knowledge.thesaurus import Thesaurus

SHOUTED_SHARE = 0.8  # of its phrases in capitals, from which a vocabulary's capitals mark no acronyms


def thesaurus_of(vocabulary: Vocabulary, votes: list[int] | None = None) -> Thesaurus:
    """Its names are folded words, or an acronym in capitals. Labels with no word in them are left out."""
    entries: dict[str, int] = {}  # by label
    names: dict[str, int] = {}
    labels: list[str] = []
    is_shouted = votes is None and _is_shouted(vocabulary)

    def entry(label: str) -> int:
        if label not in entries:
            written = " ".join((label.lower() if is_shouted else label).split())
            name = " ".join(map(head_of, words(written)))
            name = name.upper() if is_acronym(written) else name
            entries[label] = names.setdefault(name, len(names)) if name else ABSENT
            if len(names) > len(labels):
                labels.append(written)
        return entries[label]

    def links(pairs: list[tuple[str, str]]) -> Array:
        rows = np.array([(entry(one), entry(other)) for one, other in pairs], np.int32).reshape(-1, 2)
        return np.asarray(rows[(rows != ABSENT).all(axis=1)])

    groups = Ragged.of([list(map(entry, group)) for group in vocabulary.groups])
    broader, related = links(vocabulary.broader), links(vocabulary.related)
    return Thesaurus(
        names=Strings.of(list(names)),
        labels=encode(labels),
        groups=groups.where(groups.values != ABSENT),
        votes=np.array(votes or [1] * len(groups), np.int32),
        broader=broader,
        related=related,
    )


def keys_of(labels: list[str], analyser: Analyser, senses: Senses) -> tuple[list[str], dict[int, str]]:
    """Each label's name as a concept. And by the place of each acronym, its name if it is one of its own."""
    rows = list(map(words, labels))
    distinct = list(dict.fromkeys(word for row in rows for word in row))
    terms = {word: analyser.terms(word)[0] for word in distinct}
    keys = dict(zip(distinct, senses.keys(distinct, list(terms.values())), strict=True))
    apart = {
        place: acronym_key(terms[row[0]], head_of(row[0]))
        for place, (label, row) in enumerate(zip(labels, rows, strict=True))
        if len(row) == 1 and is_acronym(label)
    }
    return [" ".join(map(keys.__getitem__, row)) for row in rows], apart


def concept_names(labels: list[str], snapshot: Snapshot, senses: Senses) -> list[str]:
    """An acronym is the concept of its word only if the documents mostly mean it by that word."""
    names, apart = keys_of(labels, snapshot.analyser, senses)
    others = {name: labels[place].lower() for place, name in enumerate(names) if place not in apart}
    samples = sample_keys([names[at] for at in apart], snapshot, senses)
    are_usual = are_mostly_acronyms([labels[at] for at in apart], snapshot, samples)
    counts = sum((sample.sizes for sample in samples), np.zeros(len(apart), int))
    for (place, key), is_usual, mentions in zip(apart.items(), are_usual, counts, strict=True):
        name, word = names[place], labels[place].lower()
        is_meant = is_usual and name[0] != STOP_MARK and (mentions or name not in others)
        if not is_meant or others.setdefault(name, word) != word:
            names[place] = key
    return names


def _is_shouted(vocabulary: Vocabulary) -> bool:
    phrases = [label.isupper() for group in vocabulary.groups for label in group if " " in label]
    return sum(phrases) > max(1, SHOUTED_SHARE * len(phrases))
