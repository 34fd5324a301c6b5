import random

import pytest
from sklearn.metrics import adjusted_rand_score

from semplex.search import Engine, SemplexError


def agreement(report):
    return adjusted_rand_score(
        *zip(*((id.rstrip("0123456789"), one) for id, one in report["assignments"].items()), strict=True)
    )


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_themes_are_found_and_named_in_their_own_words(engine_of, themed, count):
    report = engine_of(themed(list(themed.words)[:count], 12)).topics()
    assert agreement(report) == 1
    assert sorted(report["order"]) == list(range(1, count + 1))
    for topic in report["topics"]:
        words = themed.words[topic["examples"][0]["id"].rstrip("0123456789")]
        assert set(topic["label"].lower().split(", ")) <= set(topic["concepts"]) <= words


def test_k_sets_the_number_and_such_topics_have_no_filter(engine_of, themed):
    engine = engine_of(themed(each=4))
    assert [topic["filter"] for topic in engine.topics(k=5)["topics"]] == [None] * 5
    assert "too few or too alike for more than 12 topics" in engine.topics(k=50)["notices"][0]
    for k in (0, 201):
        with pytest.raises(SemplexError, match="k must be at"):
            engine.topics(k=k)


def test_mercury_shows_the_planet_and_the_metal_apart(sample_index):
    engine = Engine.open(sample_index)
    report = engine.topics("mercury")
    topic = report["assignments"]
    assert len(topic) == engine.search("mercury").matches
    assert (
        topic["astronomy/mercury.md"] == topic["astronomy/venus.md"] != topic["chemistry-and-life/mercury.md"]
    )
    assert topic["chemistry-and-life/mercury.md"] == topic["chemistry-and-life/periodic-table.md"]
    assert "mercury" not in " ".join(one["label"] for one in report["topics"]).lower()


def test_a_simplex_is_shown_as_its_documents_write_it(sample_index):
    engine = Engine.open(sample_index)
    shown = [(one["filter"], phrase) for one in engine.topics()["topics"] for phrase in one["simplexes"]]
    assert shown
    assert all(engine.search(f'{filter} "{phrase}"').matches for filter, phrase in shown)


def test_the_filter_and_the_facet_agree_with_the_assignments(engine_of, themed):
    engine = engine_of(themed())
    report = engine.topics()
    facet = {
        one.value: (one.count, one.filter)
        for one in engine.search("planet OR bread OR coach").facets["topic"]
    }
    for topic in report["topics"]:
        members = {id for id, number in report["assignments"].items() if number == topic["id"]}
        for filter in (f"topic:{topic['id']}", topic["filter"], f'topic:"{topic["label"]}"'):
            assert {hit.id for hit in engine.search(filter, 99).hits} == members
        assert engine.search(f"-topic:{topic['id']}").total == 40
        count, filter = facet[topic["label"]]
        assert engine.search(f"{filter} (planet OR bread OR coach)").matches == count
    missing = engine.search("planet topic:99")
    assert (missing.total, missing.notices[0][:24]) == (0, "There is no topic “99”. ")


def test_a_field_named_topic_keeps_its_filter(engine_of, themed):
    engine = engine_of([one | {"topic": "1"} for one in themed()])
    assert (engine.search("topic:1").total, engine.search("in-topic:1").total) == (60, 20)
    assert engine.search("planet").facets["in-topic"][0].filter.startswith("in-topic:")


@pytest.mark.parametrize(
    ("texts", "placed"),
    [
        ([], 0),
        (["kite"], 0),
        (["", ""], 0),
        (["kite", "tide"], 0),
        (["a kite", "a kite"], 2),
        (["red kite", "a kite", "x"], 2),
    ],
)
def test_tiny_collections_work_or_say_why_not(engine_of, texts, placed):
    engine = engine_of([{"_id": str(at), "title": "", "text": text} for at, text in enumerate(texts)])
    for report in (engine.topics(), engine.topics(k=2)):
        assert len(report["assignments"]) == sum(one["documents"] for one in report["topics"]) == placed
        assert report["notices"] or placed == len(texts)
    assert engine.topics("zzzzqq")["notices"] == ["No document matches."]
    assert engine.topics("kite")["unplaced"] <= len(texts)


def test_without_the_knowledge_stage_it_says_so(engine_of, themed):
    engine = engine_of(themed(), knowledge=False)
    with pytest.raises(SemplexError, match="need the knowledge stage"):
        engine.topics()
    assert "no topics" in engine.search("topic:1").notices[0]
    assert "topic" not in engine.search("planet").facets


@pytest.mark.parametrize(
    ("language", "sentence", "themes"),
    [
        (
            "german",
            "Der {} mit dem {} ist bei dem {}.",
            ["Planet Komet Mond Krater Himmel", "Kuchen Zucker Ofen Teig Käse"],
        ),
        ("chinese", "这个{}和{}都在{}。", ["行星 轨道 月球 望远镜 银河", "面包 黄油 烤箱 食谱 蛋糕"]),
    ],
)
def test_other_languages_get_names_as_they_write_them(engine_of, language, sentence, themes):
    pick = random.Random(0)
    texts = {
        f"{'ab'[at]}{number}": " ".join(sentence.format(*pick.sample(words.split(), 3)) for _ in range(3))
        for at, words in enumerate(themes)
        for number in range(15)
    }
    report = engine_of(texts, language=language).topics()
    assert agreement(report) == 1
    for topic in report["topics"]:
        assert set(topic["label"].split(", ")) <= set(
            themes["ab".index(topic["examples"][0]["id"][0])].split()
        )
