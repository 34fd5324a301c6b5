import json

import pytest


def test_search_returns_what_the_engine_finds(client, engine):
    response = client.get("/api/search?q=glider&k=3&offset=2&mode=keyword")
    expected = engine.search("glider", 3, "keyword", offset=2).to_json()
    assert response.json == json.loads(json.dumps(expected))
    assert (response.json["total"], len(response.json["hits"])) == (25, 3)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("", "q is missing"),
        ("q=a&k=0", "k must"),
        ("q=a&k=ten", "k must"),
        ("q=a&k=1001", "k must"),
        ("q=a&offset=-1", "offset must"),
        ("q=a&offset=10001", "offset must"),
        ("q=a&mode=magic", "no mode"),
        pytest.param("q=" + "a" * 10_001, "Shorten", id="long query"),
    ],
)
def test_a_bad_parameter_is_a_400_that_names_it(client, parameters, cause):
    response = client.get(f"/api/search?{parameters}")
    assert response.status_code == 400
    assert cause in response.json["error"]


def test_other_errors_are_json_too(client):
    assert client.get("/api/nothing").json["error"]
    response = client.post("/api/search")
    assert (response.status_code, response.is_json) == (405, True)
    assert "GET" in response.allow


@pytest.mark.parametrize("query", ["", "%00", "%ff%fe", "%22", "%F0%9F%A6%93", "%ED%A0%80"])
def test_every_string_is_a_query(client, query):
    assert client.get(f"/api/search?q={query}").json["hits"] == []
    assert client.get(f"/?q={query}").status_code == 200


def test_an_export_has_all_the_matches_and_is_a_download(client):
    response = client.get("/api/export?q=glider%0A&filter=title:flight&format=csv")
    assert response.headers["Content-Disposition"] == "attachment; filename=glider.csv"
    assert len(response.data.decode("utf-8-sig").splitlines()) == 1 + 25
    assert "csv, bibtex" in client.get("/api/export?q=glider&format=xlsx").json["error"]
