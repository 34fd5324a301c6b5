import json
from collections import Counter

import bm25s
import numpy as np
import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.retrieval.bm25 import K1, B

VOCABULARY = np.array([f"w{number}" for number in range(300)])
ZIPF = 1 / np.arange(1, 301) / (1 / np.arange(1, 301)).sum()


def random_texts(seed, count, longest):
    random = np.random.default_rng(seed)
    drawn = random.choice(VOCABULARY, (count, longest), p=ZIPF).tolist()
    return [" ".join(row[: random.integers(1, longest + 1)]) for row in drawn]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    """Three segments with deletions, the first longer than any window. Short texts make many ties."""
    folder, batches = tmp_path_factory.mktemp("segments"), []

    def save(number, texts):
        lines = [json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()]
        (folder / f"{number}.jsonl").write_text("".join(lines))
        update_index(folder / "index", [folder / f"{number}.jsonl"], knowledge=False)

    for number, count in enumerate([36_000, 3_000, 200]):
        batches.append({f"{number}-{i}": text for i, text in enumerate(random_texts(number, count, 7))})
        save(number, batches[-1])
    for number in (1, 0):
        batches[number] = {id: text for id, text in batches[number].items() if not id.endswith("7")}
        save(number, batches[number])
    return Engine.open(folder / "index"), batches[0] | batches[1] | batches[2]


def test_top_k_equals_exhaustive_search(collection):
    engine, texts = collection
    assert engine.status()["segments"] == 3
    ids, counts = list(texts), np.zeros((len(VOCABULARY), len(texts)), np.uint8)
    places = {id: place for place, id in enumerate(ids)}
    for place, text in enumerate(texts.values()):
        for word in text.split():
            counts[int(word[1:]), place] += 1
    lengths, frequencies = counts.sum(axis=0), np.count_nonzero(counts, axis=1)
    norms = K1 * (1 - B + B * lengths / lengths.mean())
    idf = np.log(1 + (len(ids) - frequencies + 0.5) / (frequencies + 0.5))
    for query in [*random_texts(7, 30, 4), *random_texts(8, 10, 30), "w299 w0", "w0"]:
        terms = Counter(int(word[1:]) for word in query.split())
        exact = sum(times * idf[t] * counts[t] / (counts[t] + norms) for t, times in terms.items())
        ranking = np.argsort(-exact, kind="stable")[: np.count_nonzero(exact)]
        for k in (1, 10, 300):
            hits = engine.search(query, k, "keyword").hits
            found = [places[hit.id] for hit in hits]
            np.testing.assert_allclose([hit.score for hit in hits], exact[ranking[:k]], rtol=1e-5)
            np.testing.assert_allclose(exact[found], exact[ranking[:k]], rtol=1e-6)
            if k <= 10:  # deeper down, distinct scores come closer than single precision tells apart
                assert found == ranking[:k].tolist()


def test_pruning_changes_neither_ids_nor_scores(collection):
    engine, texts = collection
    for query in random_texts(9, 6, 6):
        unpruned = [(hit.id, hit.score) for hit in engine.search(query, len(texts), "keyword").hits[:200]]
        for k in (3, 200):
            assert [(hit.id, hit.score) for hit in engine.search(query, k, "keyword").hits] == unpruned[:k]


def test_scores_equal_those_of_bm25s(engine_of):
    texts = random_texts(0, 400, 60)
    engine, peer = engine_of(dict(enumerate(texts)), knowledge=False), bm25s.BM25(K1, B, method="lucene")
    peer.index([text.split() for text in texts], show_progress=False)
    for query in random_texts(1, 25, 6):
        scores = np.zeros(len(texts))
        for hit in engine.search(query, len(texts), "keyword").hits:
            scores[int(hit.id)] = hit.score
        np.testing.assert_allclose(scores, peer.get_scores(query.split()), rtol=1e-4)


def test_a_word_in_the_title_outweighs_one_in_the_text(engine_of):
    records = [
        {"id": "text", "title": "flow", "text": "wing"},
        {"id": "title", "title": "wing", "text": "flow"},
    ]
    assert [hit.id for hit in engine_of(records).search("wing", mode="keyword").hits] == ["title", "text"]
