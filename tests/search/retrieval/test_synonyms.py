import pytest

FILLER = {f"filler{n}": f"Gardens need water and sunlight number{n}." for n in range(10)}


@pytest.fixture
def engine_with(engine_of, tmp_path):
    def build(texts, synonyms="tap, faucet"):
        (tmp_path / "synonyms.txt").write_text(synonyms)
        return engine_of(texts | FILLER, vocabularies=[tmp_path / "synonyms.txt"], vectors=False)

    return build


def ids(engine, query, k=10, **options):
    return [hit.id for hit in engine.search(query, k, **options).hits]


def test_a_synonym_never_outranks_the_typed_word_on_any_page(engine_with):
    typed = {f"t{n}": f"A car and item{n}. " + f"padding{n} " * n for n in range(130)}
    other = {f"s{n}": f"Automobile automobile automobile thing{n}." for n in range(130)}
    engine = engine_with(typed | other, "car, automobile")
    found = ids(engine, "car", 1000)
    assert set(found[:130]) == set(typed)
    assert set(found[130:]) == set(other)
    assert engine.search("car").total == 260
    assert [id for offset in range(0, 260, 20) for id in ids(engine, "car", 20, offset=offset)] == found


def test_a_word_in_no_document_finds_its_synonym_and_is_not_corrected(engine_with):
    texts = {"a": "The truck stopped."}
    engine = engine_with(texts | {"b": "Sorry, sorry, sorry."}, "truck, lorry")
    results = engine.search("lorry")
    assert ([hit.id for hit in results.hits], results.corrected, results.total) == (["a"], None, 1)
    assert [(one.concept, one.path) for one in results.expansions] == [("truck", ("lorry", "truck"))]
    assert results.hits[0].marks == [(4, 9)]
    assert ids(engine, "lorry", mode="keyword") == []
    assert ids(engine, "lorry", without=["truck"]) == []


def test_a_synonym_of_several_words_matches_as_a_phrase(engine_with):
    texts = {"phrase": "He had heart attacks.", "apart": "An attack at the heart. Attack again!"}
    assert ids(engine_with(texts, "infarction, heart attack"), "infarction") == ["phrase"]


def test_exclusions_and_quotes_bind_synonyms(engine_with):
    engine = engine_with({"a": "A tap drips.", "b": "A faucet leaks.", "c": "A faucet shines."})
    assert ids(engine, "tap -leaks") == ["a", "c"]
    assert ids(engine, '"tap"') == ["a"]


def test_the_rest_of_the_query_chooses_the_sense_of_an_ambiguous_label(engine_with):
    texts = {"money": "The lender gave a loan.", "river": "The shore is muddy."}
    assert ids(engine_with(texts, "bank, lender\nbank, shore"), "bank loan") == ["money"]


def test_acronyms_work_both_ways_without_a_vocabulary(engine_of):
    texts = {
        "both": "On magnetohydrodynamic (MHD) drives.",
        "short": "MHD pumps.",
        "long": "Magnetohydrodynamics.",
    }
    engine = engine_of(texts | FILLER, vectors=False)
    assert ids(engine, "mhd")[2:] == ["long"]
    assert ids(engine, "magnetohydrodynamic")[2:] == ["short"]


def test_an_acronym_that_is_an_ordinary_word_counts_only_in_capitals(engine_of):
    texts = {
        "scan": "Use computed axial tomography (CAT), says the World Health Organization (WHO).",
        "long": "Computed axial tomography.",
        "body": "World Health Organization.",
        "pet": "A cat who purrs.",
        "pets": "Cats nap.",
    }
    engine = engine_of(texts | FILLER, vectors=False)

    def synonyms(query):
        return [one.concept for one in engine.search(query).expansions if len(one.path) == 2]

    assert "CAT" not in synonyms("computed axial tomography")
    assert "computed axial tomography" not in synonyms("cat")
    assert "computed axial tomography" in synonyms("CAT")
    assert "pet" not in ids(engine, "World Health Organization")
    assert "World Health Organization" not in synonyms("who purrs")
    assert "World Health Organization" in synonyms("WHO advice on tomography")
