import pytest
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from semplex.cli.main import main
from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

CODE = "import os\n\n\n" * 200 + "def price(order):\n    cost = order\n\n\n    return shipping + cost\n"
TEXT = "Guide\n=====\n\n\n\nA boat\n\n\n\nIt sails far\nand the kite flies.\n"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    for name, text in {"a.py": CODE, "b.txt": TEXT, "c.html": "<p>A quokka.", "id_rsa": "key"}.items():
        (folder / name).write_text(text)
    update_index(folder / "index", [folder], knowledge=False, vectors=False)
    return folder / "index"


def line_of(words, text):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("shipping cost", line_of("shipping", CODE)),
        ("price", line_of("price", CODE)),
        ("kite", line_of("kite", TEXT)),
        ("guide", 1),
        ("quokka", None),
    ],
)
def test_a_hit_gives_the_line_of_its_match(index, query, line):
    (hit,) = Engine.open(index).search(query, mode="keyword").hits
    assert hit.line == hit.to_json()["line"] == line


def test_code_is_shown_as_it_was_written(index):
    client, listing = create_app(Engine.open(index)).test_client(), CODE[CODE.index("def") :].rstrip()
    results = LexborHTMLParser(client.get("/?q=price").text)
    assert results.css_first(".snippet pre").text() == listing
    assert f"line {line_of('price', CODE)}" in results.css_first(".place").text()
    assert LexborHTMLParser(client.get("/document?id=a.py").text).css("pre")[-1].text().endswith(listing)
    printed = CliRunner().invoke(main, ["search", "price", "--index", str(index)]).stdout
    assert f"a.py:{line_of('price', CODE)} " in printed
    assert "\n    def price(order):\n        cost = order\n" in printed


def test_what_is_left_out_is_counted_everywhere(index):
    client = create_app(Engine.open(index)).test_client()
    assert [(one["reason"], one["files"]) for one in client.get("/api/status").json["left_out"]] == [
        ("secret", 1)
    ]
    assert "1 file" in LexborHTMLParser(client.get("/documents").text).css_first("#left-out").text()
    assert "secret: 1 file" in CliRunner().invoke(main, ["status", "--index", str(index)]).stdout
    assert "1 left out" in CliRunner().invoke(main, ["index", "--index", str(index)]).stdout
