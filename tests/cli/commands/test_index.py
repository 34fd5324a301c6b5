import os
import pty
from contextlib import suppress
from pathlib import Path

import pytest


def index_files():
    return {path: path.read_bytes() for path in Path(".semplex").iterdir()}


def test_progress_goes_to_standard_error_by_stage(semplex, notes):
    result = semplex("index", notes)
    assert result.stdout == (
        "The index holds 3 documents: 3 added, 0 changed, 0 deleted, 0 skipped.\n"
        "Language: English (recognised).\n"
    )
    assert result.stderr.index("Reading") < result.stderr.index("Mining concepts")
    assert "\x1b" not in result.stderr


def test_a_terminal_gets_progress_bars(start, notes):
    screen, terminal = pty.openpty()
    process = start("index", notes, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux reports the end
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert process.wait() == 0
    assert b"Mining concepts" in shown
    assert b"100%" in shown


def test_a_second_run_picks_up_changes(report, notes):
    report("index", notes)
    (notes / "tides.md").unlink()
    (notes / "wings.md").write_text("Flaps add lift.")
    (notes / "stars.txt").write_text("Stars burn hydrogen.")
    counts = {"documents": 3, "added": 1, "changed": 1, "deleted": 1}
    language = {"language": "english", "recognised": True, "multilingual": False}
    assert report("index", "--no-vectors") == counts | language | {"skipped": [], "notes": [], "left_out": 0}


def test_settings_are_remembered(report, notes):
    report("index", notes, "--no-knowledge", "--min-cocitations", 2)
    report("index", "--rebuild")
    assert report("status")["stages"] == ["keyword"]
    report("index", "--knowledge")
    assert [report("links")[key] for key in ("links", "endorsed", "top")] == [2, 0, []]


def test_a_forgotten_source_leaves_the_index(report, notes):
    Path("stars.txt").write_text("Stars burn hydrogen.")
    assert report("index", notes, "stars.txt")["documents"] == 4
    assert report("index", "--forget", notes)["documents"] == 1


def test_skipped_files_are_summarised_and_status_lists_them_all(semplex, notes):
    for number in range(12):
        (notes / f"broken{number:02}.jsonl.gz").write_bytes(b"not gzip")
    result = semplex("index", notes)
    assert "12 skipped" in result.stdout
    assert "broken00" in result.stderr
    assert "2 more" in result.stderr
    assert semplex("status").stdout.count("Skipped") == 12


@pytest.mark.parametrize(("source", "cause"), [("absent", "absent does not exist"), ("bad.jsonl", "line 2")])
def test_a_bad_source_is_named_and_leaves_the_index_as_it_was(semplex, notes, source, cause):
    semplex("index", notes)
    before = index_files()
    Path("bad.jsonl").write_text('{"_id": "1", "text": "fine"}\n{"_id": "2", "text": \n')
    message = semplex("index", source, status=1).stderr
    assert source in message
    assert cause in message
    assert index_files() == before


@pytest.mark.parametrize("command", [["search", "wing"], ["status"], ["links"], ["index"]])
def test_damage_to_any_file_names_a_remedy_that_works(semplex, report, notes, command):
    semplex("index", notes)
    for path, content in index_files().items():
        if content:
            path.write_bytes(content[: len(content) // 2])
            before = index_files()
            assert "--rebuild" in semplex(*command, status=1).stderr, path
            assert index_files() == before
            path.write_bytes(content)
    for path in index_files():
        path.write_bytes(b"")
    assert report("index", "--rebuild", notes)["documents"] == 3


def test_a_file_is_refused_as_the_index_folder(semplex, notes):
    Path("diary").write_text("mine")
    assert "diary" in semplex("index", notes, "--index", "diary", status=1).stderr
    assert "diary" in semplex("status", "--index", "diary", status=1).stderr
    assert Path("diary").read_text() == "mine"
