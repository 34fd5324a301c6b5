import subprocess
import tempfile
from pathlib import Path

from semplex.indexer import check_index, update_index
from semplex.indexer.sources.uploads import create_empty_index
from semplex.indexer.updater import Updater
from semplex.search import Engine
from semplex.web.app import create_app


def sh(command):
    subprocess.run(command, shell=True, check=True)


def unmounting():
    sh("mkdir -p disk media/usb media/auto && mount -t tmpfs none disk && cd disk && mkdir a b c")
    sh("echo kite | tee disk/a/1.txt disk/b/2.txt disk/c/3.txt media/own.txt && mkdir whole")
    mount = (
        "mkdir -p media/auto; mount -B disk/a media/usb; mount -B disk/b media/auto; mount -B disk/c whole"
    )
    sh(mount)
    assert update_index("index", ["media", "whole"]).documents == 4
    sh("umount media/usb media/auto whole && rmdir media/auto && echo glider > media/usb/stray.txt")
    assert update_index("index").documents == 5
    unavailable = Engine.open("index").status()["unavailable"]
    assert [Path(part["path"]).name for part in unavailable] == ["auto", "usb", "whole"]
    sh(f"{mount} && rm whole/3.txt")
    assert update_index("index").documents == 3
    assert Engine.open("index").status()["unavailable"] == []


def test_a_real_unmount_deletes_nothing_and_a_real_deletion_does(with_mounts):
    with_mounts(unmounting)


def full_disk():
    sh("mkdir disk scratch && mount -t tmpfs -o size=1m none disk && mount -t tmpfs -o size=3m none scratch")
    tempfile.tempdir = str(Path("scratch").absolute())
    create_empty_index(index := Path("disk/index"))
    with Updater(index) as updater:
        client = create_app(Engine.open(index), updater=updater).test_client()

        def send(method, text):
            body = (
                b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n%b\r\n--x--'
                % text
            )
            kind = "multipart/form-data; boundary=x"
            answer = client.open("/api/uploads?name=a.txt", method=method, data=body, content_type=kind)
            return answer.status_code, answer.json.get("error", "")

        assert send("POST", b"kite")[0] == 202
        for method in ("POST", "PUT"):
            status, error = send(method, b"glider " * 300_000)
            assert (status, "No space left" in error) == (400, True), error
            status, error = send(method, b"glider " * 600_000)
            assert (status, "disk is full" in error) == (507, True), error
        assert [file.read_bytes() for file in index.glob("uploads/*/*")] == [b"kite"]
        updater.request().result()
        assert send("PUT", b"glider " * 90_000)[0] == 202  # it fits, and its index does not
        assert "No space left" in str(updater.request().exception())
        assert check_index(index).ok
        assert Engine.open(index).search("kite").total == 1
        sh("mount -o remount,size=64m disk")
        updater.request().result()
        assert [hit.id for hit in Engine.open(index).search("kite glider").hits] == ["uploads/a.txt"]
        assert Engine.open(index).search("glider").total == 1


def test_a_full_disk_during_an_upload_is_explained_and_loses_nothing(with_mounts):
    with_mounts(full_disk)
