from semplex.corpora.reading import read_document
from semplex.corpora.records.record import record_document
from semplex.search import Engine

RECORDS = [
    {"id": "a b/é", "title": "Œuvre 語", "text": "One.\n\nTwo 🙂.", "links": ["x", "y"], "year": 1999},
    {"id": "empty", "text": ""},
    {"id": "long", "text": "A sentence of some words. " * 900 + "Zebra.", "tags": ["p", "q"], "open": True},
    {"id": "labelled", "title": "Only a title", "author": ["Noether"], "keywords": ["rings"], "share": 0.5},
]


def test_records_come_back_as_they_were_read(engine_of):
    engine = engine_of(RECORDS)
    assert [engine.document(record["id"]) for record in RECORDS] == list(map(record_document, RECORDS))
    assert engine.document("unknown") is None


def test_files_come_back_with_their_headings_and_links(sample, sample_index):
    engine, folder = Engine.open(sample_index), sample / "articles"
    ids = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    assert ids
    for id, path in ids.items():
        assert engine.document(id) == read_document(path.resolve(), id)


def test_titles_labels_and_the_end_of_a_long_text_are_searchable(engine_of):
    engine = engine_of(RECORDS)
    for query, id in {
        "title": "labelled",
        "noether": "labelled",
        "ring": "labelled",
        "zebra": "long",
    }.items():
        assert engine.search(query).to_json()["hits"][0]["id"] == id
