"""version-1-mail.tar.gz is an index that release 0.1.0 built, with its source. Never regenerate it.

It holds each mailbox and reference file as one document, graded 2 for "flight". A file named `one` has one
message or entry, and a file named `two` has two, of which the mailbox's first is most of its text.
"""

import shutil
import tarfile
from pathlib import Path

import pytest

from semplex.indexer import check_index, update_index
from semplex.indexer.judgments import Judgments
from semplex.search import Engine

FILES = ["one.mbox", "two.mbox", "one.bib", "two.ris"]
STRANDED = ["two.mbox", "two.ris", "uploads/two.bib"]


@pytest.fixture
def index(tmp_path):
    with tarfile.open(Path(__file__).with_name("version-1-mail.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "index"


def found(index, query):
    return [hit.id for hit in Engine.open(index).search(query, mode="keyword").hits]


def noted(report):
    return [note.split()[3] for note in report.notes if note.startswith("The grades on")]


def assert_regraded(index, report):
    (kite,) = found(index, "kite")
    assert kite.startswith("one.mbox#")
    assert Judgments(index).grades("flight") == dict.fromkeys([kite, "roe", "spar", *STRANDED], 2)
    assert noted(report) == STRANDED


def test_a_grade_moves_only_where_one_document_can_be_meant(index):
    assert_regraded(index, update_index(index))


def test_the_note_is_repeated_until_its_remedy_is_followed(index):
    update_index(index)
    assert noted(report := update_index(index)) == STRANDED
    qrels = Judgments(index).qrels
    assert str(qrels) in report.notes[-1]
    qrels.write_text("".join(line for line in qrels.read_text().splitlines(True) if "two." not in line))
    assert noted(update_index(index)) == []


def test_it_is_whole_while_its_source_is_away_and_is_split_once_that_is_back(index, tmp_path_factory):
    away = shutil.move(index.parent / "post", tmp_path_factory.mktemp("away"))
    before = {id: Engine.open(index).document(id) for id in FILES}
    assert all(before.values())
    assert check_index(index).ok
    assert noted(update_index(index)) == ["uploads/two.bib"]
    assert {id: Engine.open(index).document(id) for id in FILES} == before
    assert found(index, "balloon") == ["two.mbox"]
    assert_regraded(index, update_index(index, [away]))


def test_a_grade_does_not_pass_to_the_one_message_that_is_left_of_two(index):
    box = index.parent / "post" / "two.mbox"
    text = box.read_text()
    box.write_text(text[: text.rindex("From ann@example.org Sat")].ljust(len(text)))  # known by its size
    assert "two.mbox" in noted(update_index(index))
