from datetime import date, timedelta

import pytest

from semplex.indexer import update_index
from semplex.search import Engine


@pytest.fixture
def dated(engine_of):
    def build(dates):
        records = [{"_id": f"d{n}", "text": "A kite.", "date": one} for n, one in enumerate(dates)]
        return engine_of(records, vectors=False, knowledge=False)

    return build


def counts(report):
    return [(one["period"], one["documents"]) for one in report["periods"]]


@pytest.mark.parametrize(
    ("dates", "by", "periods"),
    [
        (["2010-05-01", "2015-01-01"], "year", 6),
        (["2019-11-30", "2020-02-29"], "month", 4),
        (["2020-02-27", "2020-03-01"], "day", 4),
        (["2019", "2020", "2020-06-01"], "year", 2),
        (["2020-01", "2020-02"], "month", 2),
    ],
)
def test_the_unit_suits_the_span_and_the_precision_and_empty_periods_stay(dated, dates, by, periods):
    report = dated(dates).trends()
    assert (report["by"], len(report["periods"]), report["documents"]) == (by, periods, len(dates))


def test_a_year_alone_is_put_in_no_month(dated):
    report = dated(["2020", "2020-03-01", "2020-04", None]).trends(by="month")
    assert counts(report) == [("2020-03", 1), ("2020-04", 1)]
    assert report["notices"][:2] == [
        "Left out: 1 document with no date.",
        "Left out: 1 document with no month in the date.",
    ]


def test_stray_dates_do_not_stretch_the_timeline_or_lead_the_sort(dated):
    engine = dated(["1970-01-01", "2099-01-01", *(f"2020-{month:02}-15" for month in range(1, 13))])
    report = engine.trends()
    assert counts(report) == [(f"2020-{month:02}", 1) for month in range(1, 13)]
    assert report["notices"][0] == "Left out: 2 documents dated far from all others (1970 to 2099)."
    assert {hit.id for hit in engine.search("kite", 20, sort="trending").hits[-2:]} == {"d0", "d1"}
    assert counts(engine.trends("date:1970", "year")) == [("1970", 1)]


def test_two_large_groups_far_apart_both_count(dated):
    assert dated(["1990"] * 10 + ["2020"] * 10).trends()["documents"] == 20


def test_a_last_period_that_is_not_over_is_marked(dated):
    today = date.today()
    engine = dated(["2020-03-01", "2021-03-01", "2021-09-01", str(today + timedelta(1))])
    *earlier, last = engine.trends(by="year")["periods"]
    assert last["unfinished"]
    assert not any(one["unfinished"] for one in earlier)
    for until, documents, is_unfinished in (("2021-06", 1, True), ("2021", 2, False)):
        last = engine.trends(by="year", until=until)["periods"][-1]
        assert (last["period"], last["documents"], last["unfinished"]) == ("2021", documents, is_unfinished)


def test_too_many_days_keep_the_latest(dated):
    report = dated(["1990-01-01", "2020-01-01", "2020-01-02"]).trends(by="day")
    assert counts(report) == [("2020-01-01", 1), ("2020-01-02", 1)]
    assert report["notices"][0] == "Left out: 1 document before the last 3,660 days."


def test_mail_and_front_matter_give_dates(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "a.eml").write_text(
        "From: a@example.org\nDate: Mon, 2 Mar 2020 10:00:00 +0000\nSubject: Kite\n\nWind.\n"
    )
    (folder / "b.md").write_text("---\ndate: 2020-03-04\n---\nA kite.\n")
    (folder / "c.txt").write_text("A kite.\n")
    update_index(tmp_path / "index", [folder], vectors=False)
    report = Engine.open(tmp_path / "index").trends()
    assert counts(report) == [("2020-03-02", 1), ("2020-03-03", 0), ("2020-03-04", 1)]
