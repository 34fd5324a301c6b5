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
