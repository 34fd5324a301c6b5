import pytest

from semplex.web.app import create_app
from semplex.web.security.access import Access


@pytest.fixture
def engine(engine_of, themed):
    return engine_of(themed(labelled=3))


def test_the_api_answers_as_the_engine_does_and_a_get_stores_nothing(client, engine):
    assert client.get("/api/topics?assignments=1").json == engine.topics()
    assert client.get("/api/topics?q=planet&k=2").json == engine.topics("planet", 2, assignments=False)
    assert client.get("/api/categorise?field=kind").json == engine.categorise("kind", show=None)
    assert client.get("/categorise?field=kind").status_code == 200
    assert not (engine.snapshot.folder / "categories").exists()


@pytest.mark.parametrize(
    "path",
    [
        "/api/topics?k=0",
        "/api/topics?k=x",
        "/topics?k=999",
        "/api/categorise",
        "/api/categorise?field=kind&offset=-1",
        "/categorise?field=size",
    ],
)
def test_bad_parameters_are_refused(client, path):
    assert client.get(path).status_code == 400


def test_only_the_owner_decides(client, engine):
    decision, showing = {"field": "kind", "id": "sky9", "value": "Food"}, {"field": "kind", "shown": True}
    stranger = create_app(engine, Access(token="a-long-secret")).test_client()
    assert stranger.put("/api/confirm", json=decision).status_code == 401
    assert stranger.put("/api/categorise", json=showing).status_code == 401
    assert client.put("/api/confirm", json=decision).json == decision | {"value": "food"}
    assert client.put("/api/categorise", json=showing).json == showing
    assert client.put("/api/confirm", json=decision | {"id": "x"}).status_code == 404
    assert "Send JSON such as" in client.put("/api/confirm", json={"field": "kind"}).json["error"]
