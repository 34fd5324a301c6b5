"""Uploads, updates and who may ask for them, through the API and the plain forms."""

import re
import time
from io import BytesIO
from pathlib import Path

import pytest

from semplex.indexer import update_index
from semplex.indexer.sources.uploads import File, Uploads
from semplex.indexer.storage.store import writing
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.wsgi import application

TOKEN = "correct-horse-battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
MANUAL = Path(__file__).parents[2] / "docs" / "http.md"


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.delenv("SEMPLEX_TOKEN", raising=False)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "wings.md").write_text(
        "# Wings\n\nA wing stalls. See [tides](tides.md), [x](x.md)."
    )
    (tmp_path / "notes" / "tides.md").write_text("# Tides\n\nThe moon pulls.")
    (tmp_path / "notes" / "broken.jsonl").write_text("{")
    update_index(tmp_path / "index", [tmp_path / "notes"], vectors=False)
    return tmp_path / "index"


@pytest.fixture
def owner(index):
    return create_app(Engine.open(index)).test_client()


def file(name, text="A quokka smiles."):
    return BytesIO(text.encode()), name


def settle(client):
    for _ in range(6000):
        if not client.get("/api/progress").json["busy"]:
            return client.get("/api/status").json
        time.sleep(0.02)
    pytest.fail("the update never ended")


def found(client, query):
    return [hit["id"] for hit in client.get(f"/api/search?q={query}&mode=keyword").json["hits"]]


def test_an_upload_is_searchable_until_it_is_removed(owner):
    response = owner.post("/api/uploads", data={"file": [file("a.txt"), file("b.env")]})
    assert response.status_code == 202
    assert [one["file"] for one in response.json["refused"]] == ["b.env"]
    assert [(one["name"], one["state"]) for one in settle(owner)["uploads"]] == [("a.txt", "indexed")]
    assert found(owner, "quokka") == ["uploads/a.txt"]
    assert owner.delete("/api/uploads?name=a.txt").status_code == 202
    assert settle(owner)["uploads"] == found(owner, "quokka") == []


def test_the_plain_forms_upload_rescan_and_remove(owner, tmp_path):
    assert "a.txt is stored" in owner.post("/documents", data={"file": file("a.txt")}).text
    settle(owner)
    (tmp_path / "notes" / "new.txt").write_text("quokka")
    assert owner.post("/documents", data={"update": "rescan"}).status_code == 303
    assert settle(owner)["documents"] == 4
    owner.post("/documents", data={"remove": "a.txt"})
    settle(owner)
    assert found(owner, "quokka") == ["new.txt"]


def test_search_answers_while_a_rebuild_waits_and_runs(owner, index):
    with writing(index):
        assert owner.post("/api/rebuild").json["busy"]
        assert found(owner, "moon") == ["tides.md"]
    while owner.get("/api/progress").json["busy"]:
        assert found(owner, "moon") == ["tides.md"]


def test_an_upload_that_a_kill_left_unindexed_is_caught_up(owner, index):
    with Uploads(index) as uploads:
        uploads.store(File("a.txt", BytesIO(b"quokka")))
    settle(owner)
    assert found(owner, "quokka") == ["uploads/a.txt"]


def test_no_request_names_a_source(owner, tmp_path):
    (other := tmp_path / "other.txt").write_text("quokka")
    owner.post("/api/rescan", query_string={"sources": other}, json={"sources": [str(other)]})
    assert [source["path"] for source in settle(owner)["sources"]] == [str(tmp_path / "notes")]


@pytest.mark.parametrize(
    ("method", "url", "length", "status"),
    [
        ("POST", "/api/uploads", 0, 400),
        ("POST", "/api/uploads", 2**30, 413),
        ("DELETE", "/api/uploads", 0, 400),
        ("DELETE", "/api/uploads?name=../manifest.json", 0, 404),
        ("GET", "/api/rebuild", 0, 405),
        pytest.param("GET", "/api/complete?q=" + "a" * 10_001, 0, 400, id="long"),
    ],
)
def test_errors_are_json(owner, method, url, length, status):
    response = owner.open(url, method=method, environ_overrides={"CONTENT_LENGTH": str(length)})
    assert (response.status_code, list(response.json)) == (status, ["error"])


def test_a_fault_of_the_server_is_json_too(owner, monkeypatch):
    monkeypatch.setattr(Engine, "status", lambda _: 1 / 0)
    response = owner.get("/api/status")
    assert (response.status_code, list(response.json)) == (500, ["error"])


def test_every_write_needs_the_token(index):
    app = application(index, public=True, token=TOKEN)
    statuses = {
        (rule.rule, app.test_client().open(rule.rule, method=method, headers=headers).status_code)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"GET", "HEAD", "OPTIONS"}
        for headers in ({}, {"Authorization": "Bearer wrong"})
    }
    assert {one for one in statuses if one[1] != 401} == {
        ("/api/analyse", 400),
        ("/api/session", 204),
        ("/lock", 303),
    }
    assert app.test_client().post("/api/session", headers=BEARER).status_code == 200


def test_the_page_asks_for_the_token_once(index):
    client = application(index, token=TOKEN).test_client()
    assert 'name="token"' in client.get("/documents").text
    assert client.post("/documents", data={"token": "é"}).status_code == 401
    cookie = client.post("/documents", data={"token": TOKEN}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert TOKEN not in cookie
    assert 'name="token"' not in client.get("/documents").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://localhost"}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.test"}, 200),
    ],
)
def test_another_site_cannot_write_even_with_the_token(index, headers, status):
    client = application(index, public=True, token=TOKEN).test_client()
    assert client.post("/api/session", headers=BEARER | headers).status_code == status


