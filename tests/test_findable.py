"""Every word that a reader sees is found, in real files and in the kinds of fault that users report."""

import csv

import pytest

from semplex.indexer import update_index
from semplex.search import Engine


def expected(folder):
    with (folder / "expected.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("vectors", [False, True])
def test_each_kind_finds_its_document_first(data, tmp_path, default_model, vectors):
    missed = []
    for kind in expected(data / "findable"):
        update_index(tmp_path / kind["folder"], [data / "findable" / kind["folder"]], vectors=vectors)
        hits = Engine.open(tmp_path / kind["folder"]).search(kind["query"]).hits
        if not hits or hits[0].id != kind["first"]:
            missed.append((kind["folder"], [hit.id for hit in hits]))
    assert missed == []


def test_every_real_file_but_the_locked_one_is_found_by_its_phrase(data, tmp_path):
    report = update_index(tmp_path, [data / "files" / "docs", data / "more-files"], vectors=False)
    engine = Engine.open(tmp_path)
    files = {entry.origin: entry.id for entry in engine.snapshot.catalogue.entries}

    def files_with(phrase):
        for hit in engine.search(f'"{phrase}"').hits:
            segment, row = engine.snapshot.locate(engine.snapshot.find_one(hit.id))
            yield files[segment.content.origins[row]]

    rows = expected(data / "files") + expected(data / "more-files")
    missed = [row["file"] for row in rows if row["file"] not in files_with(row["phrase"])]
    assert missed == [one.id for one in report.skipped] == ["password-protected.pdf"]
