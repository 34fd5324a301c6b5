import shutil
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner
from PIL import Image

from semplex.cli.main import main
from semplex.corpora.files.fault import Fault
from semplex.indexer import check_index, update_index
from semplex.indexer.executors import pages as local_pages
from semplex.indexer.job import Supervisor
from semplex.indexer.judgments import Judgments
from semplex.indexer.scans import stage
from semplex.indexer.storage.manifest import read_manifest
from semplex.indexer.vectors.stage import EMBEDDING
from semplex.search import Engine

pytestmark = pytest.mark.usefixtures("recognised")

IMPORTED = """
import sys
from semplex.indexer import update_index
update_index(sys.argv[1], [sys.argv[2]], knowledge=False, vectors=False)
print(*sys.modules.keys() & {"rapidocr", "cv2", "PIL"})
"""


class Pausing(Supervisor):
    def wants_pause(self):
        return True


def stages(index):
    return Engine.open(index).status()["stages"]


def counts(report):
    return report.added, report.changed, report.deleted


def is_on_disk(index, word):
    return any(word.encode() in path.read_bytes() for path in index.iterdir() if path.is_file())


def test_a_hit_has_the_page_of_its_scan(folder, index, scan, found):
    scan("mixed.pdf", (None, "typed preface"), "glider", ("rocket", "Exhibit 12"))
    scan("fax.tif", "", "glider")
    scan("note.png", "glider")
    report = update_index(index, [folder])
    assert found("glider") == [("fax.tif", 2), ("mixed.pdf", 2), ("note.png", 0)]
    assert found("rocket") == found("Exhibit 12") == [("mixed.pdf", 3)]
    assert found("preface") == [("mixed.pdf", 1)]
    assert (counts(report), report.skipped) == ((3, 0, 0), [])
    assert stages(index) == ["keyword", "knowledge", "topics", "scans"]
    assert check_index(index).ok


def test_a_private_key_in_a_picture_is_withheld(folder, index, scan, found, monkeypatch):
    shown = f"Login ---BEGIN RSA PRIVATE KEY-- sesame{'Qz9/' * 9} sesame 0= --END RSA PRIVATE KEY---- notes"
    monkeypatch.setattr(local_pages, "recognise_isolated", lambda *_: shown)
    scan("terminal.png", "glider")
    update_index(index, [folder])
    assert found("login") == found("notes") == [("terminal.png", 0)]
    assert not is_on_disk(index, "sesame")


def test_photographs_and_icons_are_neither_documents_nor_faults(folder, index, scan, recognised):
    scan("photo.jpg", "")
    Image.new("RGB", (64, 64)).save(folder / "icon.png")
    report = update_index(index, [folder])
    generation = read_manifest(index).generation
    update_index(index)
    assert (report.documents, report.skipped, recognised) == (0, [], [""])
    assert read_manifest(index).generation == generation


@pytest.mark.parametrize("page", ["", (None, "")])
def test_a_pdf_in_which_nothing_is_found_is_listed(folder, index, scan, page):
    scan("blank.pdf", page)
    report = update_index(index, [folder])
    assert (report.documents, ["OCR finds none" in one.reason for one in report.skipped]) == (0, [True])


@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_an_unchanged_page_is_recognised_once(folder, index, scan, found, recognised, name, tmp_path):
    scan(name, "glider", "rocket")
    update_index(index, [folder])
    update_index(index, rebuild=True)
    (folder / name).rename(folder / f"b{name}")
    update_index(index)
    copy = shutil.copytree(folder.parent, tmp_path / "copy")
    update_index(copy / "index")
    scan(f"b{name}", "balloon", "zeppelin", "glider")
    assert counts(update_index(index)) == (0, 1, 0)
    assert sorted(recognised) == ["balloon", "glider", "rocket", "zeppelin"]
    assert (found("glider"), found("glider", copy / "index")) == ([(f"b{name}", 3)], [(f"b{name}", 1)])
    assert not is_on_disk(index, "rocket")


def test_the_text_stays_searchable_with_its_vectors_through_a_rebuild_and_a_touch(
    default_model, folder, index, scan, found
):
    scan("a.pdf", "glider")
    update_index(index, [folder])
    assert stages(index) == ["keyword", "knowledge", "topics", "vectors", "scans"]

    def watch(step, done, total):
        assert step not in (EMBEDDING, stage.RECOGNISING)
        assert found("glider") == [("a.pdf", 1)]

    update_index(index, rebuild=True, progress=watch)
    (folder / "a.pdf").touch()
    assert counts(update_index(index, progress=watch)) == (0, 0, 0)
    assert stages(index) == ["keyword", "knowledge", "topics", "vectors", "scans"]


def test_the_text_of_a_deleted_file_leaves_the_disk(folder, index, scan):
    scan("a.png", "glider")
    scan("b.png", "rocket")
    update_index(index, [folder])
    (folder / "a.png").unlink()
    assert counts(update_index(index)) == (0, 0, 1)
    assert (is_on_disk(index, "glider"), is_on_disk(index, "rocket")) == (False, True)


def test_an_unavailable_source_keeps_its_scans(folder, index, scan, found, recognised):
    scan("a.png", "glider")
    update_index(index, [folder])
    away = folder.rename(folder.with_name("away"))
    update_index(index, rebuild=True)
    assert found("glider") == [("a.png", 0)]
    away.rename(folder)
    update_index(index)
    assert (found("glider"), recognised) == ([("a.png", 0)], ["glider"])


