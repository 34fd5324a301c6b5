"""WordNet's synonyms for the words of a query, in the senses that its other words choose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT
from semplex.indexer.mining.capitals import is_acronym
from semplex.indexer.mining.labels import keys_of
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, Token, head_of
from semplex.knowledge.base import MergedBase
from semplex.knowledge.disambiguation import probabilities
from semplex.knowledge.naming import Named
from semplex.knowledge.synsets import NOUN, SHORTEST_WORD, Synsets
from semplex.search.retrieval.context import Context
from semplex.search.retrieval.labels import Label, Typed

LONGEST_LEMMA = 5  # words
TYPED_WEIGHT = 2.0  # of another word of the query, as evidence of a sense
COMPANY_WEIGHT = 0.5  # of a word that all of its best passages have
LEAST_CERTAINTY = 0.3


def wordnet_labels(
    text: str, found: list[Token], stressed: list[bool], snapshot: Snapshot, context: Context | None
) -> Iterator[Typed]:
    """`stressed` marks the words of the text, `found`, that were typed as acronyms."""
    knowledge = snapshot.knowledge
    assert isinstance(knowledge, MergedBase)
    synsets, words = knowledge.synsets, [head_of(word) for word, _, _ in found]
    terms = [snapshot.analyser.terms(word)[0] for word in words]
    wanted = [term[0] != STOP_MARK and (not context or term in context.sought) for term in terms]
    runs, senses = _lemmas(words, wanted, stressed, synsets)
    if not runs:
        return
    evidence = {term: COMPANY_WEIGHT * share for term, share in (context.company if context else {}).items()}
    evidence |= {term: TYPED_WEIGHT for term, is_wanted in zip(terms, wanted, strict=True) if is_wanted}
    chances = _chances(synsets, senses, evidence, [terms[first:last] for first, last in runs])
    keys = knowledge.keys(words, terms)
    for row, (first, last) in enumerate(runs):
        start, end = found[first][1], found[last - 1][2]
        own = Ragged(chances, senses.starts)[row]
        if context and context.is_one_of_several(
            terms[first:last]
        ):  # other words for "used" bring only noise
            own = own * (synsets.parts[synsets.synsets_of(senses[row])] == NOUN)
        certainties = _synonyms(synsets, senses[row], own)
        names, _ = keys_of(list(certainties), snapshot.analyser, knowledge.senses)
        written = " ".join(text[start:end].split())
        typed = Label(written if stressed[first] else written.lower(), tuple(keys[first:last]), True)
        labels = [Label(one, tuple(name.split()), True) for one, name in zip(certainties, names, strict=True)]
        if synonyms := [(one, certainties[one.written]) for one in labels if one.terms != typed.terms]:
            yield Typed(typed, start, end, synonyms)


def _lemmas(
    words: Sequence[str], wanted: Sequence[bool], stressed: Sequence[bool], synsets: Synsets
) -> tuple[list[tuple[int, int]], Ragged]:
    """The ranges of words that WordNet has, the longest from the left, and the senses of each."""
    runs = [
        (first, last)
        for first in range(len(words))
        for last in range(min(first + LONGEST_LEMMA, len(words)), first, -1)
        if wanted[first] and wanted[last - 1]
        if last - first > 1 or stressed[first] or len(words[first]) >= SHORTEST_WORD
    ]
    senses = synsets.find([" ".join(words[first:last]) for first, last in runs])
    firsts, lasts = np.array(runs, np.int32).reshape(-1, 2).T
    named = Named(firsts, lasts - firsts, np.arange(len(runs))).where(senses.sizes > 0).longest_first()
    senses = senses.take(named.numbers)
    is_stressed = (np.array(stressed, bool)[named.begins] & (named.sizes == 1))[senses.rows]
    are_acronyms = np.array(list(map(is_acronym, synsets.written(senses.values))), bool)
    return [(first, last) for first, last, _ in named.tolist()], senses.where(are_acronyms | ~is_stressed)


def _chances(synsets: Synsets, senses: Ragged, evidence: dict[str, float], own: list[list[str]]) -> Array:
    """Beside `senses.values`. A lemma's `own` terms are in all of its glosses, and say nothing."""
    numbers = synsets.glosses.table.find(list(evidence))
    places = Ragged.of([[at for at, term in enumerate(evidence) if term not in terms] for terms in own])
    places = places.where(numbers[places.values] != ABSENT)
    weights = np.array(list(evidence.values()))[places.values]
    return probabilities(synsets, senses, Ragged(numbers[places.values], places.starts), weights)


def _synonyms(synsets: Synsets, senses: Array, chances: Array) -> dict[str, float]:
    """By lemma: the chance that the typed word has a meaning, times the chance that this lemma has it too."""
    certainties: dict[str, float] = defaultdict(float)
    for synset, chance in zip(synsets.synsets_of(senses), chances.tolist(), strict=True):
        members = np.arange(*synsets.lemmas.codes.starts[synset : synset + 2])
        for written, share in zip(synsets.written(members), synsets.shares[members].tolist(), strict=True):
            if len(written) >= SHORTEST_WORD or is_acronym(written):
                certainties[written] += chance * share
    best_first = sorted(certainties.items(), key=lambda pair: -pair[1])
    return {written: min(certainty, 1) for written, certainty in best_first if certainty >= LEAST_CERTAINTY}