def test_the_factory_is_closed_by_default(index):
    client = application(index).test_client()
    assert found(client, "moon") == ["tides.md"]
    assert client.get("/", headers={"Host": "search.test"}).status_code == 403
    assert "SEMPLEX_TOKEN" in client.post("/api/rescan").json["error"]


def test_a_read_only_index_serves_and_explains(owner, index, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, _: path != index)  # permissions do not bind root
    assert found(owner, "moon") == ["tides.md"]
    assert "read-only" in owner.post("/api/uploads", data={"file": file("a.txt")}).json["error"]
    page = owner.get("/documents").text
    assert "read-only" in page
    assert 'method="post"' not in page


def test_no_route_shows_a_reader_the_servers_paths(index, tmp_path):
    app = application(index, public=True, token=TOKEN)
    client, query = app.test_client(), "?q=wing&id=wings.md"
    assert str(tmp_path) in client.get("/api/search" + query, headers=BEARER).text
    (tmp_path / "notes").rename(tmp_path / "moved")
    client.post("/api/rescan", headers=BEARER)
    assert settle(client)["unavailable"]
    urls = [rule.rule + query for rule in app.url_map.iter_rules() if not rule.arguments]
    assert [url for url in urls if str(tmp_path) in client.get(url).text] == []


def test_the_manual_names_every_route(owner):
    manual, missing = MANUAL.read_text(), []
    for rule in owner.application.url_map.iter_rules():
        path = rule.rule.split("<")[0]
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            name = f"{method} {path}" if path.startswith("/api/") else path
            if not re.search(re.escape(name) + ("" if rule.arguments else "[`?]"), manual):
                missing.append(name)
    assert not missing, f"docs/http.md lacks {missing}"


def test_an_upload_has_a_view_and_an_original(owner):
    owner.post("/api/uploads", data={"file": file("a.txt")})
    settle(owner)
    assert "quokka" in owner.get("/document?id=uploads/a.txt").text
    with owner.get("/original?id=uploads/a.txt") as response:
        assert response.text == "A quokka smiles."


def test_a_replaced_upload_keeps_its_id_and_grades_and_only_its_new_text_is_found(owner):
    owner.post("/api/uploads", data={"file": file("a.txt")})
    settle(owner)
    owner.put("/api/judgments", json={"query": "animal", "id": "uploads/a.txt", "grade": 2})
    refused = owner.post("/api/uploads?unique=1", data={"file": file("a.txt", "A wombat digs.")})
    assert (refused.status_code, refused.json["refused"][0]["taken"]) == (409, "a.txt")
    for name, given, status in (
        ("a.txt", "b.pdf", 400),
        ("absent.txt", "b.txt", 404),
        ("a.txt", "b.txt", 202),
    ):
        assert (
            owner.put(f"/api/uploads?name={name}", data={"file": file(given, "A wombat digs.")}).status_code
            == status
        )
    assert [(one["name"], one["state"]) for one in settle(owner)["uploads"]] == [("a.txt", "indexed")]
    assert (found(owner, "wombat"), found(owner, "quokka")) == (["uploads/a.txt"], [])
    assert owner.get("/api/judgments?q=animal").json["grades"] == {"uploads/a.txt": 2}


def test_uploads_come_and_go_while_a_source_is_away_and_it_can_be_forgotten(owner, tmp_path):
    assert owner.delete(f"/api/unavailable?path={tmp_path / 'notes'}").status_code == 404
    (tmp_path / "notes").rename(tmp_path / "away")
    owner.post("/api/uploads", data={"file": file("a.txt")})
    assert settle(owner)["sources"] == [{"path": str(tmp_path / "notes"), "documents": 2, "available": False}]
    assert sorted(found(owner, "quokka moon")) == ["tides.md", "uploads/a.txt"]
    owner.delete("/api/uploads?name=a.txt")
    assert owner.post("/documents", data={"forget": str(tmp_path / "notes")}).status_code == 303
    assert (settle(owner)["sources"], found(owner, "quokka moon")) == ([], [])


def test_files_without_text_are_not_called_searchable(owner):
    owner.post(
        "/api/uploads",
        data={"file": [file("a.txt", " \n"), file("b.html", "<p></p>"), file("c.jsonl", "\n")]},
    )
    assert [one["state"] for one in settle(owner)["uploads"]] == ["empty"] * 3
    assert "Searchable" not in owner.get("/documents").text


def test_over_a_thousand_files_are_taken_and_too_many_get_the_reason(owner, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr("semplex.web.collection.Collection.update", lambda _: None)
    answer = owner.post("/api/uploads", data={"file": [file(f"{number}.txt") for number in range(1100)]})
    assert len(answer.json["stored"]) == 1100
    answer = owner.post("/api/uploads", data={"file": [file("a.txt") for _ in range(10_002)]})
    assert (answer.status_code, "10,000 files" in answer.json["error"]) == (413, True)


def test_commands_in_messages_are_shown_as_code(owner):
    page = owner.post("/documents", data={"file": file("")}).text
    assert "<code>curl -F file=@notes.md</code>" in page
    assert "`" not in page
