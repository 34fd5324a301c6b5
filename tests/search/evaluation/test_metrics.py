from math import log2

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from semplex.search import SemplexError
from semplex.search.evaluation.metrics import METRICS, Metric, ndcg

IDS = [f"d{number}" for number in range(130)]


@given(
    st.permutations(IDS),
    st.integers(1, len(IDS)),
    st.dictionaries(st.sampled_from(IDS), st.integers(-1, 4), min_size=1, max_size=60),
)
def test_every_metric_equals_trec_evals(trec_eval, order, length, grades):
    ids, grades = order[:length], grades | {"irrelevant": 0}
    expected = trec_eval({"q": grades}, {"q": {id: -float(rank) for rank, id in enumerate(ids)}})
    assert {metric.name: metric(ids, grades) for metric in METRICS} == expected["q"]


def test_the_ideal_ranking_includes_documents_that_were_not_found():
    assert ndcg(["a"], {"a": 1, "b": 3}, 10) == pytest.approx(1 / (3 + 1 / log2(3)))


def test_grades_of_zero_or_less_are_not_relevant():
    ids, grades = ["spam", "off", "good"], {"spam": -2, "off": 0, "good": 1}
    assert [metric(ids, grades) for metric in METRICS] == pytest.approx([0.5, 0.5, 1 / 3, 1 / 3, 1, 1])


@given(
    st.permutations(IDS),
    st.integers(1, 200),
    st.dictionaries(st.sampled_from(IDS), st.integers(0, 4), min_size=1, max_size=60),
)
def test_any_cut_off_and_the_exponential_gain_equal_trec_evals(ids, k, grades):
    names = {"ndcg": "ndcg_cut", "map": "map_cut", "p": "P", "recall": "recall"}
    gains = {id: 2**grade - 1 for id, grade in grades.items()}
    oracle = pytrec_eval.RelevanceEvaluator({"q": gains}, {f"{name}.{k}" for name in names.values()})
    expected = oracle.evaluate({"q": {id: -float(rank) for rank, id in enumerate(ids)}})["q"]
    for ours, theirs in names.items():
        metric = Metric.named(f"{ours}@{k}", "exponential")
        assert metric(ids, grades) == pytest.approx(expected[f"{theirs}_{k}"])


def test_a_huge_grade_does_not_overflow_the_exponential_gain():
    assert ndcg(["b", "a"], {"a": 10**8, "b": 1}, 10, "exponential") == pytest.approx(1 / log2(3))


@pytest.mark.parametrize("name", ["", "bpref", "nDCG@0", "nDCG@", "P@-1"])
def test_an_unknown_metric_gets_the_choices(name):
    with pytest.raises(SemplexError, match="Choose among nDCG"):
        Metric.named(name)
