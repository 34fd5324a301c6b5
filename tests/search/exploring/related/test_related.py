import copy
import random
from math import sqrt, tanh
from types import SimpleNamespace

import numpy as np
import pytest

from semplex.core.errors import NotFoundError, SemplexError
from semplex.indexer import update_index
from semplex.indexer.segments.segment import Vectors
from semplex.search import Engine
from semplex.search.exploring.related import links as weights
from semplex.search.exploring.related.affinity import POWER
from semplex.search.exploring.related.report import MOST_GIVEN
from semplex.search.searcher import Searcher

AIR, SEA, SKY = "Wings stall in turbulence.", "Turtles feed on coral.", "Comets glow in sunlight."
TEXTS = {f"{name}{n}": text for name, text in {"air": AIR, "sea": SEA, "sky": SKY}.items() for n in range(8)}


def ids(report):
    return [one["id"] for one in report["related"]]


def with_vectors(engine, vectors):
    """The same index of one passage a document, with these vectors. A row of zeros is one that is missing."""
    snapshot = copy.copy(engine.snapshot)
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    scales = (np.abs(units).max(axis=1) / 127).astype(np.float32)
    values = np.round(units / np.maximum(scales, 1e-9)[:, None]).astype(np.int8)
    snapshot.coverage = SimpleNamespace(vectors=[Vectors(np.ones(len(units), np.uint64), values, scales)])
    searcher = Searcher(snapshot)
    return Engine(lambda: searcher)


def link_strength(links, given, other):
    def citing(id):
        return {one for one in links if id in links[one]}

    def cosine(these, those):
        common = len(these & those)
        return common and common / sqrt(len(these) * len(those)) * common / (common + weights.CHANCE_LINKS)

    direct = sum(
        min(1, sqrt(weights.USUAL_LINKS / len(links[source])))
        for source, target in ((given, other), (other, given))
        if target in links[source]
    )
    cocited, coupled = cosine(citing(given), citing(other)), cosine(links[given], links[other])
    strength = tanh(weights.DIRECT * direct + weights.COCITED * cocited + weights.COUPLED * coupled)
    return strength, len(citing(given) & citing(other))


@pytest.mark.parametrize("seed", range(3))
def test_scores_and_reasons_from_links_are_those_of_brute_force(engine_of, seed):
    chance, names = random.Random(seed), [f"d{n}" for n in range(80)]
    links = {id: set(chance.sample(names, chance.choice([0, 1, 3, 14]))) - {id} for id in names}
    records = [{"_id": id, "text": "page", "links": sorted(links[id])} for id in names]
    given = chance.sample(names, 3)
    related = engine_of(records, vectors=False, knowledge=False).related(given, 100)["related"]
    expected = {
        id: np.mean([link_strength(links, one, id)[0] ** POWER for one in given]) ** (1 / POWER)
        for id in set(names) - set(given)
    }
    expected = {id: score for id, score in expected.items() if score}
    assert {one["id"]: one["score"] for one in related} == pytest.approx(expected)
    assert [one["score"] for one in related] == pytest.approx(sorted(expected.values(), reverse=True))
    for one in related:
        id, ties = one["id"], {tie["id"]: tie for tie in one["to"]}
        assert {other for other in given if other in links[id] or id in links[other]} <= set(ties) != set()
        for other, tie in ties.items():
            assert (tie["cites"], tie["cited_by"]) == (other in links[id], id in links[other])
            assert (tie["score"], tie["cocitations"]) == pytest.approx(link_strength(links, other, id))
            assert tie["shared_links"] == len(links[id] & links[other])


def test_a_document_tied_to_the_set_beats_a_copy_of_one_member(engine_of):
    report = engine_of(TEXTS | {"both": "Turtles with wings stall on coral."}, vectors=False).related(
        ["sea0", "air0", "sea0"], 50
    )
    assert [one["id"] for one in report["documents"]] == ["sea0", "air0"]
    assert ids(report)[0] == "both"
    assert set(ids(report)[1:]) == {f"{name}{n}" for name in ("air", "sea") for n in range(1, 8)}
    best, *rest = report["related"]
    assert {tie["id"]: set(tie["concepts"]) for tie in best["to"]} == {
        "air0": {"wings", "stall"},
        "sea0": {"turtles", "coral"},
    }
    assert "related to both" in best["reason"]
    assert all([tie["id"] for tie in one["to"]] == [one["id"][:3] + "0"] for one in rest)


