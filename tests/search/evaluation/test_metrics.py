from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.search.evaluation.metrics import METRICS, ndcg

IDS = [f"d{number}" for number in range(130)]


@given(
    st.permutations(IDS),
    st.integers(1, len(IDS)),
    st.dictionaries(st.sampled_from(IDS), st.integers(-1, 4), min_size=1, max_size=60),
)
def test_every_metric_equals_trec_evals(trec_eval, order, length, grades):
    ids, grades = order[:length], grades | {"irrelevant": 0}
    expected = trec_eval({"q": grades}, {"q": {id: -float(rank) for rank, id in enumerate(ids)}})
    assert {name: metric(ids, grades) for name, metric in METRICS.items()} == expected["q"]


def test_the_ideal_ranking_includes_documents_that_were_not_found():
    assert ndcg(["a"], {"a": 1, "b": 3}, 10) == pytest.approx(1 / (3 + 1 / log2(3)))


def test_grades_of_zero_or_less_are_not_relevant():
    ids, grades = ["spam", "off", "good"], {"spam": -2, "off": 0, "good": 1}
    assert [metric(ids, grades) for metric in METRICS.values()] == pytest.approx([0.5, 0.5, 1 / 3, 1 / 3, 1])
