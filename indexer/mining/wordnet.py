"""Turns WordNet into arrays, and finds what it says of the collection's concepts (Roy 2013, section 5.1)."""

from itertools import chain

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings, encode
from semplex.corpora.vocabularies.wordnet import WordNet
from semplex.indexer.text.analyser import Analyser, head_of, words
from semplex.indexer.text.chunks import Chunks
from semplex.indexer.text.stream import Stream
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.disambiguation import probabilities
from semplex.knowledge.synsets import NOUN, SHORTEST_WORD, Synsets
from semplex.knowledge.thesaurus import Thesaurus

UNTAGGED = 0.5  # added to the count of a lemma's first sense; a later one gets it divided by its rank squared
NEIGHBOUR_WEIGHT = 0.15  # as evidence of a concept's sense. Its neighbours in semNet repeat one another
LEAST_PROBABILITY = 0.8  # of the sense in which a concept joins WordNet


def analyse_wordnet(wordnet: WordNet, analyser: Analyser) -> Synsets:
    lemmas, parts = Coded.of(wordnet.lemmas), np.array(wordnet.parts, np.int8)
    ranks, counts = Ragged.of(wordnet.ranks).values, Ragged.of(wordnet.counts).values
    frequencies = counts + UNTAGGED / ranks**2
    folded = list(map(_folded, lemmas.table.tolist()))
    stems = [" ".join(analyser.terms(word)[0] for word in lemma.split()) for lemma in folded]
    stem_codes = Strings.of_rows(encode(stems))[1][lemmas.codes.values]
    forms, senses = _senses_by_form(wordnet, folded, lemmas.codes, parts)
    glosses = _gloss_terms(wordnet, analyser)
    mentions = np.bincount(glosses.codes.values, minlength=len(glosses.table)) + 1
    return Synsets(
        lemmas=lemmas,
        parts=parts,
        broader=Ragged.of(wordnet.broader),
        linked=Ragged.of(wordnet.linked),
        glosses=glosses,
        chances=(mentions / mentions.sum()).astype(np.float32),
        forms=forms,
        senses=senses,
        frequencies=frequencies.astype(np.float32),
        shares=(frequencies / np.bincount(stem_codes, frequencies)[stem_codes]).astype(np.float32),
    )


def relations_among(mined: KnowledgeBase, synsets: Synsets, is_stated: Array) -> Thesaurus:
    """Synonyms and broader nouns among the mined concepts, each in the sense that its neighbours choose.

    `is_stated` marks the concepts that another vocabulary names. That one alone gives their synonyms.
    """
    concepts, meanings = _usual_meanings(mined, synsets)
    commonest = np.argsort(-mined.semnet.passages[concepts], kind="stable")
    concepts, meanings = concepts[commonest], meanings[commonest]
    members = Ragged.grouped(meanings, np.arange(len(concepts), dtype=np.int32), len(synsets))
    parents = synsets.broader.take(meanings)
    parents = parents.where(members.sizes[parents.values] > 0)
    groups = members.where(~is_stated[concepts[members.values]])
    groups = groups.take(np.flatnonzero(groups.sizes > 1))
    return Thesaurus(
        names=Strings.of_rows(mined.concepts.text.take(concepts))[0],
        labels=mined.labels.take(concepts),
        groups=groups,
        votes=np.ones(len(groups), np.int32),
        broader=np.column_stack([parents.rows, members.values[members.starts[parents.values]]]),
        related=np.empty((0, 2), np.int32),
    )


def _usual_meanings(mined: KnowledgeBase, synsets: Synsets) -> tuple[Array, Array]:
    """The concepts that clearly have one sense of a noun, and its synset."""
    labels = map(mined.label, range(len(mined.concepts)))
    senses = synsets.find([label if len(label) >= SHORTEST_WORD else "" for label in labels])
    terms = synsets.glosses.table.find(mined.keyword_terms(np.arange(len(mined.idf))))
    neighbours = mined.semnet.neighbours
    keywords = mined.members.take(neighbours.values)
    pairs = neighbours.rows[keywords.rows].astype(np.int64) << 32 | terms[keywords.values]
    pairs = np.unique(pairs[terms[keywords.values] != ABSENT])
    contexts = Ragged.grouped(pairs >> 32, pairs.astype(np.int32), len(senses))
    chances = probabilities(synsets, senses, contexts, np.full(len(pairs), NEIGHBOUR_WEIGHT))
    meanings = synsets.synsets_of(senses.values)
    is_clear = (chances >= LEAST_PROBABILITY) & (synsets.parts[meanings] == NOUN)
    return senses.rows[is_clear], meanings[is_clear]


def _folded(lemma: str) -> str:
    return " ".join(map(head_of, words(lemma)))


def _senses_by_form(
    wordnet: WordNet, folded: list[str], codes: Ragged, parts: Array
) -> tuple[Strings, Ragged]:
    """An irregular form has its lemma's senses as one part of speech."""
    names = folded + [_folded(form) for form, _, _ in wordnet.irregular]
    forms, numbers = Strings.of_rows(encode(names))
    owners, senses = numbers[codes.values], np.arange(len(codes.values), dtype=np.int32)
    bases = forms.find([_folded(lemma) for _, lemma, _ in wordnet.irregular])
    known = np.flatnonzero(bases != ABSENT)
    lent = Ragged.grouped(owners, senses, len(forms)).take(bases[known])
    wanted = np.array([part for _, _, part in wordnet.irregular], int)[known]
    lent = lent.where(parts[codes.rows[lent.values]] == wanted[lent.rows])
    borrowers = numbers[len(folded) + known[lent.rows]]
    return forms, Ragged.grouped(np.append(owners, borrowers), np.append(senses, lent.values), len(forms))


def _gloss_terms(wordnet: WordNet, analyser: Analyser) -> Coded:
    pairs = zip(wordnet.lemmas, wordnet.glosses, strict=True)
    stream = Stream.analyse([Chunks.split(encode([", ".join(chain(own, [gloss])) for own, gloss in pairs]))])
    terms = [analyser.terms(word)[0] for word in stream.table.tolist()]
    table, codes = Strings.of_rows(encode(terms))
    is_stop = np.array(list(map(analyser.is_stop, terms)), bool)
    return Coded(table, Ragged(codes[stream.codes], stream.starts).where(~is_stop[stream.codes]))
