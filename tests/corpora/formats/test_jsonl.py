import gzip
import json
import random

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document, Passage
from semplex.corpora.reading import read_records

GOOD = b'{"_id": "1", "text": "fine"}\n'


def records(folder, content, name="records.jsonl"):
    (folder / name).write_bytes(content)
    return list(read_records(folder / name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        '{"_id": "7", "title": "Café", "text": "crème"}',
        '{"_id": "7", "title": "Café", "text": "crème", "metadata": {}}',
        '{"ID": 7, "Title": "Café", "Body": "crème", "note": null}',
        '{"docid": 7.0, "title": "Café", "contents": ["crème"], "abstract": null, "links": null}',
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(tmp_path, line, encoding):
    content = f"\r\n{line}\r\n  \r\n".encode(encoding)
    expected = [Document("7", "Café", (Passage("crème"),))]
    assert records(tmp_path, content) == expected
    assert records(tmp_path, gzip.compress(content), "R.JSONL.GZ") == expected


def test_links_and_other_keys_are_kept(tmp_path):
    line = b'{"id": 0, "title": null, "text": "", "links": [2, "b", 2], "metadata": {"year": 1999}, "n": 3}'
    assert records(tmp_path, line) == [
        Document("0", "", (), ("2", "b"), {"year": 1999, "date": "1999", "n": 3})
    ]


def test_an_abstract_and_a_body_are_both_read(tmp_path):
    [record] = records(tmp_path, b'{"id": "a", "body": "long", "abstract": "short"}')
    assert record.passages == (Passage("short"), Passage("long"))


def test_an_accent_far_into_an_ascii_file_survives(tmp_path):
    found = records(tmp_path, GOOD * 10_000 + '{"_id": "2", "text": "é"}'.encode())
    assert found[-1].passages == (Passage("é"),)


def test_a_change_of_encoding_is_named_by_line(tmp_path):
    with pytest.raises(SemplexError, match=r"line 10001: .*UTF-8"):
        records(tmp_path, GOOD * 10_000 + b'{"_id": "2", "text": "\xe9"}')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"_id": "2", "text": "cut', "whole JSON object"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"text": "x"}', "no id"),
        (b'{"_id": "", "text": "x"}', "no id"),
        (b'{"_id": [1], "text": "x"}', "cannot be an id"),
        (b'{"_id": "2", "words": "x"}', "no text"),
        (b'{"_id": "2", "text": {"a": 1}}', "holds an object"),
        pytest.param(b'{"a":' * 5000, "JSON object", id="deep"),
    ],
)
def test_a_malformed_record_is_named_by_file_and_line(tmp_path, line, cause):
    with pytest.raises(SemplexError, match=rf"records\.jsonl, line 3: .*{cause}"):
        records(tmp_path, GOOD + b"\n" + line + b"\n" + GOOD)


@pytest.mark.parametrize("content", [gzip.compress(GOOD * 100)[:-12], GOOD])
def test_a_damaged_archive_is_reported(tmp_path, content):
    with pytest.raises(SemplexError, match="damaged"):
        records(tmp_path, content, "records.jsonl.gz")


def test_records_match_the_standard_json_parser(tmp_path):
    rng = random.Random(1)
    written = ["x" + "".join(rng.choices('ab "\\é語\u2028\x85😀', k=30)) + "x" for _ in range(200)]
    lines = [json.dumps({"_id": str(n), "text": text}, ensure_ascii=n % 2) for n, text in enumerate(written)]
    assert [record.passages[0].text for record in records(tmp_path, "\n".join(lines).encode())] == written
