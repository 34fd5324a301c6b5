import pytest
import Stemmer

from semplex.core.errors import SemplexError
from semplex.indexer import add_documents, update_index
from semplex.indexer.text.analyser import STOP_MARK, Analyser, words
from semplex.indexer.text.languages import LANGUAGES, STEMMED, language_named
from semplex.search import Engine
from semplex.search.spelling import correct

INFLECTIONS = {
    "french": "aimer aimé aimées aimèrent|avion l'avion d’avions|université universités|premier premières",
    "german": "Haus Häuser Häusern|Straße Strassen|Buch Bücher",
    "spanish": "canción canciones|comer comía comió comerán|edificio edificios|economía economías",
    "russian": "книга книги книгой книгами|ёлка елки|красный красная красного",
    "portuguese": "informação informações|falar falávamos",
}


def terms(text, language):
    return {Analyser(language).terms(word)[0] for word in words(text)}


@pytest.mark.parametrize("language", INFLECTIONS)
def test_inflections_meet_and_different_words_do_not(language):
    groups = INFLECTIONS[language].split("|")
    assert [len(terms(group, language)) for group in groups] == [1] * len(groups)
    assert len(terms(" ".join(groups), language)) == len(groups)


@pytest.mark.parametrize(
    ("language", "stop", "content"),
    [("french", "Où qu'il etre", "état"), ("german", "für FUR", "the"), ("russian", "и её", "жизнь")],
)
def test_stop_words_are_the_languages_own_and_folded(language, stop, content):
    assert all(term.startswith(STOP_MARK) for term in terms(stop, language))
    assert not any(term.startswith(STOP_MARK) for term in terms(content, language))


@pytest.mark.parametrize("language", sorted(set(LANGUAGES.values())))
def test_every_language_gives_every_word_a_term(language):
    assert (language in Stemmer.algorithms()) == (language in STEMMED.values())
    assert all(terms("a e ia ler ları ες ού ים ה ال ان ं ा ते 3 ей 水 l' ais", language))


@pytest.mark.parametrize("name", ["french", " French", "FR", "fr-CA", "fr_FR"])
def test_a_language_has_a_name_and_a_code(name):
    assert language_named(name) == "french"


def test_an_unknown_language_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(SemplexError, match=r"'klingon'.*arabic.*yiddish"):
        update_index(tmp_path / "index", [tmp_path], language="klingon")
    assert not (tmp_path / "index").exists()


def test_a_new_language_reaches_every_document_and_is_remembered(tmp_path):
    index, source = tmp_path / "index", tmp_path / "docs"
    source.mkdir()
    (source / "a.txt").write_text("Les chevaux courent.")
    update_index(index, [source])
    add_documents(index, [{"id": "b", "text": "Trois chevaux."}])
    assert update_index(index, language="fr").documents == 2
    (source / "c.txt").write_text("Quelques chevaux.")
    assert update_index(index).added == 1
    assert update_index(index, language="French").added == 0
    assert {hit.id for hit in Engine.open(index).search("cheval").hits} == {"a.txt", "b", "c.txt"}


def test_concepts_snippets_and_spelling_work_in_french(engine_of):
    texts = {f"t{n}": f"Le chemin de fer traverse la région{n}." for n in range(12)}
    texts |= {f"h{n}": f"Un hélicoptère survole les forêts{n}." for n in range(40)}
    engine = engine_of(texts | {"x": "Voici l'université."}, language="fr")
    assert "chemin de fer" in " ".join(one.text for one in engine.complete("chem") if one.kind == "concept")
    (hit,) = engine.search("universités").to_json()["hits"]
    assert [hit["snippet"][start:end] for start, end in hit["marks"]] == ["l'université"]
    assert correct("l'hélicoptèrre", engine.snapshot).text == "l'helicoptere"


def test_spelling_works_in_cyrillic(engine_of):
    engine = engine_of({f"d{n}": "Библиотека открыта." for n in range(30)}, language="ru")
    assert correct("библеотека", engine.snapshot).text == "библиотека"
