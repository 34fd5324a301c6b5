import gzip

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

SEPARATOR = "From ann@example.org Sat Mar 14 10:00:00 2020\n"
KITES, MASTS = "Subject: Kites\n\nWind.\n", "Subject: Masts\n\nSails.\n"
BIBTEX = "@book{roe, title={Rudders}}"


@pytest.fixture
def engine(tmp_path):
    (post := tmp_path / "post").mkdir()
    (post / "in.mbox").write_text(SEPARATOR + KITES + SEPARATOR + MASTS)
    (post / "old.mbox.gz").write_bytes(gzip.compress(f"{SEPARATOR}Subject: Oars\n\nWood.\n".encode()))
    (post / "a.bib").write_text(BIBTEX)
    update_index(tmp_path / "index", [post], knowledge=False)
    return Engine.open(tmp_path / "index")


def get(engine, page, title):
    id = engine.search(title, mode="keyword").hits[0].id
    return create_app(engine).test_client().get(page, query_string={"id": id}, buffered=True)


def test_a_message_is_served_alone_for_as_long_as_its_mailbox_has_it(engine, tmp_path):
    assert "Download original" in get(engine, "/document", "masts").text
    (tmp_path / "post" / "in.mbox").write_text(SEPARATOR + MASTS)
    response = get(engine, "/original", "masts")
    assert (response.text, ".eml" in response.headers["Content-Disposition"]) == (MASTS, True)
    assert get(engine, "/original", "kites").status_code == 410


def test_an_entry_opens_its_file(engine):
    response = get(engine, "/original", "rudders")
    assert (response.text, response.mimetype) == (BIBTEX, "text/plain")


def test_what_cannot_be_served_is_not_offered(engine):
    assert "/original" not in get(engine, "/document", "oars").text
    assert get(engine, "/original", "oars").status_code == 404