def test_neither_the_order_of_the_ids_nor_k_changes_the_ranking(sample_index):
    engine, given = Engine.open(sample_index), ["flight/wing.md", "flight/stall.md", "flight/drag.md"]
    related = engine.related(given, 30)["related"]
    assert engine.related(given[::-1], 5)["related"] == related[:5]
    assert all(one["id"].startswith("flight/") for one in related[:5])
    assert engine.related(given[0]) == engine.related(iter(given[:1]))


@pytest.mark.parametrize("common", [0, 1.5, 3], ids=["cosines from 0", "from 0.7", "from 0.9"])
def test_vectors_find_the_same_documents_on_any_scale(engine_of, common):
    noise = np.random.default_rng(0).normal(size=(80, 256)) / 16
    noise[[1, 2, 3]] = 0.9 * noise[0] + 0.4 * noise[[1, 2, 3]]
    engine = engine_of({f"d{n}": f"word{n}" for n in range(80)}, vectors=False, knowledge=False)
    related = with_vectors(engine, noise + common / 16).related(["d0", "d1"], 80)["related"]
    assert {one["id"] for one in related[:2]} == {"d2", "d3"}
    assert all(tie["similar"] for one in related[:2] for tie in one["to"])
    assert not any(tie["similar"] for one in related[2:] for tie in one["to"])


def test_documents_without_vectors_are_neither_favoured_nor_held_back(engine_of):
    chance, topics = np.random.default_rng(0), np.arange(400) % 10
    texts = {
        f"d{n}": " ".join(f"t{topic}w{i}" for i in chance.choice(12, 6)) for n, topic in enumerate(topics)
    }
    vectors = chance.normal(size=(10, 64))[topics] + chance.normal(size=(400, 64)) / 2 + 1.5
    has_vector = np.arange(400) < 200
    engine = engine_of(texts, vectors=False)
    gains = []
    for one in (engine, with_vectors(engine, vectors * has_vector[:, None])):
        scores = {other["id"]: other["score"] for other in one.related(["d0", "d10", "d390"], 400)["related"]}
        gains.append([np.mean([scores[f"d{n}"] for n in range(at, at + 180, 10)]) for at in (20, 200)])
    covered, uncovered = np.subtract(*gains[::-1])
    assert covered > 0
    assert uncovered == pytest.approx(covered, rel=0.2)


def test_deleted_documents_are_gone_and_added_ones_appear(tmp_path, leave_tombstones, monkeypatch):
    leave_tombstones(monkeypatch)
    notes = tmp_path / "notes"
    notes.mkdir()
    for id, text in TEXTS.items():
        (notes / f"{id}.txt").write_text(text)
    update_index(tmp_path / "index", [notes], vectors=False)
    (notes / "sea1.txt").rename(notes / "added.txt")
    update_index(tmp_path / "index", [notes], vectors=False)
    engine = Engine.open(tmp_path / "index")
    assert set(ids(engine.related(["sea0.txt"], 50))) == {"added.txt", *(f"sea{n}.txt" for n in range(2, 8))}
    assert set(ids(engine.related(["added.txt", "sea0.txt"], 50))) == {f"sea{n}.txt" for n in range(2, 8)}


@pytest.mark.parametrize("texts", [{"a": "zeppelin"}, {"a": "", "b": "wings"}, {"a": "the", "b": "the"}])
def test_a_document_with_nothing_in_common_has_no_related_ones(engine_of, texts):
    assert engine_of(texts, vectors=False).related("a")["related"] == []


def test_mistakes_get_their_remedy(engine_of):
    engine = engine_of(TEXTS, vectors=False)
    with pytest.raises(NotFoundError, match="'nowhere'"):
        engine.related(["sea0", "nowhere"])
    with pytest.raises(SemplexError, match="at least one"):
        engine.related([])
    with pytest.raises(SemplexError, match=f"at most {MOST_GIVEN}"):
        engine.related(map(str, range(MOST_GIVEN + 1)))
    with pytest.raises(SemplexError, match="--knowledge"):
        engine_of(TEXTS, vectors=False, knowledge=False).related("sea0")
