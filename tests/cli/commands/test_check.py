import json
from pathlib import Path


def test_check_counts_the_files_of_an_intact_index(semplex, report, notes):
    semplex("index", notes)
    sizes = [path.stat().st_size for path in Path(".semplex").glob("*.semplex")]
    assert report("check") == {"ok": True, "files": len(sizes), "bytes": sum(sizes), "faults": []}
    assert "intact" in semplex("check").stdout


def test_check_names_every_damaged_file_and_the_remedy(semplex, notes):
    semplex("index", notes)
    missing, cut, *_ = Path(".semplex").glob("*.semplex")
    missing.unlink()
    cut.write_bytes(b"")
    faults = json.loads(semplex("check", "--json", status=1).stdout)["faults"]
    assert {one["file"]: one["fault"] for one in faults} == {
        missing.name: "is missing",
        cut.name: "fails its checksum",
    }
    result = semplex("check", status=1)
    assert cut.name in result.stdout
    assert "--rebuild" in result.stderr


def test_check_without_an_index_says_so(semplex):
    assert "no index" in semplex("check", status=1).stderr
