from semplex.search import Engine
from semplex.web.app import create_app


def test_a_descending_sort_is_no_option(semplex, report, tmp_path):
    (tmp_path / "parts.csv").write_text(
        'id,text,Unit Price\na,bolt,"1,250.50"\nb,bolt,\nc,bolt,$9\nd,bolt,2000\n'
    )
    semplex("index", "parts.csv", "--no-vectors")
    client = create_app(Engine.open(tmp_path / ".semplex")).test_client()
    for sort, expected in (("-Unit Price", "dacb"), ("unit_price", "cadb")):
        answer = report("search", "bolt", "--sort", sort)
        assert "".join(hit["id"] for hit in answer["hits"]) == expected
        assert (
            client.get("/api/search", query_string={"q": "bolt", "sort": sort}).json["hits"] == answer["hits"]
        )
    assert "-unit_price" in semplex("search", "bolt", "--sort", "-k", status=1).output
