import os
import shutil

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

FILES = {
    "notes/a.txt": "A walrus.",
    'naïve "b".html': "<h1>Seal</h1><p>It swims.</p><h2 id='diet'>Diet</h2><p>Fish.</p>",
    "c.rtf": r"{\rtf1 An otter.}",
    "records.jsonl": '{"_id": "r", "text": "An orca."}',
    "skipped.docx": "no archive",
    ".hidden.txt": "A secret.",
}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source" / "notes").mkdir(parents=True)
    (tmp_path / "a.txt").write_text("A secret.")
    for name, text in FILES.items():
        (tmp_path / "source" / name).write_text(text)
    (tmp_path / "source" / "alias.txt").symlink_to("notes/a.txt")
    return tmp_path / "source"


@pytest.fixture
def client(source):
    update_index(source.parent / "index", [source], knowledge=False)
    return create_app(Engine.open(source.parent / "index")).test_client()


def original(client, id):
    return client.get("/original", query_string={"id": id}, buffered=True)


def test_a_file_is_served_as_it_is_and_in_a_sandbox(client):
    for id, kind in zip(FILES, ("text/plain", "text/html", "application/octet-stream"), strict=False):
        response = original(client, id)
        assert (response.text, response.mimetype) == (FILES[id], kind)
        assert response.headers["Content-Security-Policy"].startswith("sandbox;")
    assert original(client, "alias.txt").text == "A walrus."


def test_only_indexed_files_can_be_read(client, source):
    for id in ("", "r", "records.jsonl", "skipped.docx", ".hidden.txt", "../a.txt", str(source / "c.rtf")):
        assert original(client, id).status_code == 404


def test_a_file_that_is_no_longer_the_indexed_one_is_refused(client, source):
    def assert_refused(status, cause):
        response = original(client, "notes/a.txt")
        assert (response.status_code, cause in response.text) == (status, True)
        assert "walrus" in client.get("/document?id=notes/a.txt").text

    file = source / "notes" / "a.txt"
    file.write_text("A longer secret.")
    assert_refused(409, "has changed")
    file.unlink()
    assert_refused(410, "deleted")
    os.mkfifo(file)
    assert_refused(410, "deleted")
    file.unlink()
    file.symlink_to(source.parent / "a.txt")
    assert_refused(409, "link")
    shutil.rmtree(file.parent)
    file.parent.symlink_to(source.parent)
    assert_refused(409, "link")


def test_the_link_leads_to_the_passages_anchor(client):
    assert '.html#diet"' in client.get("/document", query_string={"id": [*FILES][1], "passage": 1}).text


def test_a_pdf_opens_at_the_passages_page(tmp_path):
    pages = [
        b"%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents %d 0 R>>endobj\n"
        b"%d 0 obj<</Length 0>>stream\nBT/F 12 Tf 20 150 Td(%s)Tj ET\nendstream endobj\n"
        % (n, n + 2, n + 2, text)
        for n, text in ((3, b"A walrus swims."), (4, b"A narwhal dives."))
    ]
    (tmp_path / "a.pdf").write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>endobj\n"
        + b"".join(pages)
        + b"trailer<</Root 1 0 R>>"
    )
    update_index(tmp_path / "index", [tmp_path / "a.pdf"], knowledge=False)
    client = create_app(Engine.open(tmp_path / "index")).test_client()
    assert '"/original?id=a.pdf#page=2"' in client.get("/document?id=a.pdf&passage=1").text
    assert original(client, "a.pdf").mimetype == "application/pdf"
