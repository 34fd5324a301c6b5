"""Runs are the user's own data, and everything can be taken away."""

import csv
import io
import json
import time
from zipfile import ZipFile

import pytest
import pytrec_eval
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from semplex.cli.main import main
from semplex.indexer import update_index
from semplex.indexer.judgments import Judgments
from semplex.search import Engine
from semplex.search.evaluation import read_queryset
from semplex.web.app import create_app

TEXTS = {"my notes.txt": "red fox", "100% wool.txt": "red sheep", "den.txt": "fox fox den"}


@pytest.fixture
def index(tmp_path):
    (tmp_path / "notes").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "notes" / name).write_text(text)
    update_index(tmp_path / "index", [tmp_path / "notes"], vectors=False)
    for query, id in (("fox", "my notes.txt"), ("=sheep", "100% wool.txt")):
        Judgments(tmp_path / "index").grade(query, id, 2)
    return tmp_path / "index"


def serve(index):
    return create_app(Engine.open(index)).test_client()


def run(client, **form):
    url = client.post("/api/evaluations", data=form).location
    while (answer := client.get(url).json)["state"] == "running":
        time.sleep(0.05)
    return answer


def texts(response, selector):
    return [node.text().strip() for node in LexborHTMLParser(response.text).css(selector)]


def unzipped(response, folder):
    ZipFile(io.BytesIO(response.data)).extractall(folder)
    return folder


def test_a_run_outlasts_failures_a_restart_and_a_rebuild_until_it_is_deleted(index):
    client = serve(index)
    first = run(client, name="Before")
    for _ in range(6):
        assert (
            run(client, queries=(io.BytesIO(b"x"), "q"), qrels=(io.BytesIO(b"x"), "r"))["state"] == "failed"
        )
    assert serve(index).get(f"/api/evaluations/{first['id']}").json == first
    update_index(index, rebuild=True)
    client.post(f"/evaluate/{first['id']}/name", data={"name": "<b>Baseline"})
    assert texts(serve(index).get("/evaluate"), ".runs a") == ["<b>Baseline"]
    client.post(f"/evaluate/{first['id']}/delete")
    assert client.get(f"/evaluate/{first['id']}").status_code == 404
    assert client.get("/api/evaluations").json == {"evaluations": []}


def test_a_run_says_when_it_is_older_than_the_grades_or_the_index(index):
    client = serve(index)
    id = run(client)["id"]
    update_index(index)
    assert client.get(f"/api/evaluations/{id}").json["outdated"] == []
    Judgments(index).grade("fox", "den.txt", 1)
    assert client.get(f"/api/evaluations/{id}").json["outdated"] == ["grades"]
    (index.parent / "notes" / "new.txt").write_text("fox")
    update_index(index)
    for url in ("/evaluate", f"/evaluate/{id}"):
        assert "older than the index and the grades" in client.get(url).text


def test_a_damaged_run_costs_only_itself(index):
    client = serve(index)
    kept, damaged = run(client), run(client)
    (index / "evaluations" / f"{damaged['id']}.json").write_text("{")
    assert [one["id"] for one in client.get("/api/evaluations").json["evaluations"]] == [kept["id"]]


def test_the_downloads_give_other_programs_the_same_figures(index, tmp_path):
    client = serve(index)
    answer = run(client)
    files, figure = f"/api/evaluations/{answer['id']}/files", answer["keyword"]["metrics"]["nDCG@10"]
    folder = unzipped(client.get(f"{files}/runs.zip"), tmp_path / "trec")
    scorer = pytrec_eval.RelevanceEvaluator(
        pytrec_eval.parse_qrel((folder / "qrels.txt").read_text().splitlines()), {"ndcg_cut"}
    )
    scores = scorer.evaluate(pytrec_eval.parse_run((folder / "keyword.run").read_text().splitlines()))
    assert sum(one["ndcg_cut_10"] for one in scores.values()) / 2 == pytest.approx(figure)
    rows = list(csv.DictReader(io.StringIO(client.get(f"{files}/queries.csv").data.decode("utf-8-sig"))))
    assert sum(float(row["keyword nDCG@10"]) for row in rows) / 2 == pytest.approx(figure)
    assert {row["text"] for row in rows} == {"fox", "'=sheep"}
    assert f"{figure:.3f}" in client.get(f"{files}/report.html").text
    for url in (f"{files}/beir.zip", "/api/judgments/beir.zip"):
        assert read_queryset(unzipped(client.get(url), tmp_path / "beir")) == Judgments(index).read()
    assert "report.html" in client.get(f"{files}/other").json["error"]


def test_compare_reads_ids_with_spaces_in_any_spelling(index, tmp_path):
    client = serve(index)
    answer = run(client)
    folder = unzipped(client.get(f"/api/evaluations/{answer['id']}/files/runs.zip"), tmp_path / "trec")
    (folder / "raw.run").write_text((folder / "full.run").read_text().replace("%20", " ").replace("%25", "%"))
    own, figure = index / "judgments", f"{answer['full']['metrics']['nDCG@10']:.3f}"
    for arguments in (
        [folder / "keyword.run", folder / "full.run", "--qrels", own / "qrels" / "test.tsv"],
        [folder / "keyword.run", folder / "raw.run", "--qrels", own / "qrels" / "test.tsv"],
        [folder / "full.run", "--qrels", own / "qrels" / "test.tsv", "--queries", own / "queries.jsonl"],
        [folder / "full.run", "--qrels", folder / "qrels.txt", "--queries", folder / "topics.tsv"],
    ):
        result = CliRunner().invoke(main, ["compare", *map(str, arguments), "--index", str(index), "--json"])
        assert result.exit_code == 0, result.output
        report = json.loads(result.stdout)
        assert f"{report['metrics']['nDCG@10']:.3f}" == figure
        if len(arguments) == 5:
            assert report["runs"][0]["verdict"] == "same"


def test_queries_are_sorted_by_any_column(index):
    client = serve(index)
    url = f"/evaluate/{run(client)['id']}"
    assert texts(client.get(f"{url}?sort=keyword"), ".changes tbody th") == ["fox", "=sheep"]
    assert texts(client.get(f"{url}?sort=-keyword"), ".changes tbody th") == ["=sheep", "fox"]
    assert client.get(f"{url}?sort=colour").status_code == 400


def test_all_grades_are_on_one_page_and_an_untitled_document_has_its_first_words(engine_of):
    engine = engine_of({"600": "A fox " + "runs " * 30}, vectors=False)
    Judgments(engine.snapshot.folder).grade("fox", "600", 1)
    page = create_app(engine).test_client().get("/evaluate/grades")
    assert texts(page, ".ranked > a") == ["A fox " + "runs " * 13 + "…"]
    assert texts(page, ".badge") == ["grade 1"]
