import pytest


@pytest.fixture
def engine(engine_of, themed):
    records = themed(labelled=3)
    return engine_of(
        [one | {"title": "\x1b[2Jwiped"} if one["_id"].startswith("sky") else one for one in records]
    )


def test_topics_prints_what_the_engine_gives(semplex, report, engine):
    index = "--index", engine.snapshot.folder
    assert report("topics", "--assignments", *index) == engine.topics()
    assert report("topics", "planet", "OR", "bread", "-k", 2, *index) == engine.topics(
        "planet OR bread", 2, assignments=False
    )
    printed, expected = semplex("topics", "--assignments", *index).stdout, engine.topics()
    assert all(topic["label"] in printed for topic in expected["topics"])
    assert f"\n{expected['assignments']['food7']}\tfood7\n" in printed
    assert "\x1b[2J" not in printed
    assert "No document matches" in semplex("topics", "zzzzqq", *index).stderr


def test_categorise_states_its_accuracy_and_lists_all_in_json(semplex, report, engine):
    index = "--index", engine.snapshot.folder
    assert report("categorise", "kind", *index) == engine.categorise("kind")
    printed = semplex("categorise", "kind", "--value", "sky", "-k", 2, "--hide", *index).stdout
    assert printed.startswith("17 suggestions for kind, from 9 examples. Cross-validated accuracy: 100%")
    assert "and 15 more" in printed
    assert "\x1b[2J" not in printed
    assert not engine.categorise("kind", show=None)["shown"]
    assert "No document has the field 'size'" in semplex("categorise", "size", *index, status=1).stderr
