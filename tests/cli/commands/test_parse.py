import json

from click.testing import CliRunner

from semplex.cli.main import main

FREUD = "What was Freud's theory on human development?"


def test_the_tree_is_printed_without_an_index(semplex):
    lines = [line.partition("  (")[0] for line in semplex("parse", FREUD).stdout.splitlines()]
    assert lines == ["Freud", "    ['s] theory", "        [on] human development"]


def test_json_has_offsets_and_parents(report):
    parsed = report("parse", FREUD)
    assert (parsed["query"], parsed["expansions"]) == (FREUD, [])
    assert [(FREUD[node["start"] : node["end"]], node["parent"]) for node in parsed["nodes"]] == [
        ("Freud", None),
        ("theory", 0),
        ("human development", 1),
    ]


def test_each_line_of_standard_input_gets_one_object(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["parse", "--json", "-"], input="\ufeffcafé\r\n\r\ntides".encode())
    assert [json.loads(line)["query"] for line in result.stdout.splitlines()] == ["café", "", "tides"]


def test_an_index_gives_the_expansions_of_a_search(report, sample_index):
    expansions = report("parse", "moon orbit", "--index", sample_index)["expansions"]
    assert expansions
    assert expansions == report("search", "moon orbit", "--index", sample_index)["expansions"]


def test_a_named_index_must_exist(semplex):
    assert "no index" in semplex("parse", "tides", "--index", "missing", status=1).stderr


def test_a_query_past_the_limit_is_refused(semplex):
    assert "Shorten" in semplex("parse", "tide " * 3000, status=1).stderr
