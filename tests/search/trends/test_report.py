import json
from collections import Counter

import pytest

from semplex.indexer import update_index
from semplex.search import Engine, SemplexError
from semplex.search.trends import popularity
from semplex.search.trends.study import Lists


def names(shifts):
    return [one["concept"] for one in shifts]


def counts(report):
    return {one["period"]: one["documents"] for one in report["periods"] if one["documents"]}


def test_what_was_planted_rises_and_fades(chronicle):
    report = chronicle.trends()
    assert (names(report["rising"]), names(report["fading"])[0]) == (["solar panels"], "steam engines")
    [rising] = report["rising"]
    assert rising["counts"] == [2 * year * (year != 3) for year in range(12)]
    since = int(rising["since"]) - 2000
    assert rising["after"] == pytest.approx(sum(rising["counts"][since:]) / (40 * (12 - since)))
    assert "harbour" not in json.dumps(report)


def test_a_concept_that_returns_has_persistence_and_recurrence(chronicle):
    report = chronicle.trends()
    assert [one["period"] for one in report["periods"] if "comet" in one["trending"]] == [
        "2005",
        "2006",
        "2009",
    ]
    assert {"concept": "comet", "periods": 3, "persistence": 2, "recurrence": 1} in report["lasting"]
    assert 0 < report["volatility"] < 1


@pytest.mark.parametrize("query", ["comet", "subject:comet", '"comet"', "commet"])
@pytest.mark.parametrize(("by", "size"), [("year", 4), ("month", 7), ("day", 10)])
def test_a_timeline_counts_the_matches_as_a_share_of_each_period(
    chronicle, chronicle_records, query, by, size
):
    report = chronicle.trends(query, by)
    totals = Counter(one["date"][:size] for one in chronicle_records)
    own = Counter(one["date"][:size] for one in chronicle_records if one["subject"] == "comet")
    assert counts(report) == own
    for one in report["periods"]:
        assert one["share"] == own[one["period"]] / (totals[one["period"]] or 1)


def test_a_filter_on_dates_shows_their_months(chronicle):
    timeline = chronicle.search("harbour date:2005").timeline
    assert [one["period"] for one in timeline] == [f"2005-{month:02}" for month in range(1, 13)]
    for one in timeline:
        assert one["documents"] == chronicle.search(f"harbour date:{one['period']}").matches


def test_until_gives_what_the_earlier_documents_alone_give(chronicle, chronicle_records, engine_of):
    earlier = engine_of([one for one in chronicle_records if one["date"] < "2008"], vectors=False)
    assert chronicle.trends(until="2007") == earlier.trends()


def test_a_forecast_is_shown_only_if_it_has_won(chronicle, monkeypatch):
    lists = {0: [], 1: ["a"], 2: ["b"], 3: ["c"]}
    assert Lists(lists, [["b"], ["c"], ["d"]]).lead == pytest.approx(2 / 2**0.5)
    assert Lists({0: [], 1: ["a"], 2: ["a"]}, [["b"], ["a"]]).lead == -1
    monkeypatch.setattr(Lists, "lead", 1.7)
    assert (chronicle.trends()["next"][0], chronicle.trends()["next_period"]) == ("solar panels", "2012")
    monkeypatch.setattr(Lists, "lead", 1.6)
    assert chronicle.trends()["next"] == []
    assert "no forecast" in chronicle.trends()["notices"][0]


def test_trending_puts_new_documents_on_rising_concepts_first(chronicle):
    hits = chronicle.search("note", 500, sort="trending").hits
    assert {(hit.fields["subject"], hit.id[:4]) for hit in hits[:20]} == {("solar panels", "2011")}
    steady = [hit.fields["date"] for hit in hits if hit.fields["subject"] == "harbour"]
    assert steady == sorted(steady, reverse=True)


def test_among_equals_the_endorsed_document_trends_and_the_undated_come_last(engine_of):
    records = [{"_id": id, "text": "kite", "date": "2020"} for id in ("plain", "cited", "other")]
    records[2]["links"] = ["cited"]
    records += [{"_id": f"list{n}", "text": "list", "links": ["cited", "other"]} for n in range(3)]
    engine = engine_of([{"_id": "undated", "text": "kite kite"}, *records], vectors=False)
    ids = [hit.id for hit in engine.search("kite", sort="trending").hits]
    assert (ids[0], ids[3]) == ("cited", "undated")


