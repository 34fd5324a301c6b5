"""Trains the query parser's models on $SEMPLEX_DATA/treebanks, and writes them into the package.

    python -m training.parser_models [tags] [strata] [attachment]

With no names it trains all three. The later two learn from the tagger's output, so they follow it.
"""

import argparse
import json
import random
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn_crfsuite import CRF

from semplex.core.ragged import Ragged
from semplex.indexer.text.analyser import Analyser
from semplex.knowledge.semnet import STRATA, SemNet
from semplex.search.parsing.chunks import LINKING_TAGS, find_chunks
from semplex.search.parsing.crf import Crf, Features
from semplex.search.parsing.strata import LABELLER, OTHER, RELATION, stratum_features
from semplex.search.parsing.tags import KEYWORD_TAGS, TAGGER, tag, tag_features
from semplex.search.parsing.tree import ATTACHMENT_MODEL, candidates, describe_topics
from semplex.search.parsing.words import FULL_STOP, Word, split_words
from training.treebank import TREEBANKS, Sentence, read_treebank

SEED = 0
LOWER_CASE_SHARE = 0.6  # of sentences, as most queries have no capitals
BARE_SHARE = 0.25  # of runs of keywords, which are also shown alone
STRATA_SENTENCES = 3000  # from each treebank
UNKNOWN_SHARE = 0.5  # of words, whose standing is hidden as if semNet lacked them
LEAST_EDGES = 3  # that have a feature, for it to be used
LEAST_WEIGHT = 0.05
MERGED_TAGS = {"SYM": "NOUN", "X": "NOUN", "PUNCT": "NOUN"}  # what the analyser keeps of these is content

Labelled = tuple[Features, list[str]]


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    words: list[Word]
    owners: dict[int, int]  # by token: the word that holds it
    tags: list[str]  # by word


def wording(words: Iterable[Word]) -> str:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return "".join(letter for word in words for letter in word.form if letter.isalnum())


@cache
def held_out() -> set[str]:
    analyser = Analyser()
    sentences = [sentence for name in TREEBANKS for sentence in read_treebank(name, "dev")]
    return {wording(split_words(sentence.written()[0], analyser)) for sentence in sentences}


@cache
def examples(name: str) -> list[Example]:
    """The treebank's training sentences, less any that a dev file holds too."""
    analyser, chance, found = Analyser(), random.Random(SEED), []
    for sentence in read_treebank(name, "train"):
        text, starts = sentence.written()
        words = split_words(text, analyser)
        if not words or wording(words) in held_out():
            continue
        if chance.random() < LOWER_CASE_SHARE:
            words = [replace(word, is_capitalised=False) for word in words]
        owners, tags = {}, []
        for at, word in enumerate(words):
            first, last = (bisect_right(starts, place) - 1 for place in (word.start, word.end - 1))
            owners |= dict.fromkeys(range(first, last + 1), at)
            gold = sentence.tags[last if "-" in word.form else first]
            tags.append(MERGED_TAGS.get(gold, gold))
        found.append(Example(sentence, words, owners, tags))
    return found


def fit(model: Crf, sequences: Iterable[Labelled]) -> None:
    features, labels = zip(*sequences, strict=True)
    CRF(c1=0.25, c2=0.05, max_iterations=120, model_filename=str(model.path)).fit(features, labels)


def tagged_sequences() -> Iterator[Labelled]:
    chance = random.Random(SEED)
    for name in TREEBANKS:
        for example in examples(name):
            yield tag_features(example.words), example.tags
    for example in examples("ewt"):
        for chunk in find_chunks(example.words, example.tags, set()):
            run = slice(chunk.first, chunk.last + 1)
            first, *rest = example.words[run]
            is_bare = rest and KEYWORD_TAGS.issuperset(example.tags[run]) and chance.random() < BARE_SHARE
            if is_bare and wording(example.words[run]) not in held_out():
                opening = replace(first, pause=FULL_STOP, is_capitalised=False)
                yield tag_features([opening, *rest]), example.tags[run]


def graph_strata(treebank: list[Example]) -> dict[str, str]:
    """Each term's stratum in the treebank's own semNet, with sentences for passages."""
    numbers: dict[str, int] = {}
    rows = [
        [numbers.setdefault(word.terms[-1], len(numbers)) for word in example.words if not word.is_stop]
        for example in treebank
    ]
    values = np.array([number for row in rows for number in row], np.int32)
    mentions = Ragged(values, np.cumsum([0, *map(len, rows)]))
    themselves = Ragged(np.arange(len(numbers), dtype=np.int32), np.arange(len(numbers) + 1))
    strata = SemNet.from_passages(mentions, themselves).strata
    return {term: STRATA[strata[number]] for term, number in numbers.items()}


def stratified_sequences() -> Iterator[Labelled]:
    chance = random.Random(SEED)
    for name in TREEBANKS:
        strata = graph_strata(examples(name))
        for example in chance.sample(examples(name), STRATA_SENTENCES):
            words, tags = example.words, tag(example.words)
            labels = [
                RELATION if gold in LINKING_TAGS else OTHER if word.is_stop else strata[word.terms[-1]]
                for word, gold in zip(words, example.tags, strict=True)
            ]
            standings = {
                at: label
                for at, label in enumerate(labels)
                if label in STRATA and chance.random() > UNKNOWN_SHARE
            }
            yield stratum_features(words, tags, find_chunks(words, tags, set()), standings), labels


def preferences(example: Example) -> Iterator[tuple[list[str], list[str]]]:
    """The features of an edge that the treebank has, beside those of a rival that it lacks."""
    tags = tag(example.words)
    chunks = find_chunks(example.words, tags, set())
    homes = {at: number for number, chunk in enumerate(chunks) for at in range(chunk.first, chunk.last + 1)}
    links = {
        frozenset(homes.get(example.owners.get(token, -1)) for token in link)
        for link in example.sentence.keyword_links()
    }
    topics = describe_topics(example.words, tags, chunks)
    for child in range(1, len(topics)):
        right, wrong = [], []
        for parent, features in candidates(topics, child):
            (right if {parent.chunk, topics[child].chunk} in links else wrong).append(features)
        yield from ((better, worse) for better in right for worse in wrong)


def train_attachment() -> None:
    """Logistic regression on the differences between right and wrong edges."""
    pairs = [pair for name in TREEBANKS for example in examples(name) for pair in preferences(example)]
    counts = Counter(feature for better, worse in pairs for feature in {*better} ^ {*worse})
    signs = [1 if number % 2 else -1 for number in range(len(pairs))]  # the solver needs both classes
    rows = [
        {one: sign if one in better else -sign for one in {*better} ^ {*worse} if counts[one] >= LEAST_EDGES}
        for (better, worse), sign in zip(pairs, signs, strict=True)
    ]
    vectoriser = DictVectorizer()
    model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=300)
    model.fit(vectoriser.fit_transform(rows), signs)
    weights = zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True)
    kept = {feature: round(weight, 2) for feature, weight in weights if abs(weight) >= LEAST_WEIGHT}
    ATTACHMENT_MODEL.write_text(json.dumps(kept, separators=(",", ":")) + "\n")


STEPS = {
    "tags": lambda: fit(TAGGER, tagged_sequences()),
    "strata": lambda: fit(LABELLER, stratified_sequences()),
    "attachment": train_attachment,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", choices=STEPS, help="all of them by default")
    for step in parser.parse_args().steps or STEPS:
        print(f"Training {step}", file=sys.stderr)
        STEPS[step]()
