import json
import shutil
import subprocess
import sys
import threading
import time

import pytest

from semplex.indexer import SemplexError, add_documents, check_index, delete_documents, update_index
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import read_manifest
from semplex.indexer.storage.turns import last_knock
from semplex.indexer.updater import Updater
from semplex.indexer.vectors.embedding import BATCH
from semplex.indexer.vectors.hub import DEFAULT_MODEL, FORMAT_1_MODEL, MULTILINGUAL_MODEL
from semplex.indexer.vectors.layout import POOLING
from semplex.indexer.vectors.stage import EMBEDDING
from semplex.search import Engine

TEXTS = [f"wing {number} stalls" for number in range(4 * BATCH)]
PATIENCE = 60  # seconds; only a failing test waits this long


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "records.jsonl", TEXTS)


def write(path, texts):
    path.write_text(
        "".join(json.dumps({"id": str(id), "text": text}) + "\n" for id, text in enumerate(texts))
    )
    return path


def vectors(index):
    """Of each live document, which has one passage."""
    return {
        segment.content.ids[row]: (segment.vectors.values[row].tobytes(), segment.vectors.scales[row])
        for segment in Snapshot.open(index).segments
        for row in segment.live.nonzero()[0].tolist()
    }


def fresh(source, **options):
    update_index(source.parent / "fresh", [source], **options)
    return source.parent / "fresh"


def test_only_new_text_is_embedded_across_changes_compaction_and_rebuilds(index, source, embedded):
    update_index(index, [source])
    assert sorted(embedded) == sorted(TEXTS)
    embedded.clear()
    write(source, [*TEXTS[:9], "tides rise", "tides rise"])
    update_index(index)
    update_index(index, rebuild=True)
    assert embedded == ["tides rise"]
    assert vectors(index) == vectors(fresh(source))
    assert not read_manifest(index).spare_vectors


def test_merged_segments_keep_their_vectors(index, embedded):
    for id, text in enumerate(TEXTS[:20]):
        add_documents(index, [{"id": id, "text": text}], knowledge=False)
    delete_documents(index, range(15))
    snapshot = Snapshot.open(index)
    assert len(snapshot.live) < 20
    assert snapshot.has_vectors
    assert embedded == TEXTS[:20]


def test_an_interruption_loses_no_work(index, source, embedded):
    def interrupt(step, done, total):
        if step == EMBEDDING and done >= 2 * BATCH:
            raise KeyboardInterrupt

    add_documents(index, [{"id": "has a vector", "text": "wing 7"}])
    with pytest.raises(KeyboardInterrupt):
        update_index(index, [source], progress=interrupt)
    assert Engine.open(index).status()["embedded"] == (1 + 2 * BATCH) / (1 + len(TEXTS))
    embedded.clear()
    update_index(index)
    assert len(embedded) == len(TEXTS) - 2 * BATCH
    assert vectors(index).items() > vectors(fresh(source)).items()


def test_a_kill_costs_only_the_work_since_the_last_checkpoint(index, source, embedded):
    code = f"""
import os, sys
from semplex.indexer import update_index
from semplex.indexer.vectors import embedding
embedding.CHECKPOINT_SECONDS = -1
def kill(step, done, total):
    if (step, done) == ({EMBEDDING!r}, {3 * BATCH}):
        os._exit(9)
update_index(sys.argv[1], [sys.argv[2]], knowledge=False, progress=kill)
"""
    assert subprocess.run([sys.executable, "-c", code, index, source], cwd=index.parent).returncode == 9
    assert not check_index(index).faults
    update_index(index)
    assert len(embedded) == len(TEXTS) - 2 * BATCH
    assert vectors(index) == vectors(fresh(source))


def test_vectors_of_two_models_are_never_mixed(index, source, default_model, model_with):
    update_index(index, [source])
    before, other = vectors(index), model_with("other", {POOLING: {"pooling_mode": "cls"}})
    write(source, [*TEXTS, "tides rise"])
    update_index(index, model=other)
    assert vectors(index) == vectors(fresh(source, model=other))
    assert not vectors(index).items() & before.items()
    (other / POOLING).write_text('{"pooling_mode": "max"}')
    results = Engine.open(index).search("wing")
    assert "vector" not in results.hits[0].signals
    assert any("model" in notice for notice in results.notices)


