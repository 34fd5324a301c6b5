from collections import Counter

import numpy as np
import pytest

from semplex.core.ragged import Ragged
from semplex.knowledge.attributes import (
    LEADING_CONCEPTS,
    ROOT,
    attribute_tree,
    count_mentions,
    leading,
    occurrences,
    positive_relevance,
    usability,
    userank,
)


def random_contexts(seed):
    occurs = np.random.default_rng(seed).random((20, 8)) < 0.3
    return occurs[:, occurs.any(axis=0)]


@pytest.mark.parametrize("seed", range(10))
def test_userank_is_the_history_of_cash_on_the_usability_graph(seed):
    occurs = random_contexts(seed)
    homes = [set(np.flatnonzero(column)) for column in occurs.T]
    nodes = range(len(homes))
    rho = [[len(homes[u] & homes[v]) / len(homes[u]) for v in nodes] for u in nodes]
    impact = [len(home) / len(occurs) for home in homes]
    cash, history = [1.0] * len(homes), np.zeros(len(homes))
    for _ in range(25):
        history += [impact[u] * cash[u] / sum(cash) for u in nodes]
        cash = [sum(rho[u][v] * impact[u] * cash[u] for u in nodes) for v in nodes]
    assert usability(occurs) == pytest.approx(np.array(rho))
    assert userank(occurs) == pytest.approx(history / history.sum())


def test_relevance_is_positive_only_for_what_is_commoner_beside_the_object():
    occurs = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]], bool)
    assert positive_relevance(occurs, np.array([0.05, 0.5, 0.9])) == pytest.approx([0.7, 0, -0.65])


def test_the_tree_of_the_thesis_has_tenure_under_president_under_obama():
    tenure, obama, president = range(3)
    occurs = np.array([[0, 1, 0]] * 4 + [[0, 1, 1]] * 3 + [[1, 0, 1]], bool)
    parents = attribute_tree(userank(occurs), usability(occurs) > 0)
    assert (parents[tenure], parents[president], parents[obama]) == (president, obama, ROOT)


@pytest.mark.parametrize("seed", range(10))
def test_a_parent_is_the_highest_neighbour_and_ties_make_no_cycle(seed):
    random = np.random.default_rng(seed)
    ranks, edges = random.integers(0, 3, 9), np.triu(random.random((9, 9)) < 0.4, 1)
    edges |= edges.T
    parents = attribute_tree(ranks, edges)
    for child, parent in enumerate(parents):
        highest = ranks[edges[child]].max(initial=-1)
        if parent == ROOT:
            assert highest <= ranks[child]
        else:
            assert edges[child, parent]
            assert ranks[parent] == highest >= ranks[child]
        ancestor = child
        for _ in parents:
            ancestor = ROOT if ancestor == ROOT else parents[ancestor]
        assert ancestor == ROOT


def test_a_context_keeps_its_most_mentioned_concepts():
    random = np.random.default_rng(0)
    rows = [random.integers(0, 30, size).tolist() for size in (0, 3, 200, 0, 80)]
    counted, counts = count_mentions(Ragged.of(rows))
    leaders = leading(counted, counts)
    occurs = occurrences(leaders, np.arange(30))
    for number, row in enumerate(rows):
        expected = sorted(concept for concept, _ in Counter(sorted(row)).most_common(LEADING_CONCEPTS))
        assert leaders[number].tolist() == np.flatnonzero(occurs[number]).tolist() == expected
