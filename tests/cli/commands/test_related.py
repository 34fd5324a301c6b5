import pytest

from semplex.search import Engine
from semplex.web.app import create_app

GIVEN = ["flight/wing.md", "flight/stall.md"]


def test_python_http_and_the_command_give_the_same_report(report, sample_index):
    engine = Engine.open(sample_index)
    answer = create_app(engine).test_client().get("/api/related", query_string={"id": GIVEN, "k": 4})
    assert (
        report("related", *GIVEN, "-k", 4, "--index", sample_index) == answer.json == engine.related(GIVEN, 4)
    )


def test_the_listing_says_which_document_and_why(semplex, notes):
    semplex("index", notes, "--no-vectors")
    output = semplex("related", "wings.md", "tides.md").output
    assert "Birds" in output
    assert "wings.md: links to it" in output
    assert "tides.md: links to it" in output
    assert "'gone.md'" in semplex("related", "wings.md", "gone.md", status=1).output


@pytest.mark.parametrize(("query", "status"), [("", 400), ("id=", 400), ("id=nowhere", 404)])
def test_the_api_refuses_a_missing_or_unknown_id(sample_index, query, status):
    assert (
        create_app(Engine.open(sample_index)).test_client().get(f"/api/related?{query}").status_code == status
    )
