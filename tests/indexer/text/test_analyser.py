import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from semplex.indexer.text.analyser import Analyser


def found(engine, query):
    return [hit.id for hit in engine.search(query, mode="keyword").hits]


def test_names_with_symbols_and_single_letters_stay_distinct(engine_of):
    names = ["C", "C++", "C#", ".NET", "net", "R"]
    engine = engine_of({name: f"We teach {name}, daily." for name in names})
    assert {name: found(engine, name) for name in names} == {name: [name] for name in names}


@pytest.mark.parametrize(
    ("whole", "parts"),
    [
        ("3.14", "3 14"),
        ("v2.1.0", "v2 1 0"),
        ("DEC-0054", "dec 0054"),
        ("os.path.join", "os path join"),
        ("pg_stat_activity", "pg stat activity"),
    ],
)
def test_an_identifier_matches_whole_first_and_by_its_parts(engine_of, whole, parts):
    engine = engine_of({"parts": f"See {parts}.", "whole": f"See ({whole}).", "other": "See nothing."})
    assert found(engine, whole) == ["whole", "parts"]
    for part in parts.split():
        assert "whole" in found(engine, part)


def test_case_accents_ligatures_and_forms_do_not_matter(engine_of):
    pairs = {"Œuvre": "oeuvre", "Café": "CAFE", "ﬁnance": "finance", "Straße": "strasse", "ΟΔΌΣ": "οδος"}
    pairs |= {unicodedata.normalize("NFD", "Ångström"): "ångström", "İstanbul": "istanbul", "ＡＢＣ": "abc"}
    engine = engine_of({written: written for written in pairs})
    for written, typed in pairs.items():
        assert found(engine, typed) == found(engine, written) == [written]


def test_text_without_spaces_is_searchable(engine_of):
    texts = {"图书馆": "我们明天去图书馆看书", "タワー": "東京タワーに行きました", "학교": "나는학교에갑니다"}
    engine = engine_of(texts | {"scrambled": "馆书图"})
    for query in texts:
        assert found(engine, query)[0] == query


@pytest.mark.parametrize(("one", "other"), [("काम", "कम"), ("عَلِمَ", "عِلْم"), ("ป่า", "ป้า")])
def test_marks_tell_words_apart(engine_of, one, other):
    engine = engine_of({"one": one, "other": other})
    assert (found(engine, one)[0], found(engine, other)[0]) == ("one", "other")


def test_a_stop_word_is_not_the_stem_of_another_word(engine_of):
    engine = engine_of({"stop": "it will", "word": "willing"})
    assert (found(engine, "will"), found(engine, "willing")) == (["stop"], ["word"])


def test_chunks_are_remembered_once_for_all_threads_and_commits_but_by_language():
    with ThreadPoolExecutor(1) as pool:
        earlier = pool.submit(lambda: Analyser("english").spans("chevaux")).result()
    assert Analyser("english").spans("chevaux") is earlier
    assert Analyser("french").spans("chevaux") == (("cheval", 0, 7),)
