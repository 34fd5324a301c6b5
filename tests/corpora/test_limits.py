"""Large input is read, or refused, by a process that has little memory."""

import gzip
import json
import subprocess
import sys

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.reading import read_document, read_records
from semplex.corpora.records.record import record_document

LONGEST = 16_000_000
CAP_MB = 200
CAPPED = """
import resource, sys
from pathlib import Path
from semplex.core.errors import SemplexError
from semplex.corpora.files.ignoring import IgnoreRules
from semplex.corpora.querysets.queryset import read_queries
from semplex.corpora.reading import read_document, read_records
from semplex.corpora.vocabularies.synonyms import read_synonyms

resource.setrlimit(resource.RLIMIT_DATA, ({cap}, {cap}))
path = Path(sys.argv[1])
try:
    print({expression})
except SemplexError as error:
    print(error)
"""
COUNT = "sum(1 for _ in read_records(path))"
WORDS = "sum(len(passage.text.split()) for passage in read_document(path, 'id').passages)"
MEGABYTE = "wing flap " * 100_000
LINES = ("wing flap " * 99 + "wing flap\n") * 1_000


@pytest.fixture
def capped(tmp_path):
    """What an expression gives for a file of `head`, then `body` so many times, then `tail`."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")

    def capped(expression, name, head, body, times, tail=""):
        path = tmp_path / name
        with (gzip.open if name.endswith(".gz") else open)(path, "wt", encoding="utf-8") as file:
            file.writelines([head, *[body] * times, tail])
        code = CAPPED.format(cap=CAP_MB << 20, expression=expression)
        done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
        path.unlink()
        assert done.returncode == 0, done.stderr
        return done.stdout.strip().replace(str(path), name)

    return capped


@pytest.mark.parametrize(
    ("name", "head", "body", "expression"),
    [
        ("a.jsonl", '{"_id": "1", "text": "a"}\n{"text": "', MEGABYTE, COUNT),
        ("a.csv", "id,text\n1,", MEGABYTE, COUNT),
        ("quoted.csv", 'id,text\n1,"', LINES, COUNT),
        ("cells.csv", 'id,text\n1,"', LINES + '","', COUNT),
        ("a.tsv", "id\ttext\n1\t", MEGABYTE, COUNT),
        ("a.trec", "\n<DOC><DOCNO>1</DOCNO>\n", LINES, COUNT),
        ("a.bib", "@misc{a, title={A}}\n@misc{b, abstract={\n", LINES, COUNT),
        ("a.ris", "\nTY  - JOUR\nAB  - ", LINES, COUNT),
        ("queries.tsv", "1\tlift\n2\t", MEGABYTE, "read_queries(path)"),
        ("synonyms.txt", "car, auto\n", MEGABYTE, "read_synonyms(path)"),
    ],
    ids=lambda value: value[:12],
)
def test_a_record_larger_than_memory_is_refused_by_its_line(capped, name, head, body, expression):
    message = capped(expression, name, head, body, CAP_MB)
    assert message.startswith(f"{name}, line 2: ")
    assert "over 16,000,000 characters. Split" in message


def test_an_endless_pattern_in_an_ignore_file_is_refused(capped):
    rules = "IgnoreRules().entering(path.parent, '', [path.name])"
    assert "line 2: the line is over 100,000" in capped(rules, ".gitignore", "*.log\n", MEGABYTE, CAP_MB)


def test_a_long_record_in_json_is_refused_before_it_is_parsed(capped):
    message = capped(COUNT, "a.json", '[{"text": "a"}, {"text": [', "[]," * 1_000_000, 10, "[]]}]")
    assert message.startswith("a.json, record 2: the record is over 16,000,000 characters.")


def test_json_of_millions_of_empty_objects_is_refused(capped):
    assert "over 5,000,000 records" in capped(COUNT, "a.json", "[", "{}," * 1_000_000, 5, "{}]")


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ('{"text": "', MEGABYTE),
        ("", '{"text": "a"}\n' * 70_000),
        ("".join(f'{{"text": "{n * n}"}}\n' for n in range(20_000)), " " * 999_999 + "\n"),
    ],
    ids=["one record", "many records", "after a usual start"],
)
def test_a_gzip_bomb_is_refused(capped, head, body):
    message = capped(COUNT, "a.jsonl.gz", head, body, 120)
    assert message.startswith("a.jsonl.gz, line ")
    assert "over 100 times its size" in message


def test_a_small_gzipped_file_may_be_repetitive(capped):
    assert capped(COUNT, "a.jsonl.gz", "", json.dumps({"text": MEGABYTE}) + "\n", 20) == "20"


@pytest.mark.parametrize(
    ("name", "head", "body"),
    [("a.jsonl", "", json.dumps({"text": MEGABYTE * 2}) + "\n"), ("a.csv", "text\n", MEGABYTE * 2 + "\n")],
    ids=["jsonl", "csv"],
)
def test_guessing_does_not_hold_a_hundred_large_records(capped, name, head, body):
    assert capped(COUNT, name, head, body, 100) == "100"


def test_a_stray_quotation_mark_does_not_hold_the_rest_of_a_tsv_file(capped):
    assert capped(COUNT, "a.tsv", 'id\ttext\n0\t"a\n', f"1\t{MEGABYTE}\n", CAP_MB) == str(CAP_MB + 1)


@pytest.mark.parametrize(
    ("name", "head", "body", "words"),
    [
        ("table.md", "|a|b|c|d|e|\n|-|-|-|-|-|\n", "| 1 | wing | *flap* | 2.5 | slat |\n", 5),
        ("list.md", "a b c d e\n\n", "- wing *flap*\n  - slat\n", 3),
        ("paragraph.md", "a b c d e\n", "`wing` *flap* `slat` *rib* `spar`\n", 5),
        ("references.md", f"a b c d e\n\n[w]: /{'x' * 50_000} '{'y' * 50_000}'\n\n", "a [w] b\n\n", 3),
        ("list.rst", "a b c d e\n\n", f"- {'*wing* ' * 10}\n", 11),
    ],
    ids=lambda value: str(value)[:12],
)
def test_long_markup_is_read_whole(capped, name, head, body, words):
    assert capped(WORDS, name, head, body, 60_000) == str(5 + 60_000 * words)


@pytest.mark.parametrize("excess", [0, 1])
def test_the_limit_on_a_line_is_exact(tmp_path, excess):
    frame = '{"_id": "1", "text": "%s"}'
    (tmp_path / "a.jsonl").write_text(frame % ("x" * (LONGEST - len(frame % "") + excess)) + "\n")
    if excess:
        with pytest.raises(SemplexError, match="line 1: the line is over"):
            list(read_records(tmp_path / "a.jsonl"))
    else:
        assert [document.id for document in read_records(tmp_path / "a.jsonl")] == ["1"]


def circular():
    record = {}
    record["self"] = record
    return record


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: {"text": [MEGABYTE] * 17}, "over 16,000,000 characters"),
        (lambda: {"x" * 1_000: dict.fromkeys(range(16_000), 1)}, "over 16,000,000 characters"),
        (lambda: {"links": list(range(500_000))}, "over 500,000 values"),
        (lambda: {"x" * 1_000: {"y" * 1_000: 1}}, "name is over 2,000"),
        (lambda: {"deep": json.loads("[" * 101 + "]" * 101)}, "over 100 levels"),
        (circular, "over 100 levels"),
    ],
)
def test_a_record_from_a_program_has_the_same_limits(make, message):
    with pytest.raises(SemplexError, match=message):
        record_document({"id": 1, "text": "wing"} | make())


def test_a_table_with_too_many_columns_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("id,text," + ",".join(f"c{n}" for n in range(19_999)) + "\n1,wing\n")
    with pytest.raises(SemplexError, match="line 1: the table has over 20,000 columns"):
        list(read_records(tmp_path / "a.csv"))


def test_a_long_heading_and_base_address_are_not_repeated(tmp_path):
    long = "x" * 5_000
    page = f'<base href="https://example.org/{long}/"><h1 id="{long}">A</h1><p>{LINES}<a href="b.html">b</a>'
    (tmp_path / "a.html").write_text(page)
    document = read_document(tmp_path / "a.html", "a")
    assert {passage.anchor for passage in document.passages} == {long[:1_000]}
    assert document.links == ((tmp_path / "b.html").as_uri(),)
