"""Chooses among a word's senses by the words around it: naive Bayes on extended glosses, after Lesk.

A sense explains a context word if its gloss has it, or the gloss of a synset that it is linked to.
"""

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.knowledge.synsets import Synsets

# The shares of a context's words that come from the sense's own gloss and from the linked ones, beside a
# share of 1 that comes from anywhere.
OWN_SHARE, LINKED_SHARE = 0.1, 0.3
FREQUENCY_POWER = 0.7  # the tagged texts are not the collection


def probabilities(synsets: Synsets, senses: Ragged, contexts: Ragged, weights: Array) -> Array:
    """Beside `senses.values`, adding up to 1 in each row, which has the senses of one word.

    `contexts` has a row of distinct terms of the glosses for each word, and `weights` how much each counts.
    """
    glosses, linked = synsets.glosses.codes, synsets.linked
    odds = FREQUENCY_POWER * np.log(synsets.frequencies[senses.values]) + _evidence(
        synsets.synsets_of(senses.values), senses.starts, contexts.values.astype(np.int32), contexts.starts,
        weights.astype(np.float64), glosses.values, glosses.starts, linked.values, linked.starts,
        synsets.chances,
    )  # fmt: skip
    rows, highest = senses.rows, np.full(len(senses), -np.inf)
    np.maximum.at(highest, rows, odds)
    likelihoods = np.exp(odds - highest[rows])
    return np.asarray(likelihoods / np.bincount(rows, likelihoods)[rows])


@kernel
def _evidence(
    synsets: Array,
    starts: Array,
    contexts: Array,
    context_starts: Array,
    weights: Array,
    glosses: Array,
    gloss_starts: Array,
    linked: Array,
    linked_starts: Array,
    chances: Array,
) -> Array:
    """Beside `synsets`: the weighted sum of `log(1 + p(term | synset) / p(term))` over its row's context."""
    evidence, places = np.zeros(len(synsets)), np.full(len(chances), -1, np.int32)
    for row in range(len(starts) - 1):
        first, last = context_starts[row], context_starts[row + 1]
        for place in range(first, last):
            places[contexts[place]] = place - first
        for at in range(starts[row], starts[row + 1]):
            synset, counts, sizes = synsets[at], np.zeros((2, last - first)), np.ones(2)
            for link in range(linked_starts[synset] - 1, linked_starts[synset + 1]):
                is_linked = int(link >= linked_starts[synset])
                source = linked[link] if is_linked else synset
                sizes[is_linked] += gloss_starts[source + 1] - gloss_starts[source]
                for term in glosses[gloss_starts[source] : gloss_starts[source + 1]]:
                    if places[term] >= 0:
                        counts[is_linked, places[term]] += 1
            for place in range(last - first):
                share = OWN_SHARE * counts[0, place] / sizes[0] + LINKED_SHARE * counts[1, place] / sizes[1]
                evidence[at] += weights[first + place] * np.log1p(share / chances[contexts[first + place]])
        for place in range(first, last):
            places[contexts[place]] = -1
    return evidence
