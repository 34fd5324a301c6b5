import time
from importlib import resources
from io import BytesIO
from math import log2
from threading import Event

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.evaluation import evaluate, read_queryset
from semplex.web.app import create_app
from semplex.web.evaluation import querysets, trials

QUERIES = b"1\twing stall\n2\tbread\n"
QRELS = b"1 0 flutter 1\n2 0 bread 2\n"


@pytest.fixture
def client(engine_of):
    engine = engine_of({"stall": "wing stall", "flutter": "wing flutter", "bread": "bread"})
    return create_app(engine).test_client()


def files(queries=QUERIES, qrels=QRELS):
    return {"queries": (BytesIO(queries), "../my queries.tsv"), "qrels": (BytesIO(qrels), "<b>.txt")}


def finished(client, data):
    answer = client.post("/api/evaluations", data=data).json
    while answer["state"] == "running":
        time.sleep(0.05)
        answer = client.get(f"/api/evaluations/{answer['id']}").json
    return answer


def test_grades_are_set_listed_evaluated_and_cleared(client):
    judgment = {"query": "wing -flutter", "id": "stall", "grade": 2}
    assert client.put("/api/judgments", json=judgment).json["grades"] == {"stall": 2}
    assert [one["query"] for one in client.get("/api/judgments").json["queries"]] == ["wing -flutter"]
    answer = finished(client, {"set": "grades"})
    assert answer["keyword"]["metrics"]["nDCG@10"] == answer["full"]["metrics"]["nDCG@10"] == 1
    client.put("/api/judgments", json=judgment | {"grade": None})
    assert client.get("/api/judgments?q=wing+-flutter").json["grades"] == {}
    assert "no grades yet" in client.post("/api/evaluations").json["error"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ({"grade": 3}, 400),
        ({"grade": True}, 400),
        ({"query": " "}, 400),
        ({"id": 7}, 400),
        ({"id": "x"}, 404),
    ],
)
def test_a_faulty_grade_is_refused(client, fault, status):
    response = client.put("/api/judgments", json={"query": "wing", "id": "stall", "grade": 1} | fault)
    assert (response.status_code, list(response.json)) == (status, ["error"])
    assert client.get("/api/judgments").json == {"queries": []}


def test_an_uploaded_set_is_scored_and_opens_side_by_side(client):
    answer = finished(client, files())
    assert answer["keyword"]["metrics"]["nDCG@10"] == pytest.approx((1 / log2(3) + 1) / 2)
    assert answer["full"]["stages"] == ["keyword", "knowledge"]
    hits = client.get(f"/api/evaluations/{answer['id']}/rankings?query=1").json["keyword"]["hits"]
    assert [(hit["id"], hit["grade"]) for hit in hits] == [("stall", None), ("flutter", 1)]
    assert "&lt;b&gt;.txt" in client.get(f"/evaluate/{answer['id']}").text
    assert client.get(f"/evaluate/{answer['id']}/rankings?query=3").status_code == 404


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        (b"1 0 stall 0.5\n", "<b>.txt, line 1"),
        (b"", "<b>.txt is empty"),
        (b"1 0 x 1\n", "No judged document"),
    ],
)
def test_a_faulty_upload_is_explained(client, qrels, message):
    assert finished(client, files(qrels=qrels))["error"].startswith(message)


def test_uploads_past_a_limit_are_refused(client, monkeypatch):
    large = b"x" * (querysets.LARGEST_FILE_MB * 10**6 + 1)
    assert client.post("/api/evaluations", data=files(large)).status_code == 413
    assert "queries file is missing" in client.post("/evaluate", data={"set": "upload"}).text
    monkeypatch.setattr(trials, "MOST_QUERIES", 1)
    assert "2 judged queries" in finished(client, files())["error"]


def test_a_slow_set_shows_progress_and_can_be_stopped(client, monkeypatch):
    release, search = Event(), Engine.search
    monkeypatch.setattr(trials, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Engine, "search", lambda *given, **named: release.wait() and search(*given, **named))
    page = client.post("/evaluate", data=files()).location
    assert "<progress" in client.get(page).text
    client.post(f"{page}/stop")
    release.set()
    assert "was stopped" in client.get(page).text


def test_keyword_ranking_is_not_passed_off_as_full(engine_of):
    client = create_app(engine_of({"bread": "bread"}, knowledge=False)).test_client()
    page = client.get(f"/evaluate/{finished(client, files())['id']}").text
    assert "only keyword ranking" in page
    assert "Difference" not in page


def test_the_sample_is_offered_on_its_own_index_and_scores_as_in_eval(client, tmp_path):
    assert "Run the sample" not in client.get("/evaluate").text
    sample = resources.files("semplex.corpora") / "sample"
    update_index(tmp_path / "index", [sample / "articles"], vectors=False)
    engine = Engine.open(tmp_path / "index")
    client = create_app(engine).test_client()
    assert "Run the sample" in client.get("/evaluate").text
    expected = evaluate(engine, read_queryset(sample)).metrics["nDCG@10"]
    assert finished(client, {"set": "sample"})["full"]["metrics"]["nDCG@10"] == pytest.approx(expected)
