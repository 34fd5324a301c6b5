import csv

import pytest

from semplex.indexer import update_index


@pytest.mark.parametrize(
    ("collection", "path"), [("files", "docs/scan-image-only.pdf"), ("more-files", "scan-two-column.jpg")]
)
def test_a_real_scan_is_found_by_its_phrase(data, index, found, collection, path):
    file = data / collection / path
    with (data / collection / "expected.tsv").open(encoding="utf-8") as table:
        (phrase,) = (
            row["phrase"] for row in csv.DictReader(table, delimiter="\t") if row["file"] == file.name
        )
    update_index(index, [file], knowledge=False)
    assert [id for id, _ in found(phrase)] == [file.name]
