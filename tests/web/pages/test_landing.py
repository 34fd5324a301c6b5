"""From a hit to its passage, to the original, and back."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

FRENCH = "Le cœur de l'été, à Noël: où êtes-vous allés? Ça coûte très cher, déjà. " * 5
RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю. " * 5
JAPANESE = "いろはにほへと、名前と年齢と住所を書いてください。東京は晴れです。" * 5


def visit(client, url, **parameters):
    response = client.get(url.partition("#")[0], query_string=parameters or None)
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def client_of(folder, files):
    (folder / "source").mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / "source" / name).write_bytes(content)
    update_index(folder / "index", [folder / "source"], knowledge=False)
    return create_app(Engine.open(folder / "index")).test_client()


def chapters(*animals):
    return {"a.md": "".join(f"## Chapter\n\nThe {animal} swims.\n\n" for animal in animals).encode()}


def test_the_arrows_pass_over_expansions_but_not_the_opened_passage(sample_index):
    client, passed_over = create_app(Engine.open(sample_index)).test_client(), 0
    for hit in Engine.open(sample_index).search("stall").hits:
        for section in visit(client, "/document", id=hit.id, q="stall", passage=0).css("section"):
            is_wanted = section.id == "passage-0" or "stall" in section.text().lower()
            if section.id != "passage-0" and section.css("mark") and not is_wanted:
                passed_over += 1
            assert ("data-stop" in section.attributes) == is_wanted
    assert passed_over


def test_the_way_back_keeps_every_parameter(client):
    asked = "q=glider&mode=keyword&sort=oldest&page=2&without=a&without=b&future=%26&_external=1"
    link = visit(client, f"/?{asked}").css_first(".hit h2 a").attributes["href"]
    back = urlsplit(visit(client, link).css_first("#back").attributes["href"])
    assert (back.path, parse_qsl(back.query)) == ("/", parse_qsl(asked))


@pytest.mark.parametrize(
    ("edited", "opened", "is_noted"),
    [
        (("otter", "eel", "seal", "orca", "walrus"), "The walrus swims.", False),
        (("walrus",), "The walrus swims.", False),
        (("grey walrus", "seal", "orca"), "The grey walrus swims.", True),
        (("seal", "grey walrus"), "The grey walrus swims.", True),
        (("seal",), None, True),
    ],
)
def test_a_link_from_before_an_edit_finds_its_passage_or_the_best(tmp_path, edited, opened, is_noted):
    client = client_of(tmp_path, chapters("seal", "orca", "walrus"))
    link = visit(client, "/", q="walrus").css_first(".hit h2 a").attributes["href"]
    page = visit(client_of(tmp_path, chapters(*edited)), link)
    assert [one.text() for one in page.css("section[aria-current] p")] == ([opened] if opened else [])
    assert bool(page.css(".notice")) == is_noted


def test_a_number_past_the_end_opens_the_document(client):
    assert "A glider soars." in visit(client, "/document", id="g1", passage=7, part=9).text()
    assert "no text" in visit(client, "/document", id="empty", passage=7).text()


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", FRENCH, "cp1252"),
        ("a.md", RUSSIAN, "cp1251"),
        ("a.csv", f"name,note\n1,{JAPANESE}", "shift_jis"),
        ("a.txt", JAPANESE, "iso2022_jp"),
        ("a.py", f"# {RUSSIAN}", "utf-32"),
        ("a.html", f"<meta charset='koi8-r'><p>{RUSSIAN}", "koi8-r"),
        ("a.html", f"<p>{FRENCH}", "utf-8"),
    ],
)
def test_an_original_is_served_in_utf8_and_in_the_sandbox(tmp_path, name, text, encoding):
    response = client_of(tmp_path, {name: text.encode(encoding)}).get(f"/original?id={name}")
    assert (response.mimetype_params["charset"], response.data.decode("utf-8-sig")) == ("utf-8", text)
    assert response.headers["Content-Security-Policy"].startswith("sandbox;")


def test_an_original_in_utf8_keeps_its_bytes(tmp_path):
    content = f"\ufeff{FRENCH}\r\n{FRENCH}\r\n".encode()
    assert client_of(tmp_path, {"a.txt": content}).get("/original?id=a.txt").data == content


def test_text_too_large_to_decode_is_a_download(tmp_path, monkeypatch):
    monkeypatch.setattr("semplex.web.pages.original.LARGEST_SHOWN", 10)
    content = FRENCH.encode("cp1252")
    response = client_of(tmp_path, {"a.txt": content}).get("/original?id=a.txt", buffered=True)
    assert (response.data, response.mimetype) == (content, "application/octet-stream")
