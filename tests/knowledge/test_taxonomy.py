import math
from itertools import product

import numpy as np
import pytest

from semplex.knowledge.taxonomy import resnik_costs


@pytest.mark.parametrize("seed", range(20))
def test_costs_equal_brute_force_also_with_cycles(seed):
    random, size = np.random.default_rng(seed), 12
    broader, counts = random.integers(size, size=(12, 2)), random.integers(50, size=size)
    above = [{concept} for concept in range(size)]
    for _, (child, parent) in product(range(size), broader):
        above[child] |= above[parent]
    mentions = {concept: counts[concept] + 1 for concept in set(broader.ravel())}
    total = sum(mentions.values())

    def content(concept):
        return math.log(total / (sum(n for c, n in mentions.items() if concept in above[c]) or total))

    pairs = list(product(range(size), repeat=2))
    expected = [1 - max(map(content, above[a] & above[b]), default=0) / math.log(total) for a, b in pairs]
    assert resnik_costs(broader, counts, np.array(pairs)) == pytest.approx(expected)
