import json
import random

import pytest

from semplex.indexer import SemplexError, update_index
from semplex.search import Engine

VOCABULARY = ["wing", "flow", "shock", "wave", "heat", "plate", "drag", "lift", "the", "of", "v2.1", "東京"]


def write(path, texts):
    path.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def scores(engine, query):
    return {hit.id: hit.score for hit in engine.search(query, k=999, mode="keyword").hits}


@pytest.fixture
def source(tmp_path):
    write(tmp_path / "records.jsonl", {"a": "shock wave", "b": "heat flow", "c": "shock flow"})
    return tmp_path / "records.jsonl"


@pytest.fixture
def index(tmp_path, source):
    update_index(tmp_path / "index", [source])
    return tmp_path / "index"


def test_after_any_updates_the_scores_are_those_of_a_fresh_build(
    tmp_path, engine_of, leave_tombstones, monkeypatch
):
    leave_tombstones(monkeypatch)
    chance, texts = random.Random(0), {}
    for step, size in enumerate([80, 9, 3, 1, 20, 2, 50, 5]):
        before = dict(texts)
        for id in map(str, chance.sample(range(100), size)):
            texts[id] = " ".join([f"step{step}", *chance.choices(VOCABULARY, k=chance.randrange(12))])
        for id in chance.sample(sorted(texts), size // 3):
            del texts[id]
        write(tmp_path / "records.jsonl", texts)
        report = update_index(tmp_path / "index", [tmp_path / "records.jsonl"])
        assert (report.added, report.deleted) == (len(texts.keys() - before), len(before.keys() - texts))
        assert report.changed == sum(texts[id] != before[id] for id in texts.keys() & before)
        updated, fresh = Engine.open(tmp_path / "index"), engine_of(texts, knowledge=False)
        for query in ["shock wave", "v2.1 東京 drag", "the", "step0 step2", "step3"]:
            assert scores(updated, query) == pytest.approx(scores(fresh, query), rel=1e-5)
            assert {hit["id"] for hit in updated.search(query, k=999).to_json()["hits"]} <= texts.keys()
        assert all(updated.document(id) == fresh.document(id) for id in before.keys() | texts)


def test_new_changed_and_deleted_files_are_picked_up(tmp_path):
    folder, index = tmp_path / "notes", tmp_path / "index"
    folder.mkdir()
    for name in ("kept", "changed", "deleted"):
        (folder / f"{name}.txt").write_text("walrus")
    update_index(index, [folder])
    reader = Engine.open(index).pinned()
    (folder / "deleted.txt").unlink()
    (folder / "changed.txt").write_text("a narwhal")
    (folder / "new.txt").write_text("walrus")
    report = update_index(index)
    assert (report.documents, report.added, report.changed, report.deleted) == (3, 1, 1, 1)
    assert scores(Engine.open(index), "walrus").keys() == {"kept.txt", "new.txt"}
    assert scores(reader, "walrus").keys() == {"kept.txt", "changed.txt", "deleted.txt"}


def test_an_update_with_nothing_to_do_writes_nothing(index):
    before = contents(index)
    update_index(index)
    assert contents(index) == before


def test_forgetting_every_source_leaves_an_empty_index(index, source):
    assert update_index(index, forget=[source]).deleted == 3
    assert Engine.open(index).search("shock").hits == []
    assert not any(b"shock" in content for content in contents(index).values())


def test_the_knowledge_stage_can_be_dropped_and_added(index):
    for knowledge, mode in [(False, "keyword"), (None, "keyword"), (True, "full")]:
        update_index(index, knowledge=knowledge)
        assert Engine.open(index).search("shock").mode == mode


def test_a_missing_path_changes_nothing(index, tmp_path):
    before = contents(index)
    for folder in (index, tmp_path / "new"):
        with pytest.raises(SemplexError, match="absent does not exist"):
            update_index(folder, [tmp_path / "absent"])
    assert contents(index) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("use", [Engine.open, update_index])
def test_a_missing_index_is_explained(tmp_path, use):
    with pytest.raises(SemplexError, match="no index"):
        use(tmp_path / "absent")


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[::-1], None])
@pytest.mark.parametrize("kind", ["manifest", "content", "knowledgebase"])
def test_a_damaged_index_is_explained_left_alone_and_can_be_rebuilt(index, source, kind, damage):
    (path,) = index.glob(f"{kind}*")
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    before = contents(index)
    for use in (Engine.open, update_index):
        with pytest.raises(SemplexError, match=r"damaged|no index"):
            use(index)
    assert contents(index) == before
    update_index(index, [source], rebuild=True)
    assert scores(Engine.open(index), "shock").keys() == {"a", "c"}


def test_a_folder_with_other_files_is_never_used_as_an_index(tmp_path, source):
    before = contents(tmp_path)
    with pytest.raises(SemplexError, match="not an index"):
        update_index(tmp_path, [source], rebuild=True)
    assert contents(tmp_path) == before


def test_a_second_writer_is_told_to_wait(index):
    with pytest.raises(SemplexError, match="Another process"):
        update_index(index, progress=lambda *_: update_index(index))
