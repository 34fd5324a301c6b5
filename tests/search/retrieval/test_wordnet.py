import json
import shutil
from pathlib import Path

import pytest

from semplex.indexer import export_knowledge, update_index
from semplex.search import Engine

WORDNET = Path("/usr/share/wordnet")  # Debian's wordnet-base
TEXTS = {
    "car": "A car needs repair.",
    "repair": "An automobile needs repair.",
    "red": "The automobile is red.",
    "lawsuit": "The law allows a lawsuit.",
    "wooing": "The law knew nothing of the courtship of a woman before marriage.",
    "student": "The school has a new student.",
    "eye": "The student hurt an eye.",
    "couch": "The couch is soft.",
    "mouse": "A mouse squeaks.",
    "beast": "A beast roars.",
    "bacteria": "Bacteria divide.",
    "buy": "They buy a tent.",
    "purchase": "They purchased a tent.",
    "suit": "A suit fits.",
    "pupil": "A pupil widens.",
}
FILLER = {f"filler{n}": f"Gardens need water and sunlight number{n}." for n in range(30)}
FLIGHTS = {f"flight{n}": f"A biplane is an airplane, or aeroplane, at field{n}." for n in range(6)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has an index with WordNet, and one without."""
    if not WORDNET.is_dir():
        pytest.skip(f"no WordNet in {WORDNET}")
    folder = tmp_path_factory.mktemp("wordnet")
    records = [{"_id": id, "text": text} for id, text in (TEXTS | FILLER | FLIGHTS).items()]
    (folder / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
    update_index(folder / "plain", [folder / "records.jsonl"], vectors=False)
    update_index(folder / "index", [folder / "records.jsonl"], vocabularies=[WORDNET], vectors=False)
    return folder


@pytest.fixture
def engine(folder):
    return Engine.open(folder / "index")


def ids(engine, query, **options):
    return [hit.id for hit in engine.search(query, **options).hits]


def synonyms(engine, query):
    return {expansion.concept for expansion in engine.search(query).expansions}


def test_synonyms_follow_the_typed_word(engine):
    found = ids(engine, "car")
    assert (found[0], set(found[1:3])) == ("car", {"repair", "red"})
    assert ids(engine, '"car"') == ids(engine, "car", mode="keyword") == ["car"]
    assert "red" not in ids(engine, "car", without=["automobile"])


@pytest.mark.parametrize(("query", "id"), [("sofa", "couch"), ("Sofas", "couch"), ("mice", "mouse")])
def test_a_word_in_no_document_is_found_in_any_inflection(engine, query, id):
    results = engine.search(query)
    assert ([hit.id for hit in results.hits], results.corrected) == ([id], None)


def test_the_other_words_choose_the_sense(engine):
    assert {"lawsuit", "courtship"} & synonyms(engine, "suit law") == {"lawsuit"}
    assert {"lawsuit", "courtship"} & synonyms(engine, "suit woman marriage") == {"courtship"}
    assert "student" in synonyms(engine, "pupil school")
    assert "student" not in synonyms(engine, "pupil iris eye")


def test_a_synonym_counts_only_beside_the_rest_of_the_query(engine):
    found = ids(engine, "car repair")
    assert found[:2] == ["car", "repair"]
    assert "red" not in found


def test_a_verb_gets_synonyms_only_alone_or_if_no_document_has_it(engine):
    assert "purchase" in synonyms(engine, "buy")
    assert "purchase" not in synonyms(engine, "buy tent")
    assert "purchase" in synonyms(engine, "bought tent")


def test_a_word_does_not_get_the_synonyms_of_another_with_its_stem(engine):
    assert ids(engine, "animal") == ["beast"]
    assert "beast" not in ids(engine, "animation")


def test_typos_are_still_mended(engine):
    assert engine.search("gardns").corrected == "gardens"


def test_its_relations_are_shown_and_expand_no_query(engine, folder):
    neighbours = {one["concept"]: one["relation"] for one in engine.concept("airplane")["neighbours"]}
    assert (neighbours["aeroplane"], neighbours["biplane"]) == ("synonym", "narrower")
    assert "skos:narrower" in "".join(export_knowledge(folder / "index"))
    own, plain = (one.snapshot.knowledge.associations for one in (engine, Engine.open(folder / "plain")))
    assert own.neighbours.values.tolist() == plain.neighbours.values.tolist()
    assert own.costs.tolist() == plain.costs.tolist()


def test_it_outlasts_an_update_and_can_be_forgotten(folder, tmp_path):
    index = shutil.copytree(folder / "index", tmp_path / "index")
    (tmp_path / "new.txt").write_text("The magnetohydrodynamic (MHD) physician.")
    update_index(index, [tmp_path / "new.txt"])
    assert ids(Engine.open(index), "doctor") == ["new.txt"]
    update_index(index, forget=[WORDNET])
    assert ids(Engine.open(index), "doctor") == []
