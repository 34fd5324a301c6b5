"""Serving from read-only copies of an index, as docs/cluster.md describes it."""

import json
import re
import shutil
from urllib.request import urlopen

from semplex.indexer import check_index, update_index


def state(folder):
    return {path: path.stat().st_ctime_ns for path in (folder, *folder.rglob("*"))}


def publish(index, copy, link):
    shutil.copytree(index, copy)
    assert not check_index(copy).faults
    for path in state(copy):
        path.chmod(0o555 if path.is_dir() else 0o444)
    link.with_name("next").symlink_to(copy)
    link.with_name("next").replace(link)
    return state(copy)


def test_a_server_reads_a_copy_and_follows_its_link_to_the_next(start, notes, tmp_path):
    index, link, first, second = (tmp_path / name for name in ("index", "current", "first", "second"))
    update_index(index, [notes], vectors=False)
    published = publish(index, first, link)
    (notes / "whales.md").write_text("The narwhal swims in the ocean.")
    update_index(index)
    shutil.rmtree(notes)
    server = start("serve", "--index", link, "--port", 0)
    address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]

    def search(query):
        with urlopen(f"{address}/api/search?q={query}") as response:
            return {hit["id"] for hit in json.load(response)["hits"] if query in hit["snippet"]}

    assert search("ocean") == {"tides.md"}
    assert state(first) == published
    published = publish(index, second, link)
    assert search("ocean") == {"tides.md", "whales.md"}
    assert state(second) == published


def test_a_copy_that_straddles_a_commit_fails_the_check(notes, tmp_path):
    update_index(tmp_path / "index", [notes], vectors=False)
    copy = shutil.copytree(tmp_path / "index", tmp_path / "copy")
    (notes / "whales.md").write_text("narwhal")
    update_index(tmp_path / "index")
    shutil.copy(tmp_path / "index" / "manifest.json", copy)
    assert check_index(copy).faults
