"""Exports are read back by semplex's own readers, and by the csv module."""

import csv
import io
import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.corpora.formats.references import bibtex as bibtex_reader
from semplex.corpora.records.columns import GUESSED
from semplex.corpora.writers import bibtex, table
from semplex.corpora.writers.record import Record
from semplex.indexer import update_index
from semplex.search import Engine, SemplexError, export
from semplex.search.exporting.formats import FORMATS, all_matches

ALL = "-type:none"
HOSTILE = "=1+1 50% of $5 & #1 a_b {x \\input{y}} ~^ <é> -- `q'' }\nER  - \nTY  - JOUR"


def exported(engine, query, format):
    return export(all_matches(partial(engine.search, query, mode="keyword")), format)


def indexed(folder, *sources):
    update_index(folder, sources, vectors=False, knowledge=False)
    return Engine.open(folder)


def again(engine, query, format, tmp_path):
    path = tmp_path / f"again{FORMATS[format].suffix}"
    path.write_text(exported(engine, query, format), encoding="utf-8", newline="")
    return indexed(tmp_path / "again", path)


def documents(engine):
    hits = engine.search(ALL, 1000).hits
    assert len(hits) == engine.status()["documents"] > 0
    return {hit.id: engine.document(hit.id) for hit in hits}


@pytest.mark.parametrize(("name", "format"), [("biblio.bib", "bibtex"), ("pubmed-zotero.ris", "ris")])
def test_references_come_back_with_their_own_keys_and_fields(data, tmp_path, name, format):
    engine = indexed(tmp_path / "index", data / "files" / "docs" / name)
    before, after = documents(engine), documents(again(engine, ALL, format, tmp_path))
    for old, new in zip(before.values(), after.values(), strict=True):
        assert (new.title, new.passages) == (old.title, old.passages)
        assert new.fields == {"citation_key": new.id} | old.fields


@pytest.mark.parametrize(("name", "format"), [("biblio.bib", "ris"), ("pubmed-zotero.ris", "bibtex")])
def test_references_cross_to_the_other_format(data, tmp_path, name, format):
    engine = indexed(tmp_path / "index", data / "files" / "docs" / name)
    before, after = documents(engine), documents(again(engine, ALL, format, tmp_path))
    for old, new in zip(before.values(), after.values(), strict=True):
        assert new.title == old.title
        for field in ("author", "year", "doi", "abstract"):
            assert new.fields.get(field) == old.fields.get(field)


@pytest.mark.parametrize("format", FORMATS)
def test_the_matches_can_be_indexed_again_and_text_stays_text(engine_of, tmp_path, format):
    records = [
        {
            "_id": f"d{n}",
            "title": HOSTILE,
            "text": f"A quokka smiles {n} times.",
            "author": ["Smith and Sons", "Ó Sé"],
        }
        for n in range(15)
    ]
    engine = engine_of([*records, {"_id": "weak", "text": "It smiles."}], vectors=False, knowledge=False)
    copy = again(engine, "quokka smiles", format, tmp_path)
    assert sorted(hit.id for hit in copy.search("smiles", 50).hits) == sorted(one["_id"] for one in records)
    document = copy.document("d3")
    assert document.title.split() == HOSTILE.split()
    assert document.fields["author"] == ["Smith and Sons", "Ó Sé"]
    assert document.passages[0].text.startswith("A quokka smiles 3 times.")


@given(st.text(st.sampled_from(list("aB \\{}$&%#_~^<>-'`\"@,=é")), min_size=1))
def test_any_title_survives_bibtex(tmp_path_factory, title):
    path = tmp_path_factory.mktemp("bib") / "one.bib"
    path.write_text("".join(bibtex.write([Record("a b", title, "text", "", {}, 1, "")])), encoding="utf-8")
    [document] = bibtex_reader.records(path, GUESSED)
    assert (document.id, document.title) == ("a_b", " ".join(title.split()))


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "'=1"])
def test_no_cell_is_a_formula(cell):
    record = Record(cell, cell, cell, cell, {cell: cell, "n": -2}, 1, cell)
    header, row = csv.reader(io.StringIO("".join(table.write([record]))))
    assert [one for one in header + row if one.lstrip().startswith(tuple("=+-@"))] == ["-2"]


def test_a_later_page_exports_only_its_matches(engine_of):
    engine = engine_of({"a": "red fox", "b": "red fox", "c": "red"}, vectors=False, knowledge=False)
    assert [hit["id"] for hit in json.loads(export(engine.search("red fox", offset=1), "json"))["hits"]] == [
        "b"
    ]
    with pytest.raises(SemplexError, match="csv, bibtex"):
        export(engine.search("red"), "xlsx")
