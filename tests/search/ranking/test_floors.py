"""Ranking may not fall. Each floor is .005 under the measured figure, or .01 with vectors,
which another processor rounds differently.
"""

from statistics import fmean

import numpy as np
import pytest

from semplex.indexer import update_index
from semplex.indexer.job import Supervisor
from semplex.search import Engine
from semplex.search.evaluation import QuerySet, evaluate, read_queryset


def ndcg(index, folder, mode):
    return evaluate(Engine.open(index), read_queryset(folder), mode, depth=10).metrics["nDCG@10"]


def assert_floors_without_vectors(index, source, queries, keyword, full):
    update_index(index, [source], vectors=False)
    assert ndcg(index, queries, "keyword") >= keyword
    assert ndcg(index, queries, "full") >= full


def test_the_sample(sample, tmp_path, default_model):
    assert_floors_without_vectors(tmp_path, sample / "articles", sample, 0.818, 0.875)
    assert not update_index(tmp_path, vectors=True).notes
    assert ndcg(tmp_path, sample, "full") >= 0.915
    for mode, rank in (("deep", 1), ("full", 2)):  # the page uses deep mode for a question
        hits = Engine.open(tmp_path).search("was there ever liquid water on the red planet?", rank, mode).hits
        assert "Mars" in [hit.title for hit in hits]


def test_cacm(data, tmp_path, default_model):
    folder = data / "judged" / "cacm"
    assert_floors_without_vectors(tmp_path, folder, folder, 0.515, 0.551)
    assert not update_index(tmp_path, vectors=True).notes
    assert ndcg(tmp_path, folder, "full") >= 0.635


def test_links_pay_on_reading_lists(data, tmp_path):
    folder = data / "linked" / "reading-lists"
    update_index(tmp_path, [folder], vectors=False)
    engine, queryset = Engine.open(tmp_path), read_queryset(folder)
    unlinked = {**engine.weights, "erank": 0, "links": 0, "cocitation": 0, "citations": 0}
    whole, rest = (
        evaluate(one, queryset, depth=10).metrics["nDCG@10"]
        for one in (engine, engine.with_weights(unlinked))
    )
    assert whole - rest >= 0.02


class Halfway(Supervisor):
    share = 0.0

    def follow(self, step, done, total):
        self.share = done / total if step == "Embedding passages" else 0

    def wants_pause(self):
        return self.share >= 0.5


def test_cranfield_gains_from_half_of_its_vectors_and_they_favour_nobody(data, tmp_path, default_model):
    folder, halfway = data / "judged" / "cranfield", Halfway()
    assert_floors_without_vectors(tmp_path, folder, folder, 0.379, 0.417)
    update_index(tmp_path, vectors=True, supervisor=halfway, progress=halfway.follow)
    half, queryset = Engine.open(tmp_path).pinned(), read_queryset(folder)
    assert half.search("wing").notices == [
        "Vectors cover 50% of the passages so far. The rest are found by words."
    ]
    assert not update_index(tmp_path).notes
    assert ndcg(tmp_path, folder, "full") >= 0.445

    some = QuerySet(queryset.queries, dict(list(queryset.judgments.items())[::5]))
    whole = Engine.open(tmp_path)
    bare = whole.with_weights({**whole.weights, "vector": 0, "likeness": 0})
    runs = [evaluate(engine, some, depth=10) for engine in (bare, half, whole)]
    assert runs[1].metrics["nDCG@10"] > fmean(runs[at].metrics["nDCG@10"] for at in (0, 2)) - 0.005
    embedded = set(half.snapshot.identify_all(np.flatnonzero(half.snapshot.coverage.vectors[0].scales)))
    shares = [
        fmean(id in embedded for one in run.run.rankings.values() for id in one.documents) for run in runs
    ]
    assert shares[1] == pytest.approx(shares[2], abs=0.04)
