import pytest

from semplex.indexer import export_knowledge
from semplex.indexer.mining.capitals import is_acronym

TEXTS = {
    "agency": "Schools answer to the Texas Education Agency (TEA).",
    "short": "The TEA rates schools.",
    "long": "The Texas Education Agency rates teachers.",
    "language": "Pages are in Hypertext Markup Language (HTML).",
    "markup": "Hypertext Markup Language has tags.",
    "syndrome": "On acquired immune deficiency syndrome (AIDS).",
    "illness": "Acquired immune deficiency syndrome spreads.",
    **{f"cup{n}": f"They drink tea in cup{n}." for n in range(6)},
    **{f"link{n}": f"See www.site{n}.org/index.html for more." for n in range(6)},
    **{f"aid{n}": f"Foreign aid reached town{n}." for n in range(6)},
}


@pytest.fixture
def engine(engine_of):
    return engine_of(TEXTS, vectors=False)


def ids(engine, query):
    return [hit.id for hit in engine.search(query, 30).hits]


def synonyms(engine, concept):
    return [one["concept"] for one in engine.concept(concept)["neighbours"] if one["relation"] == "synonym"]


def test_acronyms_are_told_from_names():
    assert all(map(is_acronym, ["NATO", "mRNA", "MoD", "ООН"]))
    assert not any(map(is_acronym, ["McDonald", "Mars", "A", "H1", "NEW YORK"]))


def test_an_acronym_and_the_word_with_its_letters_are_two_concepts(engine):
    assert synonyms(engine, "tea") == synonyms(engine, "Tea") == synonyms(engine, "aid") == []
    assert synonyms(engine, "TEA") == ["Texas Education Agency"]
    assert synonyms(engine, "Texas Education Agency") == ["TEA"]
    report = engine.concept("TEA")
    assert (report["concept"], {one["id"] for one in report["documents"]}) == ("TEA", {"agency", "short"})


def test_only_the_acronym_expands_a_query(engine):
    assert "long" in ids(engine, "TEA")
    assert "long" not in ids(engine, "tea")
    assert not any(id.startswith("cup") for id in ids(engine, "Texas Education Agency"))
    assert "illness" in ids(engine, "aids")
    assert "illness" not in ids(engine, "aid")


def test_the_other_words_can_tell_that_the_acronym_is_meant(engine):
    assert "Texas Education Agency" in [one.concept for one in engine.search("tea rates").expansions]
    assert "Texas Education Agency" not in [one.concept for one in engine.search("drink tea").expansions]


def test_addresses_do_not_make_an_acronym_an_ordinary_word(engine):
    assert synonyms(engine, "html") == ["Hypertext Markup Language"]
    assert "markup" in ids(engine, "html")


def test_no_export_shows_a_key(engine):
    semnet = "".join(export_knowledge(engine.snapshot.folder))
    assert '"TEA"@en' in semnet
    assert "%40" not in semnet
    assert semnet.count("@") == semnet.count('"@en') + 1  # and one in the prefix


def test_an_encyclopedia_keeps_its_words_and_its_acronyms_apart(encyclopedia):
    assert [synonyms(encyclopedia, word) for word in ("Mars", "cat", "tea")] == [[], [], []]
    assert "molecular adsorbents recirculation system" in synonyms(encyclopedia, "MARS")
    assert "North Atlantic Treaty Organisation" in synonyms(encyclopedia, "nato")
