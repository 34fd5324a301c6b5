import json
import random
import subprocess
import sys

import pytest

from semplex.core.errors import SemplexError
from semplex.indexer import add_documents, delete_documents, update_index
from semplex.indexer.language import ESTABLISHED
from semplex.indexer.storage.manifest import Settings, read_manifest
from semplex.search import Engine

PLAIN = {"vectors": False, "knowledge": False}
GERMAN = (
    "Die alten Häuser am Marktplatz wurden nach dem großen Brand wieder aufgebaut, und heute wohnen dort "
    "viele Familien mit ihren Kindern."
)
ENGLISH = (
    "The old houses at the market were built again after the great fire, and today they are the homes of "
    "many families with their children."
)
OTHERS = {
    "french": "Les vieilles maisons de la place ont été reconstruites après le grand incendie, et de "
    "nombreuses familles y habitent aujourd'hui.",
    "russian": "Старые дома на площади были восстановлены после большого пожара, и сегодня там живут семьи.",
    "ukrainian": "Старі будинки на площі відбудували після великої пожежі, і сьогодні там живуть родини.",
    "chinese": "广场上的老房子在大火之后得到了重建，如今许多家庭和他们的孩子都住在那里。",
    "japanese": "広場の古い家々は大火のあとに建て直され、今では多くの家族が子どもと暮らしています。",
    "korean": "광장의 오래된 집들은 큰 화재 이후 다시 지어졌고 지금은 많은 가족이 아이들과 살고 있습니다.",
    "thai": "บ้านเก่าที่จัตุรัสถูกสร้างขึ้นใหม่หลังเกิดไฟไหม้ครั้งใหญ่ และวันนี้มีหลายครอบครัวอาศัยอยู่",
    "hebrew": "הבתים הישנים בכיכר נבנו מחדש אחרי השריפה הגדולה, והיום גרות שם משפחות רבות עם ילדיהן.",
    "vietnamese": "Những ngôi nhà cũ ở quảng trường đã được xây lại sau trận hỏa hoạn lớn, và ngày nay "
    "nhiều gia đình sống ở đó.",
}


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def folder(tmp_path):
    """Writes `{name: text}` into one folder, and returns that as a list of sources."""

    def write(texts):
        (source := tmp_path / "docs").mkdir(exist_ok=True)
        for name, text in texts.items():
            (source / name).write_text(text)
        return [source]

    return write


@pytest.fixture
def paragraphs(data):
    """Records of real text, about 400 characters each."""

    def read(code):
        lines = (data / "answers" / f"xquad-{code}" / "corpus.jsonl").read_text().splitlines()
        text = " ".join(json.loads(line)["text"].replace("\n", " ") for line in lines)
        return [{"id": f"{code}{at}", "text": text[at : at + 400]} for at in range(0, len(text), 400)]

    return read


def state(index):
    settings = read_manifest(index).settings
    return settings.language, settings.multilingual


def found(index, query):
    return {hit.id for hit in Engine.open(index).search(query, mode="keyword").hits}


@pytest.mark.parametrize("language", OTHERS)
def test_a_sentence_tells_the_language(index, language):
    report = add_documents(index, [{"id": "a", "text": OTHERS[language]}], vectors=False)
    assert (report.language, report.recognised, report.multilingual) == (language, True, True)
    assert Engine.open(index).status()["language"] == language
    assert found(index, OTHERS[language][:12]) == {"a"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "red kite flying",
        "Guten Morgen zusammen",
        "Jürgen Müller, François Dubois, José García, Giovanni Rossi, Søren Jensen, Zoë Kowalska, "
        "Wolfgang Schröder, Ludwig van Beethoven, María Fernández, Günther Weiß, Pierre Lefèvre",
        " ".join(f"pg_stat_{n} getValue{n} DEC-00{n} {n}.5" for n in range(50)),
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut "
        "labore et dolore magna aliqua. Ut enim ad minim veniam, quis nostrud exercitation ullamco.",
        "apple banana cherry mango papaya tomato potato pasta pizza salsa taco burrito espresso latte "
        "vanilla cinnamon oregano basil paprika",
    ],
)
def test_thin_evidence_is_english(index, folder, text):
    update_index(index, folder({"a.txt": text}), **PLAIN)
    assert state(index) == ("english", False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("judged/cacm", ("english", False)),
        ("judged/npl", ("english", False)),
        ("answers/xquad-en", ("english", False)),
        ("answers/xquad-de", ("german", True)),
        ("answers/xquad-zh", ("chinese", True)),
    ],
)
def test_real_collections_get_their_language(index, data, name, expected):
    update_index(index, [data / name], **PLAIN)
    assert state(index) == expected


