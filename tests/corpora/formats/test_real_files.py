"""Files from other projects' test suites, each with a phrase that it is known to hold."""

import csv
import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner

from semplex.cli.main import main
from semplex.core.errors import SemplexError
from semplex.corpora.reading import read_document
from semplex.indexer import update_index
from semplex.search import Engine

REFUSED = {
    "scan-image-only.pdf": ("scan", "OCR"),
    "password-protected.pdf": ("locked", "without the password"),
}


@pytest.fixture(scope="module")
def folder(data):
    return data / "files" / "docs"


@pytest.fixture(scope="module")
def phrases(data):
    with (data / "files" / "expected.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["file"]: row["phrase"] for row in rows if row["file"] not in REFUSED}


@pytest.fixture(scope="module")
def index(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "index"
    update_index(path, [folder], knowledge=False, ocr=False)
    return path


def test_every_phrase_is_in_the_text_of_its_file(folder, phrases):
    def text(name):
        document = read_document(folder / name, name)
        return " ".join(" ".join([document.title, *(it.text for it in document.passages)]).split())

    assert [name for name, phrase in phrases.items() if phrase not in text(name)] == []


def test_every_phrase_finds_its_file(index, phrases):
    engine = Engine.open(index)
    files = {entry.origin: entry.id for entry in engine.snapshot.catalogue.entries}

    def file_of(hit):
        segment, row = engine.snapshot.locate(engine.snapshot.find_one(hit.id))
        return files[segment.content.origins[row]]

    found = {name: list(map(file_of, engine.search(phrase, k=3).hits)) for name, phrase in phrases.items()}
    assert {name: ids for name, ids in found.items() if name not in ids} == {}


def test_status_lists_the_unreadable_files_with_reason_and_remedy(index):
    status = CliRunner().invoke(main, ["status", "--index", str(index), "--json"])
    reasons = {file["id"]: file["reason"] for file in json.loads(status.stdout)["skipped"]}
    assert reasons.keys() == REFUSED.keys()
    for name, (reason, remedy) in REFUSED.items():
        assert reason in reasons[name]
        assert remedy in reasons[name]


@pytest.mark.parametrize(("query", "page"), [("implemented using dense", 1), ("extractive QA setting", 2)])
def test_a_hit_in_a_pdf_names_its_page(index, query, page):
    hit = Engine.open(index).search(f'"{query}"').hits[0]
    assert (hit.id, hit.passage.page) == ("paper-two-column.pdf", page)


@pytest.mark.parametrize("name", ["paper-layoutparser.pdf", "copy-protected.pdf"])
def test_a_paper_without_metadata_has_its_printed_title(folder, name):
    title = "LayoutParser: A Unified Toolkit for Deep Learning Based Document Image Analysis"
    assert read_document(folder / name, name).title == title


@pytest.mark.parametrize(
    "name", ["memo.pdf", "tables.docx", "autogen-slides.pptx", "stanley-cups.xlsx", "simple.odt", "text.rtf"]
)
def test_a_file_with_changed_bytes_is_read_or_refused_clearly(folder, tmp_path, name):
    chance = random.Random(name)
    for _ in range(60):
        content = bytearray((folder / name).read_bytes())
        for _ in range(4):
            content[chance.randrange(len(content))] = chance.randrange(256)
        (tmp_path / name).write_bytes(content)
        with suppress(SemplexError):
            assert read_document(tmp_path / name, name).title
