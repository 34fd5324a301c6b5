import os
import subprocess
import sys

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.files.scan import SourceFile, scan
from semplex.corpora.files.stamp import Stamp
from semplex.corpora.reading import read_document


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("words.")


def found(folder):
    return [file.name for file in scan(folder, folder / "index").files]


def test_a_folder_gives_its_visible_files_in_order(tmp_path):
    make(tmp_path, "z.txt", "a/B.HTML", "r.jsonl.gz", "txt", ".a.md", ".git/a.md", "index/a.txt")
    files = scan(tmp_path, tmp_path / "index").files
    assert [(file.name, file.records) for file in files] == [
        ("a/B.HTML", False),
        ("r.jsonl.gz", True),
        ("txt", False),
        ("z.txt", False),
    ]


def test_a_named_file_is_its_own_source(tmp_path, monkeypatch):
    make(tmp_path, "a/.note.md")
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a/.note.md"
    expected = SourceFile(str(path), ".note.md", Stamp.of(path.stat()), False, is_admitted=True)
    assert scan(path.relative_to(tmp_path), tmp_path / "index").files == [expected]


def test_a_beir_folder_gives_only_its_corpus(tmp_path):
    make(tmp_path, "corpus.jsonl", "README.md")
    assert found(tmp_path) == ["README.md", "corpus.jsonl"]
    make(tmp_path, "queries.jsonl")
    assert found(tmp_path) == ["corpus.jsonl"]


def test_ignore_files_work_as_in_git(tmp_path):
    make(tmp_path, "a.txt", "top.md", "b.md", "build/c.md", "sub/top.md", "sub/keep.txt", "sub/d.txt")
    (tmp_path / ".gitignore").write_bytes(b"\xef\xbb\xbf*.txt\r\n/top.md\r\nbuild/\r\n!\r\n")
    (tmp_path / ".semplexignore").write_text("!a.txt\nb.md")
    (tmp_path / "sub/.gitignore").write_text("!/keep.txt")
    assert found(tmp_path) == ["a.txt", "sub/keep.txt", "sub/top.md"]


def test_generated_twins_are_left_out_only_beside_pages(tmp_path):
    make(tmp_path, "site/a.html", "site/_sources/a.rst.txt", "site/_static/b.html", "notes/_sources/c.txt")
    assert found(tmp_path) == ["notes/_sources/c.txt", "site/a.html"]


def test_links_that_leave_or_loop_and_pipes_are_left_out(tmp_path):
    make(tmp_path, "in/a.txt", "out/b.txt")
    links = {
        "same.txt": "a.txt",
        "b.txt": "../out/b.txt",
        "out": "../out",
        "up": ".",
        "o.txt": "o.txt",
        "x.md": "y",
    }
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    os.mkfifo(tmp_path / "in/pipe.txt")
    assert found(tmp_path / "in") == ["a.txt", "same.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_stay_distinct_and_readable(tmp_path):
    make(tmp_path, os.fsdecode(b"caf\xe8.txt"), os.fsdecode(b"caf\xe9.txt"))
    assert found(tmp_path) == [r"caf\xe8.txt", r"caf\xe9.txt"]
    assert read_document(tmp_path / scan(tmp_path, tmp_path / "index").files[0].path, "a").title == r"caf\xe8"


def test_a_wrong_source_is_explained(tmp_path):
    with pytest.raises(SemplexError, match="does not exist"):
        found(tmp_path / "absent")


def test_parsers_are_not_imported_until_needed(tmp_path):
    code = "import sys, semplex.corpora.files.scan; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert {"chardet", "markdown_it", "pathspec", "selectolax", "yaml"}.isdisjoint(loaded)
