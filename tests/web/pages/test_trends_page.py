import pytest

from semplex.web.app import create_app
from semplex.web.pages.timeline import MOST_BARS, draw_timeline


def periods(*pairs):
    return [
        {
            "period": str(1800 + at),
            "documents": own,
            "all": total,
            "share": own / (total or 1),
            "unfinished": False,
        }
        for at, (own, total) in enumerate(pairs)
    ]


def test_bars_are_shares_and_a_thin_period_does_not_set_the_scale():
    chart = draw_timeline(periods((1, 1), (10, 100), (0, 0), (10, 50), (0, 100)))
    assert [bar.height for bar in chart.bars] == [100, 50, 0, 100, 0]
    assert (chart.peak.label, chart.bars[0].is_thin) == ("1803", True)


def test_bars_are_counts_where_every_document_matches():
    assert [bar.height for bar in draw_timeline(periods((5, 5), (20, 20))).bars] == [25, 100]


def test_many_periods_share_bars():
    chart = draw_timeline(periods(*[(1, 2)] * (2 * MOST_BARS + 3)))
    assert (chart.span, chart.bars[0].filter, chart.bars[-1].filter) == (
        "3 years",
        "date:1800..1802",
        "date:1926",
    )
    assert sum(bar.documents for bar in chart.bars) == 2 * MOST_BARS + 3


def test_pages_without_dates_say_so_and_draw_nothing(client):
    assert "No document has a date" in client.get("/trends").text
    assert "Rising" not in client.get("/").text
    assert 'class="timeline"' not in client.get("/?q=glider").text


def test_rising_concepts_are_suggested_and_a_concept_links_to_its_timeline(chronicle):
    client = create_app(chronicle).test_client()
    assert "solar panels</a>" in client.get("/").text.partition("Rising concepts")[2]
    assert "/trends?q=%22comet%22" in client.get("/concept?name=comet").text


def test_the_query_stays_text(chronicle, attack):
    for path in ("/trends", "/"):
        answer = create_app(chronicle).test_client().get(path, query_string={"q": f"comet {attack}"})
        assert answer.status_code == 200
        assert "<script>document" not in answer.text


@pytest.mark.parametrize("path", ["/trends", "/api/trends"])
@pytest.mark.parametrize("query", ["by=week", "until=soon", "k=0"])
def test_bad_parameters_are_refused(chronicle, path, query):
    assert create_app(chronicle).test_client().get(f"{path}?{query}").status_code == 400
