import random

import pytest
from scipy.stats import ttest_rel

from semplex.search import SemplexError
from semplex.search.evaluation import Evaluation, Run, compare


def scored(values):
    return Evaluation(Run("any", "", (), {}), {str(n): {"nDCG@10": value} for n, value in enumerate(values)})


@pytest.mark.parametrize("count", [2, 3, 10, 200])
def test_the_interval_and_the_test_equal_scipys(count):
    generator = random.Random(count)
    after, before = ([generator.random() for _ in range(count)] for _ in range(2))
    found, expected = compare(scored(after), scored(before), {}), ttest_rel(after, before)
    assert found.p_value == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval(0.95)))


def test_wins_and_losses_are_counted_and_the_largest_are_named():
    found = compare(scored([0.6, 0.9, 0.1 + 0.2, 0.4, 0]), scored([0.5, 0.1, 0.3, 0.5, 0.5]), {"1": "wing"})
    assert (len(found.wins), len(found.losses), found.ties) == (2, 2, 1)
    assert found.difference == pytest.approx(0.3 / 5)
    assert [(one.query, one.text) for one in found.most_changed(1)] == [("1", "wing"), ("4", "")]


@pytest.mark.parametrize(
    ("after", "before", "p_value", "verdict"),
    [([1], [0], None, "unclear"), ([1, 0], [1, 0], 1, "same"), ([0, 0], [1, 1], 0, "worse")],
)
def test_differences_without_a_spread_have_a_defined_result(after, before, p_value, verdict):
    found = compare(scored(after), scored(before), {})
    assert (found.p_value, found.verdict) == (p_value, verdict)


def test_evaluations_of_different_queries_are_refused():
    with pytest.raises(SemplexError, match="same judgments"):
        compare(scored([1]), scored([1, 1]), {})
