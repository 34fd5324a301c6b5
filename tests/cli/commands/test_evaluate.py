import json
from math import log2

import pytest
from click.testing import CliRunner

from semplex.cli.main import main

FILES = ("--queries", "queries.jsonl", "--qrels", "qrels/test.tsv")


@pytest.fixture
def semplex_eval(engine_of, tmp_path, monkeypatch):
    """Runs in a BEIR folder whose one query finds its test document second, and its dev document first."""
    engine = engine_of({"q": "wing stall", "my notes": "wing flutter", "c": "bread"}, knowledge=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "qrels").mkdir()
    (tmp_path / "queries.jsonl").write_text('{"_id": "q", "text": "wing stall"}\n')
    (tmp_path / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\nq\tmy notes\t1\n")
    (tmp_path / "qrels/dev.tsv").write_text("q\tq\t1\n")
    return lambda *words: CliRunner().invoke(main, ["eval", *words, "--index", str(engine.snapshot.folder)])


@pytest.mark.parametrize("queryset", [(".",), FILES])
def test_json_gives_the_metrics_and_what_was_measured(semplex_eval, queryset):
    report = json.loads(semplex_eval(*queryset, "--json").stdout)
    assert (report["queries"], report["mode"], report["stages"]) == (1, "keyword", ["keyword"])
    assert report["metrics"] == pytest.approx(
        {
            "nDCG@5": 1 / log2(3),
            "nDCG@10": 1 / log2(3),
            "MAP": 0.5,
            "MRR": 0.5,
            "recall@100": 1,
            "judged@10": 0.5,
        }
    )


@pytest.mark.parametrize("option", [("--split", "dev"), ("--drop-self",)])
def test_options_change_what_is_scored(semplex_eval, option):
    assert json.loads(semplex_eval(".", *option, "--json").stdout)["metrics"]["MRR"] == 1


def test_figures_go_to_standard_output_and_notes_to_standard_error(semplex_eval):
    result = semplex_eval(".")
    assert "MRR         0.5000" in result.stdout
    assert "no knowledge stage" in result.stderr


def test_a_run_with_spaces_in_ids_comes_with_judgments_to_match(semplex_eval, tmp_path):
    assert "out.run.escaped.qrels" in semplex_eval(".", "--run", "out.run").stderr
    assert "q Q0 my%20notes 2 " in (tmp_path / "out.run").read_text()
    assert (tmp_path / "out.run.escaped.qrels").read_text() == "q 0 my%20notes 1\n"


@pytest.mark.parametrize("row", ["q\tc\t0.5", "q\tq\t2", "unknown\tc\t1"])
def test_a_faulty_judgment_is_reported_by_line(semplex_eval, tmp_path, row):
    (tmp_path / "qrels/test.tsv").write_text(f"q\tq\t1\n{row}\n")
    result = semplex_eval(".")
    assert result.exit_code != 0
    assert "test.tsv, line 2" in result.stderr


@pytest.mark.parametrize("words", [(), FILES[:2], (".", *FILES), (*FILES, "--split", "dev")])
def test_the_query_set_must_be_given_in_one_way(semplex_eval, words):
    result = semplex_eval(*words)
    assert result.exit_code == 2
    assert "both --queries and --qrels" in result.stderr


def test_queries_are_plain_text_unless_operators_are_asked_for(semplex_eval, tmp_path):
    (tmp_path / "queries.jsonl").write_text('{"_id": "q", "text": "wing -flutter"}\n')
    assert json.loads(semplex_eval(".", "--json").stdout)["metrics"]["MRR"] == 1
    assert json.loads(semplex_eval(".", "--json", "--operators").stdout)["metrics"]["MRR"] == 0


def test_baselines_are_compared_by_the_first_metric(semplex_eval):
    report = json.loads(semplex_eval(".", "--baselines", "--metric", "p@4", "--json").stdout)
    found = [
        (one["reference"], one["metric"], one["reference_metrics"]["P@4"]) for one in report["baselines"]
    ]
    assert found == [("Whoosh", "P@4", 0.25), ("rank-bm25", "P@4", 0.25)]