@pytest.mark.parametrize("records", [{}, {"a": "A kite."}, {"a": "?"}])
def test_a_collection_without_dates_says_so(engine_of, records):
    engine = engine_of(records, vectors=False)
    for query in ("", "kite"):
        report = engine.trends(query, until="2020")
        assert report["notices"][-1].startswith("No document has a date.")
        assert report["periods"] == report["rising"] == engine.search("kite").timeline == []
    with pytest.raises(SemplexError, match="no document has a date"):
        engine.search("kite", sort="trending")


@pytest.mark.parametrize("text", ["", "?", "the", "kite"])
def test_a_tiny_collection_says_that_it_shows_nothing(engine_of, text):
    engine = engine_of(
        [{"_id": f"d{n}", "title": "-", "text": text, "year": 2020 + n} for n in range(2)], vectors=False
    )
    assert engine.trends()["notices"] == ["Nothing rises or fades beyond chance among 2 documents."]
    assert engine.trends(until="2020")["notices"] == ["All are from 2020, and a trend takes two years."]
    assert engine.trends(until="1999")["notices"] == ["No dated document is left to count."]
    assert engine.trends("zebra")["notices"][-1] == "No document matches."


@pytest.mark.parametrize("arguments", [{"by": "week"}, {"until": "soon"}, {"until": "2015-13"}, {"k": 0}])
def test_bad_arguments_are_refused(chronicle, arguments):
    with pytest.raises(SemplexError, match=r"week|as a date|k must"):
        chronicle.trends(**arguments)


def test_without_the_knowledge_stage_words_still_trend(engine_of, chronicle_records):
    report = engine_of(chronicle_records, vectors=False, knowledge=False).trends()
    assert "panels" in names(report["rising"])


@pytest.mark.parametrize(
    ("language", "sentence", "old", "new"),
    [
        ("german", "Wir haben die {} gesehen.", "Dampfmaschine", "Wärmepumpe"),
        ("english", "{}。", "蒸汽机", "太阳能"),
    ],
)
def test_other_languages(engine_of, language, sentence, old, new):
    records = [
        {"_id": f"d{n}", "text": f"{sentence.format(old if n < 60 else new)} {n}", "year": 2000 + n // 10}
        for n in range(120)
    ]
    report = engine_of(records, vectors=False, language=language).trends()
    assert (names(report["rising"]), names(report["fading"])) == ([new], [old])


def test_trends_follow_additions_and_deletions(chronicle_records, tmp_path, leave_tombstones, monkeypatch):
    def write(name, records):
        (tmp_path / "in" / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        update_index(tmp_path / "index", [tmp_path / "in"], vectors=False)

    (tmp_path / "in").mkdir()
    leave_tombstones(monkeypatch)
    write("old.jsonl", chronicle_records)
    engine = Engine.open(tmp_path / "index")
    write(
        "new.jsonl",
        [{"_id": f"z{n}", "text": f"We saw the zeppelin {n}.", "date": "2012"} for n in range(20)],
    )
    assert "zeppelin" in names(engine.trends()["rising"])
    write("old.jsonl", [one for one in chronicle_records if one["subject"] != "solar panels"])
    assert "solar" not in json.dumps(engine.trends())


def test_suggestions_of_a_large_collection_come_once_they_are_ready(chronicle, monkeypatch):
    started = []
    monkeypatch.setattr(popularity, "QUICK_WORDS", 0)
    monkeypatch.setattr(popularity.Thread, "start", lambda thread: started.append(thread))
    snapshot = Engine.open(chronicle.snapshot.folder).snapshot
    assert popularity.rising_without_delay(snapshot) == popularity.rising_without_delay(snapshot) == []
    [thread] = started
    thread.run()
    assert popularity.rising_without_delay(snapshot) == ["solar panels"]


def test_volume_rendering_gives_way_to_visual_analytics(data, tmp_path):
    update_index(tmp_path, [data / "linked" / "vis-citations.jsonl"], vectors=False)
    report = Engine.open(tmp_path).trends()
    assert "visual analytics" in names(report["rising"])[:3]
    assert "volume rendering" in names(report["fading"])[:3]
    assert not {"xlink", "spl"} & {*names(report["rising"]), *names(report["fading"])}