def test_a_model_that_has_moved_is_found_and_nothing_is_embedded_again(index, source, embedded, model_with):
    update_index(index, [source], model=model_with("first"))
    shutil.rmtree(index.with_name("first"))
    assert "vector" in Engine.open(index).search("wing").hits[0].signals  # from the hub's cache
    embedded.clear()
    assert update_index(index).notes == update_index(index, model=model_with("second")).notes == []
    assert embedded == []
    assert read_manifest(index).model.folder == str(index.with_name("second"))


def test_without_a_network_indexing_says_so_and_does_not_keep_trying(index, source, monkeypatch):
    attempts = []

    def fail(*arguments, **options):
        attempts.append(arguments)
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", fail)
    for _ in range(3):
        (note,) = update_index(index, [source]).notes
        assert "no network" in note
    assert len(attempts) == 1
    assert Engine.open(index).status()["stages"] == ["keyword", "knowledge", "topics"]


def test_added_documents_choose_the_settings_of_a_new_index(index):
    records = [{"id": 1, "text": "les chevaux"}]
    assert add_documents(index, records, vectors=False, knowledge=False, language="fr").notes == []
    engine = Engine.open(index)
    assert engine.status()["stages"] == ["keyword"]
    assert engine.search("cheval").hits
    with pytest.raises(SemplexError, match="is in french"):
        add_documents(index, records, language="english")


@pytest.mark.parametrize("cause", ["request", "change"])
def test_a_long_embedding_gives_way_and_resumes(index, source, embedded, monkeypatch, cause):
    monkeypatch.setattr("semplex.indexer.attempt.TURN_SECONDS", 0)
    finished, extra = threading.Event(), source.with_name("extra.txt")
    extra.write_text("narwhal")

    def interfere(step, done, total):
        if (step, done) == (EMBEDDING, BATCH):
            (updater.request if cause == "request" else updater.watch)([extra])

    with Updater(index, lambda state: state.report.notes or finished.set()) as updater:
        first = updater.request([source], progress=interfere).result()
        assert finished.wait(PATIENCE)
    assert first.added == len(TEXTS)
    assert "not finished" in first.notes[0]
    assert len(vectors(index)) == len(TEXTS) + 1
    assert embedded.count(TEXTS[0]) == 1


def test_a_background_embedding_gives_way_to_another_writer(tmp_path, default_model, monkeypatch):
    monkeypatch.setattr("semplex.indexer.attempt.TURN_SECONDS", 0)
    monkeypatch.setattr("semplex.indexer.job.Supervisor.patience", 60)
    add_documents(tmp_path, [{"id": n, "text": f"glider {n}"} for n in range(40 * BATCH)], vectors=False)
    has_begun, knock = threading.Event(), last_knock(tmp_path)

    def dawdle(step, done, total):
        if step == EMBEDDING and done:
            has_begun.set()
            while last_knock(tmp_path) == knock:
                time.sleep(0.01)

    with Updater(tmp_path) as updater:
        first = updater.request(vectors=True, progress=dawdle)
        assert has_begun.wait(60)
        assert add_documents(tmp_path, [{"id": "new", "text": "kite"}], vectors=False).added == 1
        assert "not finished" in first.result().notes[0]


def test_another_language_gets_the_multilingual_model_unless_one_is_named(index, source, default_model):
    def model():
        return Engine.open(index).status()["model"]

    update_index(index, [source])
    assert model() == DEFAULT_MODEL
    assert update_index(index, language="french").notes == []
    assert model() == MULTILINGUAL_MODEL
    update_index(index, model="english")
    assert model() == DEFAULT_MODEL
    assert Snapshot.open(index).has_vectors


def test_changing_the_language_discards_no_vector_of_a_model_that_suits_both(tmp_path, default_model):
    add_documents(tmp_path, [{"id": "a", "text": "La voiture ne démarre pas."}], language="french")
    steps = []
    for language in ("german", "english"):
        update_index(tmp_path, language=language, progress=lambda step, *_: steps.append(step))
        assert Snapshot.open(tmp_path).has_vectors
    assert EMBEDDING not in steps


def test_an_index_keeps_the_default_that_it_began_with(index, source, embedded, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("semplex.indexer.vectors.choice.DEFAULT_MODEL", FORMAT_1_MODEL)
        update_index(index, [source])
    embedded.clear()
    write(source, [*TEXTS, "tides rise"])
    update_index(index)
    update_index(index, rebuild=True)
    assert embedded == ["tides rise"]
    assert Engine.open(index).status()["model"] == FORMAT_1_MODEL
