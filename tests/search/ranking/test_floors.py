"""Ranking may not fall. Each floor is .005 under the measured figure, or .01 with vectors,
which another processor rounds differently.
"""

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.evaluation import evaluate, read_queryset


def ndcg(index, folder, mode):
    return evaluate(Engine.open(index), read_queryset(folder), mode, depth=10).metrics["nDCG@10"]


def assert_floors(index, source, queries, keyword, without_vectors, full):
    update_index(index, [source], vectors=False)
    assert ndcg(index, queries, "keyword") >= keyword
    assert ndcg(index, queries, "full") >= without_vectors
    assert not update_index(index, vectors=True).notes
    assert ndcg(index, queries, "full") >= full


def test_the_sample(sample, tmp_path, default_model):
    assert_floors(tmp_path, sample / "articles", sample, 0.818, 0.891, 0.915)


@pytest.mark.parametrize(
    ("name", "floors"), [("cranfield", (0.379, 0.417, 0.435)), ("cacm", (0.515, 0.551, 0.619))]
)
def test_a_judged_collection(data, tmp_path, default_model, name, floors):
    assert_floors(tmp_path, data / "judged" / name, data / "judged" / name, *floors)
