"""Deleted means gone: from every output with the commit, and from the disk by the end of the update."""

import json
import random

import numpy as np
import pytest

from semplex.indexer import add_documents, delete_documents, export_knowledge, update_index
from semplex.indexer.storage.store import Writer
from semplex.search import Engine

WORDS = ["wing", "lift", "drag", "flow", "shock", "heat", "plate", "nozzle", "rotor", "blade", "spar", "flap"]
SECRETS = {
    "a word": ("The quagmire is a quagmire.", "quagmir"),
    "a phrase": ("Walrus tusk is sold.", "walrus tusk"),
    "a form of a word": ("Walruses swim, as walruses do.", "walruses"),
    "an acronym": ("The walrus ivory tusk (WIT) is sold.", "walrus ivory"),
}


@pytest.fixture
def index(tmp_path):
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=60)) for _ in range(300)] + ["walrus", "tusk", "ivory", "wit"]
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    add_documents(tmp_path, records, knowledge=False, vectors=False)
    return tmp_path


def outputs(index):
    engine = Engine.open(index)
    exported = (
        [line for part in ("semnet", "simplexes") for line in export_knowledge(index, part)]
        if engine.snapshot.links
        else []
    )
    labels = [engine.snapshot.knowledge.label(one) for one in range(len(engine.snapshot.knowledge.concepts))]
    return json.dumps([exported, labels, engine.concepts(), engine.search("walrus sold").to_json()]).lower()


def keep_secret(index, text):
    add_documents(index, [{"id": f"s{n}", "text": f"{text} {WORDS[n]}"} for n in range(6)], knowledge=True)


@pytest.mark.parametrize("by_edit", [False, True])
@pytest.mark.parametrize("kind", SECRETS)
def test_no_commit_after_a_deletion_shows_it_and_no_file_keeps_it(index, monkeypatch, kind, by_edit):
    text, trace = SECRETS[kind]
    keep_secret(index, text)
    assert trace in "".join(export_knowledge(index)).lower()
    seen, commit = [], Writer.commit
    monkeypatch.setattr(
        Writer, "commit", lambda *arguments: commit(*arguments) or seen.append(outputs(index))
    )
    if by_edit:
        add_documents(index, [{"id": f"s{n}", "text": "wing"} for n in range(6)])
    else:
        delete_documents(index, [f"s{n}" for n in range(6)])
    assert seen
    assert not any(trace in output for output in seen)
    assert [file.name for file in index.iterdir() if trace.encode() in file.read_bytes().lower()] == []


def test_a_tie_between_words_that_stay_goes_too(index):
    add_documents(
        index, [{"id": f"w{n}", "text": "walrus. " * 2} for n in range(2)] + [{"id": "t", "text": "tusk"}]
    )
    add_documents(index, [{"id": f"s{n}", "text": "walrus; tusk"} for n in range(6)], knowledge=True)
    assert "tusk" in [one["concept"] for one in Engine.open(index).concept("walrus")["neighbours"]]
    delete_documents(index, [f"s{n}" for n in range(6)])
    assert Engine.open(index).concept("walrus")["neighbours"] == []


def test_an_edit_that_takes_nothing_from_the_knowledge_base_mines_nothing(index):
    keep_secret(index, "The quagmire, or walrus ivory tusk (WIT).")
    steps = []
    edited = {"id": "s0", "text": "The quagmire, or walrus ivory tusk (WIT). wing and more"}
    add_documents(index, [edited], progress=lambda step, *_: steps.append(step))
    assert "Mining concepts" not in steps


def test_a_deleted_passage_leaves_vectors_that_are_set_aside(tmp_path, default_model):
    add_documents(tmp_path, [{"id": id, "text": id} for id in ("glider", "quagmire")], model=default_model)
    secret = np.array(Engine.open(tmp_path).snapshot.segments[0].vectors.values[1]).tobytes()
    update_index(tmp_path, language="french")
    assert any(secret in file.read_bytes() for file in tmp_path.iterdir())
    delete_documents(tmp_path, ["quagmire"])
    assert not any(secret in file.read_bytes() for file in tmp_path.iterdir())
