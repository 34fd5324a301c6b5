import json

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

ATTACK = "\"'><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">"
ODD_IDS = ["a/b c.md", "../../up", "..", "/x//y/", "a?b=1&c#d", "100%2F+", "日本語", "two\nlines", "<b>"]


@pytest.fixture(scope="session")
def attack():
    return ATTACK


@pytest.fixture(scope="session")
def odd_ids():
    return ODD_IDS


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """25 documents on gliders, a hostile one, a very long one, and untitled ones with odd ids."""
    long_text = "\n\n".join(["Sand drifts over the dunes. " * 40] * 450 + ["An oasis lies at the end."])
    records = [
        *({"_id": f"g{n}", "title": f"Flight {n}", "text": "A glider soars."} for n in range(25)),
        *({"_id": id, "text": f"Quokka number{n}."} for n, id in enumerate(ODD_IDS)),
        {
            "_id": ATTACK,
            "title": f"Hostile {ATTACK}",
            "text": f"😀 & <hostile> {ATTACK} {'w' * 200}",
            "url": "javascript:document.title='owned'",
            "author": ATTACK,
        },
        {"_id": "long", "title": "Desert", "text": long_text, "url": "https://example.org/desert"},
        {"_id": "empty", "title": "Blank", "text": ""},
    ]
    folder = tmp_path_factory.mktemp("web")
    (folder / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    update_index(folder / "index", [folder / "records.jsonl"])
    return Engine.open(folder / "index")


@pytest.fixture
def client(engine):
    return create_app(engine).test_client()
