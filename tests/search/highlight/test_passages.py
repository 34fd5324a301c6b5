import random
import re

import pytest

from semplex.core.errors import SemplexError
from semplex.indexer import update_index
from semplex.search import Engine

FILLER = "The keeper walks along the wall and writes the weather into a book. " * 12
SECTIONS = {
    "Tower": f"{FILLER}The lamp is cleaned on Mondays.",
    "Garden": FILLER,
    "Fuel": f"{FILLER}The lamp burns paraffin from a tank. It is refilled at dawn.",
    "Stores": f"Paraffin comes by boat. {FILLER}",
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("light")
    text = "".join(f"## {heading}\n\n{body}\n\n" for heading, body in SECTIONS.items())
    (folder / "light.md").write_text(f"# Lighthouse\n\n{text}")
    (folder / "other.md").write_text("# Moor\n\nSheep graze.\n")
    update_index(folder / ".index", [folder])
    return Engine.open(folder / ".index")


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_a_hit_carries_the_passages_that_bear_on_the_query_best_first(engine, mode):
    (hit,) = engine.search("lamp paraffin", 1, mode, passages=9).hits
    assert hit.passages[0].heading == "Fuel"
    assert {one.heading for one in hit.passages[1:]} == {"Tower", "Stores"}
    for one, plain in zip(hit.passages, hit.to_json()["passages"], strict=True):
        assert one.text == engine.document(hit.id).passages[one.number].text
        assert [one.text[start:end] for start, end in one.marks] == re.findall("(?i)lamp|paraffin", one.text)
        assert list(plain) == ["number", "text", "marks", "heading", "anchor", "page", "line"]
    assert [len(engine.search("lamp paraffin", 1, mode, passages=n).hits[0].passages) for n in (1, 2)] == [
        1,
        2,
    ]


def test_the_snippet_starts_at_the_sentence_that_answers(engine):
    snippet = engine.search("what does the lamp burn?").hits[0].snippet
    assert snippet == "The lamp burns paraffin from a tank. It is refilled at dawn."


def test_no_passages_is_an_error(engine):
    with pytest.raises(SemplexError, match="passages"):
        engine.search("lamp", passages=0)


def test_a_long_document_competes_by_its_best_passage(engine_of):
    rng, parts = random.Random(0), ["gannet", "dives", "herring"]
    filler = [" ".join(f"w{rng.randrange(400)}" for _ in range(150)) for _ in range(30)]
    texts = {
        "answer": "\n\n".join([*filler[:20], "A gannet dives for herring.", *filler[20:]]),
        "scattered": "\n\n".join(
            f"{text} {parts[n // 3 % 3] * (n % 3 == 0)}" for n, text in enumerate(filler)
        ),
        **{f"other{n}": text for n, text in enumerate(filler[:5])},
    }
    engine = engine_of(texts)
    assert engine.search("gannet dives herring", mode="keyword").hits[0].id == "scattered"
    assert engine.search("gannet dives herring").hits[0].id == "answer"


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_a_quoted_phrase_is_in_the_snippet(data, tmp_path, mode):
    update_index(tmp_path, [data / "files" / "docs" / "paper-two-column.pdf"], ocr=False)
    engine, rng = Engine.open(tmp_path), random.Random(0)
    (hit,) = engine.search('"needs a large number"', mode=mode).hits
    assert (hit.passages[0].page, hit.url[-7:]) == (1, "#page=1")
    assert "needs a large number" in hit.snippet
    text = "\n\n".join(passage.text for passage in engine.document(hit.id).passages)
    for phrase in rng.sample(re.findall(r"(?<= )[a-z]+ [a-z]+ [a-z]+ [a-z]+(?= )", text), 40):
        assert phrase in engine.search(f'"{phrase}"', mode=mode).hits[0].snippet.lower()