def test_no_ocr_is_remembered_and_lists_a_scanned_pdf(folder, index, scan, found, recognised):
    def run(*options):
        assert CliRunner().invoke(main, ["index", "--index", str(index), *options]).exit_code == 0

    scan("a.pdf", "glider")
    scan("b.png", "rocket")
    run(str(folder), "--no-ocr")
    (skipped,) = update_index(index).skipped
    assert (skipped.id, "--ocr" in skipped.reason, recognised) == ("a.pdf", True, [])
    for option, hits in [("--ocr", [("a.pdf", 1)]), ("--no-ocr", []), ("--ocr", [("a.pdf", 1)])]:
        run(option)
        assert (found("glider"), "scans" in stages(index)) == (hits, bool(hits))
    assert (sorted(recognised), update_index(index).skipped) == (["glider", "rocket"], [])


def test_an_interrupted_stage_goes_on_where_it_was(folder, index, scan, found, recognised):
    def interrupt(step, done, total):
        if (step, done) == (stage.RECOGNISING, 1):
            raise KeyboardInterrupt

    scan("a.pdf", "glider", "rocket", "balloon")
    with pytest.raises(KeyboardInterrupt):
        update_index(index, [folder], progress=interrupt)
    assert "scans" not in stages(index)
    assert counts(update_index(index)) == (1, 0, 0)
    assert (found("glider"), recognised.count("glider")) == ([("a.pdf", 1)], 1)


def test_text_that_was_recognised_but_not_committed_is_indexed_next_time(
    folder, index, scan, found, recognised
):
    def interrupt(step, done, total):
        if step == "Analysing":
            raise KeyboardInterrupt

    scan("a.pdf", "glider")
    with pytest.raises(KeyboardInterrupt):
        update_index(index, [folder], progress=interrupt)
    update_index(index)
    assert (found("glider"), recognised) == ([("a.pdf", 1)], ["glider"])


def test_the_stage_gives_way_within_a_page_and_does_not_begin_it_again(
    folder, index, scan, found, recognised, monkeypatch
):
    may_end, recognise = threading.Event(), local_pages.recognise_isolated
    monkeypatch.setattr(
        local_pages, "recognise_isolated", lambda *page: may_end.wait(60) and recognise(*page)
    )
    scan("a.png", "glider")
    assert "not all read yet" in update_index(index, [folder], supervisor=Pausing()).notes[-1]
    may_end.set()
    update_index(index)
    assert (found("glider"), recognised) == ([("a.png", 0)], ["glider"])


def test_finished_files_are_searchable_while_others_wait(folder, index, scan, found, monkeypatch):
    monkeypatch.setattr(stage, "PUBLISHING_SECONDS", 0)
    monkeypatch.setattr(stage, "PUBLISHING_SHARE", float("inf"))
    scan("book.pdf", "rocket", "balloon")
    scan("letter.pdf", "glider")
    seen = {}
    report = update_index(
        index, [folder], progress=lambda *at: at[2] == 3 and seen.update({at[1]: found("glider")})
    )
    assert (seen[2], counts(report)) == ([("letter.pdf", 1)], (2, 0, 0))


def test_a_file_that_changes_during_ocr_lends_no_text_to_its_old_pages(folder, index, scan, found):
    def swap(step, done, total):
        if (step, done) == (stage.RECOGNISING, 0):
            scan("a.png", "rocket")

    scan("a.png", "glider")
    update_index(index, [folder], progress=swap)
    scan("a.png", "glider")
    update_index(index)
    assert (found("glider"), found("rocket")) == ([("a.png", 0)], [])


def test_a_page_that_fails_costs_only_itself_until_a_rebuild(folder, index, scan, found, monkeypatch):
    recognise = local_pages.recognise_isolated
    scan("a.pdf", "glider", "rocket")
    with monkeypatch.context() as patch:
        patch.setattr(
            local_pages, "recognise_isolated", lambda *at: Fault("Why.") if at[1] == 2 else recognise(*at)
        )
        update_index(index, [folder])
    assert [one.reason for one in update_index(index).skipped] == ["OCR failed on page 2. Why."]
    assert found("glider") == [("a.pdf", 1)]
    assert (update_index(index, rebuild=True).skipped, found("rocket")) == ([], [("a.pdf", 2)])


def test_a_rebuild_replaces_damaged_transcripts(folder, index, scan, found):
    scan("a.png", "glider")
    update_index(index, [folder])
    (index / read_manifest(index).transcripts[0].name).write_bytes(b"damaged")
    update_index(index, rebuild=True)
    assert (found("glider"), check_index(index).ok) == ([("a.png", 0)], True)


def test_an_index_without_scans_pays_nothing(folder, index, scan):
    scan("typed.pdf", (None, "typed preface"))
    run = subprocess.run([sys.executable, "-c", IMPORTED, index, folder], capture_output=True, check=True)
    manifest = read_manifest(index)
    assert (run.stdout.split(), manifest.generation, manifest.scans, stages(index)) == (
        [],
        1,
        None,
        ["keyword"],
    )


def test_grades_follow_a_renamed_scan(folder, index, scan):
    scan("a.pdf", "glider")
    update_index(index, [folder])
    Judgments(index).grade("glider", "a.pdf", 2)
    (folder / "a.pdf").rename(folder / "b.pdf")
    update_index(index)
    grades = "".join(path.read_text() for path in Judgments(index).folder.rglob("*.tsv"))
    assert ("b.pdf" in grades, "a.pdf" in grades) == (True, False)
