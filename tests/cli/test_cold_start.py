import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from semplex import core
from semplex.cli.display.compilation import ANNOUNCEMENT
from semplex.indexer import add_documents, delete_documents
from semplex.search import Engine

ONE_KERNEL = """
import click
from semplex.cli.display.compilation import announce_compilation
from semplex.core.ragged import Ragged

with click.Context(click.Command("any")):
    announce_compilation()
    print(Ragged.of([[1], [0, 1]]).transposed(2).values.tolist())
"""


@pytest.fixture
def run_read_only(tmp_path):
    """Run Python on kernels that are installed where nothing can be written, with `tmp_path/home` as home."""
    if sys.platform != "linux":
        pytest.skip("the user's cache is elsewhere")
    package = tmp_path / "site" / "semplex" / "core"
    shutil.copytree(Path(core.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "__pycache__").touch()  # unlike permissions, a file in the way also stops root
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    environment = kept | {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path / "site")}
    return lambda *arguments: subprocess.run(
        [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
    )


def test_a_read_only_install_compiles_once_into_the_home_folder(run_read_only, tmp_path):
    for expected in (ANNOUNCEMENT + "\n", ""):
        done = run_read_only("-c", ONE_KERNEL)
        assert (done.stdout, done.stderr) == ("[1, 0, 1]\n", expected)
    assert list((tmp_path / "home").rglob("*.nbc"))


def test_a_read_only_install_without_a_home_folder_names_the_remedy(run_read_only, tmp_path):
    (tmp_path / "home").touch()
    done = run_read_only("-m", "semplex.cli", "search", "wing")
    assert done.returncode == 1
    assert "NUMBA_CACHE_DIR" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("deleted", [[], ["0"]])
def test_a_query_without_a_typo_does_not_count_the_words_of_the_index(tmp_path, monkeypatch, deleted):
    records = [{"id": str(number), "text": f"Wings stall in trial {number}."} for number in range(20)]
    add_documents(tmp_path, records, vectors=False)
    delete_documents(tmp_path, deleted)
    monkeypatch.setattr(
        "semplex.search.spelling.lexicon._derive", lambda _: pytest.fail("derived the lexicon")
    )
    assert Engine.open(tmp_path).search("wings stall").total == len(records) - len(deleted)
