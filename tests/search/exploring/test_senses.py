"""Words that share a stem but not a subject."""

import json
import random

import pytest

from semplex.indexer import export_knowledge, update_index
from semplex.search import Engine

SUBJECTS = {
    "animal": "fur tail paw predator prey burrow herd claw",
    "animation": "cartoon studio frame drawing film cel voice storyboard",
    "rock": "granite basalt quartz magma strata fossil erosion mineral",
}


def records():
    chance = random.Random(0)
    subjects = SUBJECTS | {f"subject{n}": " ".join(f"{word}{n}x" for word in "abcdefgh") for n in range(40)}
    for subject, around in subjects.items():
        for number in range(12):
            one, two, three, four = chance.sample(around.split(), 4)
            name = subject + "s" * (number % 3 == 0)
            text = f"The {one} was there with the {name}, and a {two} is in the {three} that has no {four}."
            yield {"_id": f"{subject}-{number}", "text": text}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    (folder / "all.jsonl").write_text("\n".join(map(json.dumps, records())))
    update_index(folder / "index", [folder / "all.jsonl"], vectors=False)
    return Engine.open(folder / "index")


@pytest.mark.parametrize("subject", SUBJECTS)
@pytest.mark.parametrize("ending", ["", "s"])
def test_each_has_its_own_neighbours_and_documents_and_shares_them_with_its_plural(engine, subject, ending):
    report = engine.concept(subject + ending, 50)
    neighbours = {one["concept"] for one in report["neighbours"]}
    assert len(neighbours) >= 4
    assert neighbours <= set(SUBJECTS[subject].split())
    assert {one["id"] for one in report["documents"]} == {f"{subject}-{number}" for number in range(12)}


def test_no_path_crosses_from_one_to_the_other(engine):
    assert engine.concept_path("fur", "claw")["path"]
    assert engine.concept_path("fur", "cartoon")["path"] == []


def test_no_simplex_mixes_them(engine):
    knowledge = engine.snapshot.knowledge
    for row in range(len(knowledge.simplexes)):
        labels = {knowledge.label(keyword).removesuffix("s") for keyword in knowledge.simplexes[row].tolist()}
        assert "animal" not in labels or labels.isdisjoint(SUBJECTS["animation"].split())


def test_a_search_still_finds_every_word_of_the_stem(engine):
    assert engine.search("animation", mode="keyword").total == 24


@pytest.mark.parametrize(
    ("name", "own", "foreign"),
    [
        ("animation", "stop motion", "mammals"),
        ("Mars", "Venus", "Feb"),
        ("general relativity", "spacetime", ""),
    ],
)
def test_in_an_encyclopedia(encyclopedia, name, own, foreign):
    report = encyclopedia.concept(name, 24)
    neighbours = [one["concept"] for one in report["neighbours"]]
    assert (report["concept"], own in neighbours, foreign in neighbours) == (name, True, False)


def test_a_vocabulary_joins_each_label_to_its_own_sense(engine_of, tmp_path):
    (tmp_path / "synonyms.txt").write_text("animation, anime film\nanimal, critter")
    engine = engine_of(list(records()), vocabularies=[tmp_path / "synonyms.txt"], vectors=False)
    for subject, synonym in (("animation", "anime film"), ("animal", "critter")):
        neighbours = engine.concept(subject)["neighbours"]
        assert [one["concept"] for one in neighbours if one["relation"] == "synonym"] == [synonym]
    assert {hit.id.partition("-")[0] for hit in engine.search("critter", 30).hits} == {"animal"}
    semnet = "".join(export_knowledge(engine.snapshot.folder))
    assert "concept:animation> a" in semnet or "concept:animal> a" in semnet
    assert "%40" not in semnet
