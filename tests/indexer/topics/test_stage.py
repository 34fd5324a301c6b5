import pytest

from semplex.indexer import update_index
from semplex.indexer.job import Supervisor
from semplex.search import Engine


def labels(engine):
    return {topic["id"]: topic["label"] for topic in engine.topics()["topics"]}


def ids_by_theme(engine):
    found = {}
    for id, topic in engine.topics()["assignments"].items():
        found.setdefault(id.rstrip("0123456789"), set()).add(topic)
    return found


def test_new_documents_are_placed_without_a_refit(shelf, themed):
    engine = shelf(themed())
    before, space, ids = labels(engine), engine.snapshot.manifest.topics, ids_by_theme(engine)
    shelf(themed(each=23))
    assert (labels(engine), engine.snapshot.manifest.topics, ids_by_theme(engine)) == (before, space, ids)
    assert [topic["documents"] for topic in engine.topics()["topics"]] == [23] * 3


def test_after_much_change_old_topics_keep_id_and_name_and_a_new_one_gets_a_new_id(shelf, themed):
    engine = shelf(themed())
    before, ids = labels(engine), ids_by_theme(engine)
    shelf(themed(["ship"], 40) + themed(["food", "ball"]))
    assert ids_by_theme(engine) == {"food": ids["food"], "ball": ids["ball"], "ship": {4}}
    assert len(labels(engine).items() & before.items()) == 2


def test_a_rebuild_gives_the_topics_of_a_first_build(shelf, themed, engine_of):
    shelf(themed(["ship", "food"]))
    shelf(themed())
    assert shelf(themed(), rebuild=True).topics() == engine_of(themed()).topics()


def test_fields_and_labels_have_no_say(themed, engine_of):
    dressed = [
        one | {"subject": "ab"[at % 2] + "x", "keywords": ["comet"]} for at, one in enumerate(themed())
    ]
    plain, other = (engine_of(records).snapshot.segments[0].placement for records in (themed(), dressed))
    assert (plain.values == other.values).all()


@pytest.mark.parametrize("has_tombstones", [False, True])
def test_no_commit_keeps_a_name_or_term_of_deleted_text(
    shelf, themed, monkeypatch, leave_tombstones, has_tombstones
):
    if has_tombstones:
        leave_tombstones(monkeypatch)
    engine, left = shelf(themed(each=40) + themed(["tune"], 10)), []
    assert any(word in " ".join(labels(engine).values()).lower() for word in themed.words["tune"])

    class Watch(Supervisor):
        def enter(self, stage):
            if stage == "topics":
                [file] = engine.snapshot.folder.glob("topicspace-*")
                left.append(
                    [word for word in themed.words["tune"] if word[:6].encode() in file.read_bytes().lower()]
                )

    before = ids_by_theme(engine)
    shelf(themed(each=40) + themed(["sky"], 1, first=50), supervisor=Watch())
    assert left == [[]]
    assert ids_by_theme(engine) == {theme: before[theme] for theme in ("sky", "food", "ball")}


def test_a_document_is_searchable_and_filtered_before_it_is_placed(shelf, themed):
    engine, seen = shelf(themed()), []
    [sky] = ids_by_theme(engine)["sky"]

    class Watch(Supervisor):
        def enter(self, stage):
            if stage == "topics":
                seen.append(("topics" in engine.status()["stages"], engine.search(f"topic:{sky}").total))

    shelf(themed(each=21), supervisor=Watch())
    assert seen == [(False, 21)]


def test_topics_go_and_come_with_the_knowledge_stage(shelf, themed):
    folder = shelf(themed(), knowledge=False).snapshot.folder
    assert Engine.open(folder).status()["stages"] == ["keyword"]
    update_index(folder, knowledge=True)
    assert Engine.open(folder).status()["stages"] == ["keyword", "knowledge", "topics"]
    update_index(folder, knowledge=False)
    assert [*folder.glob("topicspace-*"), *folder.glob("placement-*")] == []


def test_a_change_of_language_fits_the_topics_to_the_new_terms(shelf, themed, engine_of):
    shelf(themed())
    assert shelf(themed(), language="german").topics() == engine_of(themed(), language="german").topics()
