import copy
import random
from dataclasses import replace

import pytest

from semplex.core.ragged import Ragged
from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.engine import MODES
from semplex.search.operators.checking import check_filter
from semplex.search.operators.citations import CITED_BY, CITES, link_filter
from semplex.search.searcher import Searcher

ODD_IDS = [
    *("a b", 'a"b', "a%22b", "“x”", "A B", "two\nlines", "a  b", "ab*", ">5", "=1", "<m@x.org>", "-x", "OR"),
    *("10.1016/s0(98)00-x", "x)", "(x", "arxiv:12", "日本語", "..", "100%", "a:=b", "?!"),
]


def found(engine, query, mode="keyword"):
    results = engine.search(query, 1000, mode)
    assert results.total == len(results.hits)
    return {hit.id for hit in results.hits}


def linking(links, **fields):
    return [{"_id": id, "text": "page", "links": list(targets), **fields} for id, targets in links.items()]


def with_graph(engine, graph):
    snapshot = copy.copy(engine.snapshot)
    snapshot.links = graph
    searcher = Searcher(snapshot)
    return Engine(lambda: searcher)


@pytest.fixture
def links():
    """Most link to D0, which makes those links navigation."""
    chance, ids = random.Random(3), [f"D{n}" for n in range(30)]
    return {id: {*chance.sample(ids, 9), *["D0"] * (n % 5 > 0)} - {id} for n, id in enumerate(ids)}


@pytest.mark.parametrize("graph", ["stored", "no knowledge", "being rebuilt", "format 1"])
def test_the_filters_follow_every_link(engine_of, links, graph):
    engine = engine_of(linking(links), vectors=False, knowledge=graph != "no knowledge")
    if graph == "being rebuilt":
        engine = with_graph(engine, None)
    elif graph == "format 1":
        engine = with_graph(engine, replace(engine.snapshot.links, navigation=Ragged.of([])))
    for id, targets in links.items():
        assert found(engine, f"cited-by:{id}") == targets
        assert found(engine, f"cites:{id}") == {other for other in links if id in links[other]}


@pytest.mark.parametrize("mode", MODES)
def test_the_filters_combine_as_any_other(engine_of, links, mode):
    records = linking(links)
    for record in records[::2]:
        record["text"] = "A wing stalls."
    engine, wings = engine_of(records, vectors=False), {record["_id"] for record in records[::2]}
    one, two = ({other for other in links if id in links[other]} for id in ("D1", "D2"))
    for query, expected in {
        "-cites:D1": set(links) - one,
        "+wing NOT cites:D1": wings - one,
        "+wing Cites:d1": wings & one,
        "cites:D1 OR cited-by:D3": one | links["D3"],
        "cites:(D1 OR D2)": one | two,
        'cites:"D0" AND cited-by:=D3': {id for id in links["D3"] if "D0" in links[id]},
        "(cites:D1 OR cites:D2) -cited-by:D3": (one | two) - links["D3"],
    }.items():
        assert expected
        assert found(engine, query, mode) == expected, query
    assert found(engine, "wing cites:D1", mode) <= one


def test_a_written_filter_names_its_document_whatever_the_id(engine_of):
    links = {id: [f"to{n}"] for n, id in enumerate(ODD_IDS)}
    links |= {f"to{n}": [] for n in range(len(ODD_IDS))} | {f"from{n}": [id] for n, id in enumerate(ODD_IDS)}
    engine = engine_of(linking(links), vectors=False)
    for n, id in enumerate(ODD_IDS):
        for relation, expected in ((CITES, f"from{n}"), (CITED_BY, f"to{n}")):
            filter = link_filter(engine.snapshot, relation, id)
            check_filter(filter, engine.snapshot)
            assert found(engine, f"{filter} page") == {expected}, filter
    for id in ("ab*", ">5", "<m@x.org>", "10.1016/s0(98)00-x", "arxiv:12"):
        assert found(engine, f"cites:{id}") == {f"from{ODD_IDS.index(id)}"}


@pytest.mark.parametrize(("query", "total"), [("cites:Nobody", 0), ("page -cited-by:Nobody", 2)])
def test_an_unknown_id_is_named_and_has_no_links(engine_of, query, total):
    results = engine_of(linking({"a": "b", "b": ""}), vectors=False).search(query)
    assert results.total == total
    assert "No document has the id “Nobody”" in results.notices[0]


def test_a_stored_field_keeps_the_name_and_links_get_another(engine_of):
    records = linking({"a": "b", "b": ""}, cites=3) + linking({"c": ""}, cites="b")
    engine = engine_of(records, vectors=False)
    assert found(engine, "cites:>2") == {"a", "b"}
    assert engine.search("cites:>2").notices == []
    assert found(engine, "cites:b") == {"c"}
    assert "links-to:b" in engine.search("cites:b").notices[0]
    assert found(engine, link_filter(engine.snapshot, CITES, "b")) == {"a"}
    assert found(engine, "cited-by:a") == found(engine, "linked-from:a") == {"b"}


def test_files_are_followed_through_an_update(tmp_path):
    notes = tmp_path / "notes"
    notes.mkdir()
    for name in ("one", "two"):
        (notes / f"{name}.md").write_text(f"# {name}\n\nSee [wings](my%20wings.md).\n")
    (notes / "my wings.md").write_text("# Wings\n\nThey stall.\n")
    update_index(tmp_path / "index", [notes], vectors=False)
    engine = Engine.open(tmp_path / "index")
    assert found(engine, 'cites:"my wings.md"') == {"one.md", "two.md"}
    (notes / "two.md").unlink()
    update_index(tmp_path / "index", [notes], vectors=False)
    assert found(engine, 'cites:"my wings.md"') == {"one.md"}
    assert found(engine, "cited-by:two.md") == set()