def test_english_prose_does_not_load_the_model(index, sample):
    program = (
        "import sys; from semplex.indexer import update_index;"
        "update_index(sys.argv[1], sys.argv[2:], vectors=False, knowledge=False, ocr=False);"
        "sys.exit('py3langid' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, index, sample], check=True)


def test_a_readme_a_log_and_numbers_do_not_outvote_the_documents(index, folder, paragraphs):
    chance = random.Random(0)
    texts = {
        "0-README.md": " ".join(one["text"] for one in paragraphs("en")[:5]),
        "1-log.txt": "".join(f"{n} the connection was closed by the other side\n" for n in range(40_000)),
        "2-numbers.txt": " ".join(str(chance.random()) for _ in range(20_000)),
    }
    texts |= {f"{one['id']}.txt": one["text"] for one in paragraphs("de")[:20]}
    update_index(index, folder(texts), **PLAIN)
    assert state(index) == ("german", True)


@pytest.mark.parametrize("language", [None, "en"])
@pytest.mark.parametrize(("foreign", "multilingual"), [(6, False), (45, True)])
def test_a_tenth_in_other_languages_is_multilingual(index, paragraphs, language, foreign, multilingual):
    records = paragraphs("en")[: 300 - foreign] + paragraphs("de")[:foreign]
    add_documents(index, records, language=language, **PLAIN)
    assert state(index) == ("english", multilingual)


@pytest.mark.parametrize("first", [{}, {"note.txt": "buy more milk"}, {"note.txt": ENGLISH}])
def test_an_index_that_fills_later_changes_its_language_and_loses_nothing(index, folder, paragraphs, first):
    update_index(index, folder(first), vectors=False)
    add_documents(index, [{"id": "early", "text": "Häusern"}])
    assert state(index) == ("english", False)
    folder({f"{one['id']}.txt": one["text"] for one in paragraphs("de")[:30]})
    report = update_index(index)
    assert (report.added, report.changed, report.deleted) == (30, 0, 0)
    assert state(index) == ("german", True)
    assert "early" in found(index, "Haus")
    assert Engine.open(index).status()["stages"] == ["keyword", "knowledge", "topics"]


def test_an_established_language_stays_until_it_is_asked_to_go(index, paragraphs):
    add_documents(index, paragraphs("en")[: 2 * ESTABLISHED], **PLAIN)
    (note,) = add_documents(index, paragraphs("de")[: 6 * ESTABLISHED]).notes
    assert "--language auto" in note
    assert state(index) == ("english", True)
    assert update_index(index, language="auto").changed == 0
    assert state(index) == ("german", True)


def test_deleting_the_other_languages_ends_multilingual(index, paragraphs):
    german = paragraphs("de")[:10]
    add_documents(index, paragraphs("en")[:30] + german, **PLAIN)
    assert state(index) == ("english", True)
    delete_documents(index, [one["id"] for one in german])
    assert state(index) == ("english", False)


def test_a_given_language_wins_through_updates_and_rebuilds(index, folder):
    update_index(index, folder({"a.txt": GERMAN}), **PLAIN)
    update_index(index, language="en")
    update_index(index, folder({"b.txt": OTHERS["french"]}))
    assert not update_index(index, rebuild=True).recognised
    assert state(index) == ("english", True)


def test_a_rebuild_recognises_a_recognised_language_again(index, folder):
    update_index(index, folder({"a.txt": GERMAN}), **PLAIN)
    update_index(index, folder({"b.txt": ENGLISH, "c.txt": "This is the second of the notes."}))
    assert state(index) == ("german", True)
    update_index(index, rebuild=True)
    assert state(index) == ("english", True)


def test_a_program_may_overrule_a_recognised_language(index):
    add_documents(index, [{"id": "a", "text": f"{GERMAN} chevaux"}], **PLAIN)
    add_documents(index, [{"id": "b", "text": "chevaux"}], language="fr")
    assert found(index, "cheval") == {"a", "b"}


def test_english_given_for_english_text_is_not_multilingual(index, folder):
    update_index(index, folder({"a.txt": ENGLISH}), language="zh", **PLAIN)
    assert state(index) == ("chinese", True)
    update_index(index, language="english")
    assert state(index) == ("english", False)


def test_an_update_without_changes_analyses_nothing_again(index, folder):
    update_index(index, folder({"a.txt": GERMAN}), **PLAIN)
    before = read_manifest(index).settings, read_manifest(index).segments
    for language in (None, "auto"):
        update_index(index, language=language)
        assert (read_manifest(index).settings, read_manifest(index).segments) == before


def test_settings_from_before_recognition_keep_their_language():
    assert not Settings().recognised
    assert Settings(language="french").multilingual


def test_a_vocabulary_waits_for_the_language(index, folder, tmp_path):
    (vocabulary := tmp_path / "words.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<urn:a> a skos:Concept; skos:prefLabel "Brand"@de; skos:altLabel "Feuersbrunst"@de .'
    )
    with pytest.raises(SemplexError, match="labels are in de"):
        update_index(index, folder({"a.txt": ENGLISH}), vocabularies=[vocabulary], vectors=False)
    update_index(index, folder({"a.txt": GERMAN}), vocabularies=[vocabulary], vectors=False)
    assert [hit.id for hit in Engine.open(index).search("Feuersbrunst").hits] == ["a.txt"]


@pytest.mark.parametrize("language", ["chinese", "russian", "hebrew"])
def test_latin_words_in_another_script_are_english(index, language):
    records = [{"id": "a", "text": f"{OTHERS[language]} containers"}, {"id": "b", "text": "the"}]
    add_documents(index, records, **PLAIN)
    assert state(index) == (language, True)
    assert found(index, "the container") == {"a"}


def test_chinese_question_words_do_not_score_but_can_be_found(index):
    texts = {"answer": "败血症是一种严重的感染。", "question": "你在做什么？为什么？有多少？"}
    add_documents(index, [{"id": id, "text": text} for id, text in texts.items()], language="zh", **PLAIN)
    assert found(index, "什么是败血症？") == {"answer"}
    for query in ("什么", '"为什么"', "什么*", "多少"):
        assert found(index, query) == {"question"}
