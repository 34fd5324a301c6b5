import pytest

from semplex.indexer import SemplexError, add_documents, delete_documents, update_index
from semplex.search import Engine


def found(index, query):
    return [hit.id for hit in Engine.open(index).search(query, mode="keyword").hits]


@pytest.fixture
def index(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("glider")
    update_index(tmp_path / "index", [tmp_path / "notes"])
    return tmp_path / "index"


def test_records_create_an_index_and_replace_each_other(tmp_path):
    add_documents(tmp_path / "new", [{"id": 7, "text": "balloon", "year": 1783}])
    report = add_documents(tmp_path / "new", [{"id": "7", "text": "airship"}])
    assert (report.documents, report.added, report.changed) == (1, 0, 1)
    assert (found(tmp_path / "new", "balloon"), found(tmp_path / "new", "airship")) == ([], ["7"])
    assert delete_documents(tmp_path / "new", [7, "unknown"]).deleted == 1
    assert found(tmp_path / "new", "airship") == []


def test_they_survive_updates_and_rebuilds_whole(index):
    add_documents(index, [{"id": "x", "title": "T", "text": "balloon", "links": ["a.txt"], "tags": ["air"]}])
    before = Engine.open(index).document("x")
    update_index(index)
    update_index(index, rebuild=True)
    assert before.fields == {"keywords": ["air"]}
    assert Engine.open(index).document("x") == before


def test_a_rebuild_refuses_to_lose_them_to_damage(index):
    add_documents(index, [{"id": "x", "text": "balloon"}])
    for file in index.glob("content-*"):
        file.write_bytes(b"")
    with pytest.raises(SemplexError, match="only copy"):
        update_index(index, rebuild=True)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"id": "x", "text": "balloon"}, {"id": "x", "text": "kite"}], "Record 2.*twice"),
        ([{"id": "x", "text": "balloon"}, "kite"], "Record 2.*no mapping"),
        ([{"id": "x", "text": "balloon"}, {"id": "a.txt", "text": "kite"}], "comes from a file"),
    ],
)
def test_a_bad_record_adds_nothing(index, records, message):
    with pytest.raises(SemplexError, match=message):
        add_documents(index, records)
    assert found(index, "balloon kite glider") == ["a.txt"]
