import csv
import gzip
import io
import random

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document, Passage
from semplex.corpora.files.scan import scan
from semplex.corpora.reading import read_document, read_records
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.rows import read_rows

OBJECT = '{"id": 7, "title": "Café", "text": "lift, drag"}'
TREC = (
    "<DOC>\n<DOCNO> 7 </DOCNO>\n<HEADLINE><P>Café</P></HEADLINE>\n<TEXT>\nlift&#44; drag\n</TEXT>\n</DOC>\n"
)
EXPECTED = [Document("7", "Café", (Passage("lift, drag"),))]


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8", /, **columns):
        content = text.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return list(read_records(tmp_path / name, Columns(**columns)))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,title,text\n7,Café,"lift, drag"\n'),
        ("a.CSV", "Papers, 2020;;\n;;\nDoc ID; TITLE ;Text;\n\n7;Café;lift, drag;\n;;\n"),
        ("a.csv", '```csv\nid,title,text\n7.0,Café,"\x1b[1mlift, drag\x1b[0m"\n```\n'),
        ("a.csv.gz", "sep=|\nid|title|text\n7|Café|lift, drag"),
        ("a.tsv", 'text\tid\ttitle\n"lift, drag"\t7\tCafé\ntext\tid\ttitle\n'),
        ("a.json", f"[\n{OBJECT}\n]"),
        ("a.json", f'{{"count": 1, "papers": [{OBJECT}]}}'),
        ("a.json", OBJECT),
        ("export", f"[{OBJECT}]"),
        ("a.trec", TREC),
        ("a.txt", TREC.lower().replace("café", "Café")),
        ("la010189.gz", TREC.replace("\n", "")),
    ],
)
def test_records_read_the_same_however_saved(read, name, text, encoding):
    assert read(name, text.replace("\n", "\r\n"), encoding) == EXPECTED


def test_json_lines_may_be_named_json(read):
    assert read("a.json", f"{OBJECT}\n{OBJECT}\n") == EXPECTED * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Ref,Label,Words\n7,Café,"lift, drag"'),
        ("a.jsonl", '{"ref": 7, "label": "Café", "words": "lift, drag"}'),
        ("a.trec", "<DOC><REF>7</REF><LABEL>Café</LABEL><WORDS>lift, drag</WORDS></DOC>"),
    ],
)
def test_columns_can_be_named(read, name, text):
    assert read(name, text, id="REF", title="label", text=("words",)) == EXPECTED


def test_a_misspelt_column_is_answered_with_the_real_ones(read):
    with pytest.raises(SemplexError, match=r"no column 'txt'.*'_id', 'text'"):
        read("a.jsonl", '{"_id": "1", "text": "x"}', text=("txt",))


def test_rows_without_ids_are_numbered_and_their_prose_is_found(read):
    assert read("a.csv.gz", "size,what the pilot said,x\n3,the wing stalls early\n\n4,fine\n") == [
        Document("a.csv#1", "", (Passage("the wing stalls early"),), (), {"size": "3"}),
        Document("a.csv#2", "", (Passage("fine"),), (), {"size": "4"}),
    ]


def test_two_columns_need_no_header_and_may_hold_stray_quotes(read):
    found = read("a.tsv", '0\t"lift\n1\ta gap of 5"\n')
    assert [(record.id, record.passages[0].text) for record in found] == [
        ("0", '"lift'),
        ("1", 'a gap of 5"'),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "id,text\n1,a\n2,b,c\n3,d", "line 3: the row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c', "line 3: .*quotation mark"),
        ("a.csv", "id,text\n1,a\n,b", "line 3: .*no id"),
        ("a.csv", "id,text,Text\n1,a,b", "line 1: 2 columns are named"),
        ("a.csv", "1,a,b\n2,c,d", "no header"),
        ("a.csv", "x,y\n1,2", r"\['x', 'y'\] with --text-column"),
        ("a.json", f'{{"a": [{OBJECT}], "b": [{OBJECT}]}}', "could hold the records"),
        ("a.json", f'[{OBJECT}, {{"text": "x"}}]', "record 2: .*no id"),
        ("a.trec", TREC + "<DOC>\n" + TREC, "line 8: .*pair"),
        ("a.jsonl", f"[\n{OBJECT}\n]", "name it .json"),
        ("a.ris", "not a bibliography", "TY"),
        ("a.bib", "\n@book{a, title={x\n@book{b, title={y}}", "line 2"),
    ],
)
def test_a_fault_is_named_with_its_place(read, name, text, cause):
    with pytest.raises(SemplexError, match=cause):
        read(name, text)


@pytest.mark.parametrize("separator", ",;\t")
def test_rows_match_what_the_standard_writer_wrote(separator):
    rng = random.Random(1)
    rows = [["x" + "".join(rng.choices('ab ,;"\né', k=9)) + "x" for _ in range(3)] for _ in range(300)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    file.seek(0)
    assert [cells for _, cells in read_rows(file)] == rows


def test_a_table_is_records_only_when_named(tmp_path):
    for name in ("a.csv", "b.json", "c.trec"):
        (tmp_path / name).write_text("id;text\n7;lift\n")
    index = tmp_path / "index"
    assert [(file.name, file.records) for file in scan(tmp_path, index).files] == [
        ("a.csv", False),
        ("b.json", False),
        ("c.trec", True),
    ]
    assert scan(tmp_path / "a.csv", index).files[0].records
    assert read_document(tmp_path / "a.csv", "a").passages == (Passage("id | text\n\n7 | lift"),)
