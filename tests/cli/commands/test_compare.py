from pathlib import Path

import pytest

COMPARE = ("compare", "before", "after", "--qrels", "qrels", "--metric", "MRR")


@pytest.fixture(autouse=True)
def files(semplex):
    """The reciprocal ranks are 1/2 (a tie, which goes to the later id) and 0 before, and 1 and 1 after."""
    Path("qrels").write_text("1\tmy notes\t1\n2\tb\t1\n")
    Path("before").write_text("1 Q0 my%20notes 1 3 old\n1 Q0 z 2 3 old\n")
    Path("after").write_text("1 Q0 z 1 1 new\n1 Q0 my%20notes 2 2 new\n2 Q0 b 1 1 new\n")


def test_runs_are_read_as_trec_eval_does_and_a_missing_query_scores_zero(report):
    found = report(*COMPARE)
    (comparison,) = found["runs"]
    assert (comparison["difference"], comparison["wins"], comparison["losses"]) == (0.75, 2, 0)
    assert found["notes"] == ["before: Queries without hits, scored 0: 1 ('2')."]


def test_the_text_and_the_report_give_the_difference_and_the_gain(semplex):
    text = semplex(*COMPARE, "--gain", "exponential", "--report", "r.html").stdout
    for shown in (text, Path("r.html").read_text()):
        assert "+0.7500" in shown
        assert "(exponential gain)" in shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 b 1\n", "before, line 1: expected"),
        ("2 Q0 b 1 nan x\n", "before, line 1: expected"),
        ("2 Q0 b 1 2 x\n2 Q0 b 2 1 x\n", "before, line 2: query '2' has the hit"),
        ("7 Q0 b 1 1 x\n", "No judged query is in before"),
        ("2 Q0 b.txt 1 1 x\n", "No judged document is in before"),
    ],
)
def test_a_faulty_run_is_refused(semplex, text, message):
    Path("before").write_text(text)
    assert message in semplex(*COMPARE, status=1).stderr


def test_an_exported_run_ties_with_the_index_that_made_it(semplex, report, sample, sample_index):
    files = ("--queries", sample / "queries.jsonl", "--qrels", sample / "qrels/test.tsv")
    semplex("eval", *files, "--index", sample_index, "--run", "saved")
    assert report("compare", "saved", *files, "--index", sample_index)["runs"][0]["verdict"] == "same"
    assert "needs --queries" in semplex("compare", "saved", *files[2:], status=2).stderr
