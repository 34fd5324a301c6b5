from math import log1p

import numpy as np
import pytest

from semplex.core.coded import Coded
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings
from semplex.knowledge.disambiguation import FREQUENCY_POWER, LINKED_SHARE, OWN_SHARE, probabilities
from semplex.knowledge.synsets import Synsets

SYNSETS, TERMS = 8, 12


@pytest.mark.parametrize("seed", range(10))
def test_senses_get_the_probabilities_of_the_formula(seed):
    random = np.random.default_rng(seed)
    glosses = [random.integers(TERMS, size=random.integers(6)).tolist() for _ in range(SYNSETS)]
    linked = [random.integers(SYNSETS, size=random.integers(3)).tolist() for _ in range(SYNSETS)]
    chances, frequencies = random.dirichlet(np.ones(TERMS)), random.uniform(0.1, 9, SYNSETS)
    synsets = Synsets(
        lemmas=Coded.of([["word"]] * SYNSETS),
        linked=Ragged.of(linked),
        glosses=Coded(Strings.of([f"term{n}" for n in range(TERMS)]), Ragged.of(glosses)),
        chances=chances.astype(np.float32),
        frequencies=frequencies,
    )
    senses = [random.permutation(SYNSETS)[:size].tolist() for size in (3, 0, 1, 5)]
    contexts = [random.permutation(TERMS)[:size].tolist() for size in (4, 2, 3, 0)]

    def odds(sense, context):
        own, near = glosses[sense], [term for other in linked[sense] for term in glosses[other]]
        shares = [
            OWN_SHARE * own.count(term) / (len(own) + 1) + LINKED_SHARE * near.count(term) / (len(near) + 1)
            for term in context
        ]
        evidence = sum(2 * log1p(share / chances[term]) for share, term in zip(shares, context, strict=True))
        return frequencies[sense] ** FREQUENCY_POWER * np.exp(evidence)

    rows = [[odds(sense, context) for sense in row] for row, context in zip(senses, contexts, strict=True)]
    found = probabilities(synsets, Ragged.of(senses), Ragged.of(contexts), np.full(9, 2.0))
    assert found == pytest.approx([one / sum(row) for row in rows for one in row], rel=1e-4)
