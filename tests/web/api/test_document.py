import pytest

from semplex.web.api.document import LARGEST_BODY_MB
from semplex.web.app import create_app


@pytest.fixture
def api(engine_of):
    records = [
        {"_id": "a/b?", "text": "Gliders soar.", "links": ["b"]},
        {"_id": "b", "text": "Gliders land."},
        {"_id": "c", "text": "Tides rise.", "links": ["a/b?", "b"]},
    ]
    return create_app(engine_of(records, vectors=False)).test_client()


def test_a_document_a_text_and_the_links_are_described(api):
    document = api.get("/api/document", query_string={"id": "a/b?"}).json
    assert document["links_out"]["top"] == [{"id": "b", "title": "", "endorsement": 1}]
    assert api.post("/api/analyse", json={"text": "A glider"}).json["concepts"][0]["concept"] == "glider"
    links = api.get("/api/links").json
    assert [links[key] for key in ("links", "endorsed", "documents", "components")] == [3, 1, 2, 1]


def test_bad_requests_get_json_errors(api):
    answers = [
        (api.get("/api/document"), 400),
        (api.get("/api/document?id=nobody"), 404),
        (api.get("/api/links?k=0"), 400),
        (api.post("/api/analyse", data="plain"), 400),
        (api.post("/api/analyse", data="[" * 100_000), 400),
        (api.post("/api/analyse", json={"text": 7}), 400),
        (api.post("/api/analyse", json={"text": "x" * LARGEST_BODY_MB * 2**20}), 413),
    ]
    for answer, status in answers:
        assert (answer.status_code, list(answer.json)) == (status, ["error"])
