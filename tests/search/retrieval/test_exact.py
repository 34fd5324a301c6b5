import pytest

IDENTIFIERS = ["3.14", "v2.1.0", "DEC-0054", "os.path.join", "pg_stat_activity"]
FILLER = "The minutes cover lunch, the budget, parking, hiring and the summer party. " * 5


def parts_of(identifier):
    return identifier.translate(str.maketrans("._-", "   "))


@pytest.fixture(params=["without vectors", "with vectors"])
def build(request, engine_of):
    if request.param == "with vectors":
        request.getfixturevalue("default_model")
    return engine_of


def test_a_whole_identifier_ranks_above_its_parts(build):
    records = []
    for name in IDENTIFIERS:
        records.append({"_id": f"parts {name}", "title": parts_of(name), "text": f"{parts_of(name)}. " * 3})
        records.append({"_id": name, "title": "Minutes", "text": f"{FILLER} See {name} too."})
    engine = build(records)
    for name in IDENTIFIERS:
        for query in (name, f"what is {name}?"):
            hits = engine.search(query).hits
            assert [hit.id for hit in hits[:2]] == [name, f"parts {name}"]
            assert sum(hits[1].signals.values()) == pytest.approx(1)


def test_a_whole_identifier_is_found_behind_hundreds_of_documents_with_its_parts(engine_of):
    texts = {f"parts {n}": "self first " * 3 for n in range(200)} | {f"other {n}": "tide" for n in range(900)}
    engine = engine_of(texts | {"whole": f"{FILLER * 20} self.first"})
    results = engine.search("self.first", k=300)
    assert results.hits[0].id == "whole"
    assert len({hit.id for hit in results.hits}) == len(results.hits) == results.total
    assert "whole" not in [hit.id for hit in engine.search("self.first -lunch").hits]


def test_an_identifier_inside_a_longer_one_ranks_above_its_parts(engine_of):
    engine = engine_of({"parts": "Create a version. " * 5, "longer": f"{FILLER} ZipInfo.create_version"})
    assert [hit.id for hit in engine.search("create_version").hits] == ["longer", "parts"]


def test_its_own_title_finds_a_document_first(build):
    engine = build(
        [
            {
                "_id": "note",
                "title": "A note on reference counting",
                "text": "Reference counting frees. " * 4,
            },
            {"_id": "own", "title": "Reference Counting", "text": FILLER},
            {"_id": "other", "title": "Tides", "text": "The moon pulls the sea."},
        ]
    )
    assert [hit.id for hit in engine.search("reference counting").hits[:2]] == ["own", "note"]


def test_a_hit_that_shares_no_word_is_credited_to_its_vector(default_model, engine_of):
    engine = engine_of({"wings": "Aircraft wings stall at high angles.", "bread": "Bread needs yeast."})
    (hit,) = engine.search("why do planes fall").hits
    assert round(hit.score, 3) > 0
    assert hit.signals["vector"] == pytest.approx(1, abs=1e-3)


def test_the_whole_identifier_outranks_its_repeated_parts_in_keyword_mode(engine_of):
    texts = {"whole": "Call os.path.join for this. " + "More words. " * 30, "parts": "os path join " * 5}
    assert engine_of(texts).search("os.path.join", mode="keyword").hits[0].id == "whole"
