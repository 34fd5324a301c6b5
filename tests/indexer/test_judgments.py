import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from click.testing import CliRunner

from semplex.cli.main import main
from semplex.core.errors import SemplexError
from semplex.indexer import judgments as module
from semplex.indexer import update_index
from semplex.indexer.judgments import Judgments
from semplex.search.evaluation import read_queryset
from semplex.search.tuning.fitting import Examples

PIECES = [*"a7 \t\n\r\0\x1b\x85\xa0\u2028\ufeff\"',;|\\%é語😀", "7.0", "\\u0041", "```", "~{", "+AGE-"]


def by_text(queryset):
    return {text: queryset.judgments[query] for query, text in queryset.judged.items()}


@pytest.mark.parametrize("seed", range(30))
def test_queries_and_ids_of_any_text_read_back_exactly(tmp_path, seed):
    pick, judgments, expected = random.Random(seed), Judgments(tmp_path), {}
    for _ in range(3):
        text, id = ("".join(pick.choices(PIECES, k=pick.randint(1, 4))) for _ in range(2))
        expected.setdefault(" ".join(f"q{text}".split()), {})[id] = grade = pick.randrange(3)
        judgments.grade(f"q{text}", id, grade)
        assert by_text(read_queryset(judgments.folder)) == expected


def test_the_files_are_plain_beir(tmp_path):
    Judgments(tmp_path).grade(" wing  stall ", "notes/50% off.md", 2)
    query = json.loads((tmp_path / "judgments/queries.jsonl").read_text())
    rows = csv.reader((tmp_path / "judgments/qrels/test.tsv").read_text().splitlines(), delimiter="\t")
    assert query["text"] == "wing stall"
    assert list(rows) == [["query-id", "corpus-id", "score"], [query["_id"], "notes/50% off.md", "2"]]


def test_clearing_its_last_grade_removes_a_query(tmp_path):
    judgments = Judgments(tmp_path)
    for text, grade in [("a", 1), ("b", 0), ("a", None), ("c", None)]:
        judgments.grade(text, "d", grade)
    assert list(judgments.read().queries.values()) == ["b"]
    judgments.grade("b", "d", None)
    assert judgments.read().queries == {}


def test_concurrent_grades_are_all_kept(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: Judgments(tmp_path).grade(f"q{n % 3}", f"d{n}", 1), range(18)))
    expected = {f"q{q}": {f"d{n}": 1 for n in range(q, 18, 3)} for q in range(3)}
    assert by_text(Judgments(tmp_path).read()) == expected


@pytest.mark.parametrize("step", range(2))
@pytest.mark.parametrize("change", [("new", "d", 2), ("old", "d", None)])
def test_an_interrupted_write_leaves_a_readable_set(tmp_path, monkeypatch, change, step):
    judgments, steps, replace_file = Judgments(tmp_path), count(), module.replace_file
    judgments.grade("kept", "d", 1)
    judgments.grade("old", "d", 1)

    def interrupted(path, content):
        if next(steps) == step:
            path.with_name(f".{path.name}.draft").write_bytes(content[:5])
            raise KeyboardInterrupt
        replace_file(path, content)

    monkeypatch.setattr(module, "replace_file", interrupted)
    with pytest.raises(KeyboardInterrupt):
        judgments.grade(*change)
    assert by_text(read_queryset(judgments.folder))["kept"] == {"d": 1}
    assert judgments.grade("new", "e", 0) == {"e": 0}


def test_a_faulty_file_is_reported_and_not_overwritten(tmp_path):
    Judgments(tmp_path).grade("a", "d", 1)
    qrels = tmp_path / "judgments/qrels/test.tsv"
    qrels.write_text(edited := qrels.read_text() + "half a row\n")
    with pytest.raises(SemplexError, match="line 3"):
        Judgments(tmp_path).grade("a", "e", 1)
    assert qrels.read_text() == edited


def test_eval_and_tune_obey_the_operators_of_grades_that_survived_a_rebuild(engine_of):
    engine = engine_of({"both": "wing flutter", "only": "wing stall", "c": "bread"})
    index = engine.snapshot.folder
    Judgments(index).grade("wing -flutter", "only", 2)
    update_index(index, [index.parent / "records.jsonl"], rebuild=True)
    for named in ([], [str(index / "judgments")]):
        result = CliRunner().invoke(main, ["eval", *named, "--index", str(index), "--json"])
        assert json.loads(result.stdout)["metrics"]["nDCG@10"] == 1
    assert Examples.collect(engine, Judgments(index).read()).ndcg(engine.weights).tolist() == [1]
    assert "this set has 1" in CliRunner().invoke(main, ["tune", "--index", str(index)]).stderr
