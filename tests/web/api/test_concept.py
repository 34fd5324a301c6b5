import pytest

from semplex.search import Engine
from semplex.web.app import create_app


@pytest.fixture(scope="module")
def engine(sample_index):
    return Engine.open(sample_index)


def test_the_api_answers_as_the_engine_does(engine):
    get = create_app(engine).test_client().get
    assert get("/api/concept?name=wing&k=3").json == engine.concept("wing", 3)
    assert get("/api/concept?name=wing&to=planet").json == engine.concept_path("wing", "planet")
    assert get("/api/concept").json == engine.concepts()


def test_an_unknown_name_is_not_found_and_gets_suggestions(client):
    response = client.get("/api/concept?name=boundry+layer")
    assert (response.status_code, response.json["suggestions"][0]) == (404, "boundary layer")


@pytest.mark.parametrize("query", ["to=wing", "name=wing&k=0", "k=101", "name=" + "w" * 201])
def test_a_bad_parameter_is_refused(client, query):
    response = client.get(f"/api/concept?{query}")
    assert (response.status_code, list(response.json)) == (400, ["error"])
