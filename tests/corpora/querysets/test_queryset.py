import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.querysets.queryset import QuerySet, read_query_files, read_queryset

QUERIES = '{"_id": "1", "text": "lift, drag"}\n{"_id": "2", "text": "\\"stall"}\n'
QRELS = "query-id\tcorpus-id\tscore\n1\ta\t2\n2\tb\t0\n"
EXPECTED = QuerySet({"1": "lift, drag", "2": '"stall'}, {"1": {"a": 2}, "2": {"b": 0}})


@pytest.fixture
def read(tmp_path):
    def read(queries=QUERIES, qrels=QRELS, encoding="utf-8"):
        (tmp_path / "queries").write_text(queries, encoding, newline="\r\n")
        (tmp_path / "qrels").write_text(qrels, encoding, newline="\r\n")
        return read_query_files(tmp_path / "queries", tmp_path / "qrels")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "queries",
    [
        '\n{"QID": 1, "Query": "lift, drag"}\n{"id": 2, "text": "\\"stall", "metadata": {}}',
        '1\tlift, drag\n\n2\t"stall\n',
        'id,query\n1,"lift, drag"\n2,"""stall"\n',
        'My queries;\n;\nText;Query ID\nlift, drag;1\n"""stall";2\n',
    ],
)
def test_queries_read_the_same_however_saved(read, queries, encoding):
    assert read(queries, encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    "qrels",
    [
        "1 0 a 2\n2  Q0 b 0\n",
        "1\t0\ta\t2\n2\t0\tb\t0\n",
        "1 0\ta 2\n2 0\tb 0\n",
        "```\n1.0,a,2E+00\n2.0,b,0\n```\n",
        "1,a,2.0\n1,a,2\n2,b,0\n",
        "Judgments\n\nDoc ID;Relevance;QID;Note\na;2;1;good\nb;0;2;\n;;;\n",
    ],
)
def test_judgments_read_the_same_however_saved(read, qrels):
    assert read(qrels=qrels) == EXPECTED


def test_ids_with_spaces_survive(read):
    assert read("q 1\tlift", "q 1\tmy notes, old.md\t-1").judgments == {"q 1": {"my notes, old.md": -1}}


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1\tc\t0.5", "whole number"), ("1\ta\t1", "grade 2"), ("9\ta\t1", "not among"), ("1\ta", "expected")],
)
def test_a_faulty_judgment_is_named_by_line(read, row, cause):
    with pytest.raises(SemplexError, match=f"qrels, line 4: .*{cause}"):
        read(qrels=QRELS + row)


@pytest.mark.parametrize(
    "queries",
    ["1\ta\n2\tb\n1\tc", "id,text\n1,a\n2,b,c", '1,a\n2,b\n3,"c\n4,d', QUERIES + "{", QUERIES + "{}"],
)
def test_a_faulty_query_is_named_by_line(read, queries):
    with pytest.raises(SemplexError, match="queries, line 3: "):
        read(queries)


def test_a_beir_folder_is_read_by_split(tmp_path):
    with pytest.raises(SemplexError, match="not a query set"):
        read_queryset(tmp_path)
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/dev.tsv").write_text(QRELS)
    (tmp_path / "queries.jsonl").write_text(QUERIES)
    assert read_queryset(tmp_path, "dev") == EXPECTED
    with pytest.raises(SemplexError, match="splits dev"):
        read_queryset(tmp_path)


def test_judgments_keep_their_lines_and_repeats_are_noted(read):
    queryset = read(qrels=QRELS + "\n1\ta\t2\n")
    assert (queryset.lines, queryset.repeated) == ({("1", "a"): 2, ("2", "b"): 3}, (5,))
