import pytest

from semplex.indexer import update_index
from semplex.indexer.categories import Categories
from semplex.search import Engine, SemplexError


def values(engine, field="kind"):
    return {one["id"]: one["value"] for one in engine.categorise(field)["suggestions"]}


def found(engine, query):
    return {hit.id for hit in engine.search(query, 99).hits}


@pytest.mark.parametrize("knowledge", [True, False])
def test_documents_without_the_field_get_the_value_of_their_theme(engine_of, themed, knowledge):
    engine = engine_of(themed(labelled=3), knowledge=knowledge)
    report = engine.categorise("Kind")
    assert (report["field"], report["examples"], report["accuracy"], report["baseline"]) == (
        "kind",
        9,
        1,
        0.333,
    )
    assert values(engine) == {
        f"{theme}{at}": theme for theme in ("sky", "food", "ball") for at in range(3, 20)
    }
    confidences = [one["confidence"] for one in report["suggestions"]]
    assert 1 > confidences[0] >= confidences[-1] > 0
    assert confidences == sorted(confidences, reverse=True)
    assert engine.categorise("kind", 5, offset=2)["suggestions"] == report["suggestions"][2:7]
    assert [engine.categorise("kind", **one)["total"] for one in ({"value": "SKY"}, {"id": "sky9"})] == [
        17,
        1,
    ]


@pytest.mark.parametrize(
    ("themes", "labelled", "needed"), [(["sky", "food"], 2, 2), (["sky", "food"], 1, 4), (["sky"], 9, 3)]
)
def test_too_few_examples_get_the_number_that_is_needed(engine_of, themed, themes, labelled, needed):
    engine = engine_of(themed(themes, labelled=labelled))
    with pytest.raises(
        SemplexError, match=f"at least 3 examples each of 2 values, .* to {needed} more documents"
    ):
        engine.categorise("kind")
    assert "too few examples" in engine.search("suggested.kind:sky").notices[0]


@pytest.mark.parametrize("field", ["colour", "", "date", "\ud800"])
def test_a_field_that_is_none_gets_the_list_of_fields(engine_of, themed, field):
    with pytest.raises(SemplexError, match="Choose one of folder, kind"):
        engine_of(themed(each=3, labelled=3)).categorise(field)


def test_suggestions_are_searched_and_faceted_apart_from_real_values(engine_of, themed):
    engine = engine_of(themed(labelled=3))
    assert found(engine, "suggested.kind:sky") == {f"sky{at}" for at in range(3, 20)}
    assert "only suggested" in engine.search("suggested.kind:sky").notices[0]
    assert "suggested.kind" not in engine.search("planet").facets
    engine.categorise("kind")
    assert found(engine, "kind:sky") == {"sky0", "sky1", "sky2"}
    results = engine.search("planet", 99)
    [facet] = results.facets["suggested.kind"]
    assert engine.search(f"planet {facet.filter}").matches == facet.count
    for hit in results.to_json()["hits"]:
        assert ("kind" in hit["fields"]) != (hit["suggested"].get("kind", {}).get("value") == "sky")
    engine.categorise("kind", show=False)
    assert not any(hit.suggested for hit in engine.search("planet").hits)


def test_suggestions_follow_updates_and_lose_the_values_of_deleted_documents(shelf, themed):
    engine = shelf(themed(labelled=3))
    values(engine)
    shelf(themed(["sky", "food"], 21, labelled=3) + themed(["ball"], 17, first=3))
    assert (values(engine)["food20"], set(values(engine).values())) == ("food", {"sky", "food"})


def test_a_confirmed_value_is_an_example_and_a_value_and_outlasts_a_rebuild(shelf, themed, tmp_path):
    engine = shelf(records := themed(["sky", "food"], labelled=3) + themed(["ship"]))
    source = (tmp_path / "records.jsonl").read_bytes()
    assert engine.confirm("kind", "sky9", " SKY ") == "sky"
    engine.confirm("kind", "sky8", "")
    for at in range(3):
        engine.confirm("kind", f"ship{at}", "At sea")
    assert (tmp_path / "records.jsonl").read_bytes() == source
    shelf(records, rebuild=True)
    assert (values(engine)["ship9"], engine.categorise("kind")["examples"]) == ("At sea", 10)
    assert {"sky8", "sky9"}.isdisjoint(values(engine))
    assert found(engine, "kind:sky") == {"sky0", "sky1", "sky2", "sky9"}
    listing = engine.search('kind:"at sea"')
    assert (listing.facets["kind"][0].count, listing.hits[0].confirmed) == (3, {"kind": "At sea"})
    engine.confirm("kind", "sky9", None)
    assert values(engine)["sky9"] == "sky"


@pytest.mark.parametrize(
    ("id", "value", "fault"),
    [("x", "a", "no document"), ("sky0", "a", "its own"), ("sky9", "a" * 201, "Shorten")],
)
def test_a_confirmation_that_cannot_be_kept_is_refused(engine_of, themed, id, value, fault):
    engine = engine_of(themed(labelled=3))
    with pytest.raises(SemplexError, match=fault):
        engine.confirm("kind", id, value)
    assert Categories(engine.snapshot.folder).read() == {}


def test_a_damaged_file_is_reported_and_kept_and_stops_no_search(engine_of, themed):
    engine = engine_of(themed(labelled=3))
    engine.categorise("kind")
    (path := Categories(engine.snapshot.folder).path).write_text("{")
    assert engine.search("planet").to_json(facets=True)["hits"]
    for call in (lambda: engine.categorise("kind"), lambda: engine.confirm("kind", "sky9", "sky")):
        with pytest.raises(SemplexError, match="cannot be read"):
            call()
    assert path.read_text() == "{"


def test_tags_are_keywords_and_any_of_several_is_right(engine_of, themed):
    records = [
        one | {"tags": [one.pop("kind"), one["_id"]]} if "kind" in one else one for one in themed(labelled=4)
    ]
    engine = engine_of(records)
    assert (engine.categorise("tags")["accuracy"], values(engine, "tags")["food9"]) == (1, "food")


def test_loose_files_get_a_folder_and_a_confirmation_follows_its_renamed_file(tmp_path, themed):
    for one in themed(each=6, labelled=4):
        path = tmp_path / "notes" / one.get("kind", "") / f"{one['_id']}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(one["text"])
    update_index(tmp_path / "index", [tmp_path / "notes"])
    engine = Engine.open(tmp_path / "index")
    assert values(engine, "folder") == {
        f"{theme}{at}.txt": theme for theme in ("sky", "food", "ball") for at in (4, 5)
    }
    engine.confirm("folder", "sky4.txt", "food")
    (tmp_path / "notes" / "sky4.txt").rename(tmp_path / "notes" / "moved.txt")
    update_index(tmp_path / "index")
    assert [(one["id"], one["value"]) for one in engine.categorise("folder")["confirmed"]] == [
        ("moved.txt", "food")
    ]
