"""A word is found however it is written, and the typed form comes first."""

import pytest

from semplex.indexer import add_documents, delete_documents, update_index
from semplex.search import Engine

PAIRS = [
    ("e-mail", "email"),
    ("on-line", "online"),
    ("wheel barrow", "wheelbarrow"),
    ("Tree-maps", "treemap"),
    ("mother-in-law", "motherinlaw"),
    ("covid-19", "covid19"),
    ("colour", "color"),
    ("visualisation", "visualization"),
    ("analysed", "analyzed"),
    ("kilometres", "kilometers"),
    ("centred", "centered"),
    ("anaemia", "anemia"),
    ("grey", "gray"),
    ("1,250", "1250"),
    ("12 500 000", "12,500,000"),
    ("1'250", "1250"),
    ("020 7946 0381", "02079460381"),
    ("(555) 123-4567", "5551234567"),
    ("0207 946 0381", "020 7946 0381"),
    ("shipping cost", "calculateShippingCost"),
    ("parse_http_reply", "parseHTTPReply"),
]
ONE_WAY = {("motherinlaw", "mother-in-law"), ("calculateShippingCost", "shipping cost")}
SAME_WORDS = {"12 500 000", "12,500,000"}
CASES = [case for pair in PAIRS for case in (pair, pair[::-1]) if case not in ONE_WAY]
OTHERS = {"x": "The moon pulls the ocean.", "y": "A spare wheel, a tree, the post and 12 maps of 250 towns."}


def ids(engine, query):
    return [hit.id for hit in engine.search(query).hits]


@pytest.mark.parametrize(("typed", "written"), CASES)
def test_a_variant_is_found_marked_and_not_corrected(engine_of, typed, written):
    results = engine_of(OTHERS | {"variant": f"Here we have {written}, at last."}).search(typed)
    hit = results.hits[0]
    assert (hit.id, results.corrected) == ("variant", None)
    assert hit.marks
    assert all(hit.snippet[start:end] in written for start, end in hit.marks)


@pytest.mark.parametrize(("typed", "written"), [case for case in CASES if case[0] not in SAME_WORDS])
def test_the_typed_form_ranks_above_a_variant_that_is_repeated(engine_of, typed, written):
    texts = {
        "variant": f"{written}. {written}. {written}.",
        "typed": f"A long note which gets to {typed} only late.",
    }
    assert ids(engine_of(OTHERS | texts), typed)[:2] == ["typed", "variant"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("therapist", "the rapist"),
        ("carpet", "cars pet"),
        ("1250", "12.50"),
        ("four", "for"),
        ("prize", "prise"),
    ],
)
def test_what_only_looks_like_a_variant_is_none(engine_of, typed, written):
    engine = engine_of({"typed": f"{typed} here", "other": f"{written} there"})
    assert ids(engine, typed) == ["typed"]


def test_variants_need_no_other_stage_obey_filters_and_follow_deletions(tmp_path):
    records = [
        {"id": n, "text": "e-mail shippingCost", "size": n, "links": ["https://fernhollow.example/"]}
        for n in range(9)
    ]
    add_documents(tmp_path, records, knowledge=False, vectors=False)
    delete_documents(tmp_path, [8])
    for word in ("email", "shipping", "fernhollow"):
        results = Engine.open(tmp_path).search(f"{word} size:>5")
        assert ([hit.id for hit in results.hits], results.total) == (["6", "7"], 2)


@pytest.mark.parametrize(
    ("query", "text"), [("IT", "The IT room"), ("US tax", "Tax in the US"), ("WHO", "Ask the WHO.")]
)
def test_a_stop_word_in_capitals_is_a_word(engine_of, query, text):
    engine = engine_of({"plain": "Who gave it to us? Tax, tax, tax.", "capitals": text, **OTHERS})
    hit = engine.search(query).hits[0]
    assert hit.id == "capitals"
    assert query.split()[0] in [hit.snippet[start:end] for start, end in hit.marks]
    assert sorted(ids(engine, '"gave IT to US"')) == ["plain"]


@pytest.mark.parametrize(
    ("query", "text"), [("🎂", "party🎂🎉"), ("👍", "fine 👍🏽"), ("❤", "I ❤️ it"), ("🇫🇷", "to 🇫🇷🇩🇪")]
)
def test_an_emoji_is_a_word(engine_of, query, text):
    assert ids(engine_of({"wanted": text, "other": "A 🚲 in 🇫🇮 ©"}), query) == ["wanted"]


def test_a_footnote_mark_does_not_spoil_its_word_and_an_exponent_stays(engine_of):
    engine = engine_of(
        {"raised": "The quillwort¹² grows.", "glued": "A quillwort3 grows.", "area": "12 km² of moor"}
    )
    assert (ids(engine, "quillwort"), ids(engine, "km2")) == (["raised", "glued"], ["area"])


def test_a_file_is_found_by_its_name_folders_aliases_and_description_but_not_its_suffix(tmp_path):
    (tmp_path / "notes" / "campervan").mkdir(parents=True)
    front = "---\naliases: [Kingfisher]\ndescription: Bleeding a radiator\n---\n"
    (tmp_path / "notes" / "campervan" / "boiler_warranty.md").write_text(front + "# Cover\n\nSeven years.")
    (tmp_path / "notes" / "other.md").write_text("# Other\n\nNothing.")
    update_index(tmp_path / "index", [tmp_path / "notes"])
    engine = Engine.open(tmp_path / "index")
    for query in ("campervan", "boiler warranty", "kingfisher", "radiator", "boiler_warranty.md"):
        assert ids(engine, query) == ["campervan/boiler_warranty.md"]
    assert ids(engine, "md") == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("+colour chart", "ab"),
        ("chart -colour", "cd"),
        ("chart AND email", "c"),
        ('"colour"', "a"),
        ("+IT", "d"),
    ],
)
def test_operators_take_in_variants_and_quotes_do_not(engine_of, query, expected):
    engine = engine_of({"a": "colour chart", "b": "color chart", "c": "e-mail it a chart", "d": "IT chart"})
    assert "".join(sorted(ids(engine, query))) == expected
