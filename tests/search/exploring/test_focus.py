import json

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError
from semplex.search.exploring.names import is_table_debris

RECORDS = [
    ("Ivan the Terrible", "Ivan the Terrible ruled Muscovy. The tsar took Kazan.", []),
    ("Kazan", "The city fell to Ivan the Terrible after a siege.", []),
    ("Peter the Hermit", "Peter the Hermit preached a crusade.", []),
    ("Lone Wolf", "In these books Lone Wolf fights, and then Lone Wolf rides. " * 9, []),
    ("Hugo Wolf", "The songs that Wolf wrote made Wolf famous. " * 9, []),
    ("Gray Wolf", "In winter the wolf hunts elk. A pack follows the oldest wolf.", []),
    *[
        (name, f"The {name} fears the wolf, and every wolf knows it.", ["Gray Wolf"])
        for name in ("elk", "hare", "deer")
    ],
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("focus")
    lines = [json.dumps({"id": name, "title": name, "text": text, "links": to}) for name, text, to in RECORDS]
    (folder / "records.jsonl").write_text("\n".join(lines))
    update_index(folder / "index", [folder / "records.jsonl"], vectors=False)
    return Engine.open(folder / "index")


def test_a_title_is_a_concept(engine):
    assert engine.concept("peter the hermit")["document_count"] == 1
    report = engine.concept("ivan the terrible")
    assert report["concept"] == "Ivan the Terrible"
    assert [document["id"] for document in report["documents"]] == ["Ivan the Terrible", "Kazan"]
    assert engine.concept_path("Ivan the Terrible", "wolf")["path"] == []


@pytest.mark.parametrize("name", ["the Terrible ruled", "fears the", "of the"])
def test_a_run_that_is_used_once_or_ends_in_a_stop_word_is_not(engine, name):
    with pytest.raises(UnknownConceptError):
        engine.concept(name)


def test_the_linked_document_comes_first_and_namesakes_last(engine):
    found = [document["id"] for document in engine.concept("wolf")["documents"]]
    assert found[0] == "Gray Wolf"
    assert set(found[-2:]) == {"Lone Wolf", "Hugo Wolf"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Burkina Faso Burkina Faso", True), ("Ivoire Côte d'Ivoire", True), ("Boutros Boutros-Ghali", False)],
)
def test_a_name_that_starts_over_is_table_debris(name, expected):
    assert is_table_debris(name) == expected
