import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

from semplex.cli.main import main
from semplex.corpora.querysets.queryset import QuerySet
from semplex.indexer import SemplexError, add_documents, update_index
from semplex.search import Engine
from semplex.search.evaluation import evaluate
from semplex.search.ranking.weights import TUNED, default_weights, index_weights, save_weights
from semplex.search.tuning.tuner import _chance_of, reset_weights, tune

TOPICS = [f"topic{number}" for number in range(40)]


@pytest.fixture
def index(tmp_path):
    """Each topic is in the title of one document, and many times in the text of another."""
    records = []
    for topic in TOPICS:
        records.append({"id": f"title {topic}", "title": topic, "text": "filler words " * 10})
        records.append({"id": f"text {topic}", "title": "Notes", "text": f"{topic} filler " * 10})
    add_documents(tmp_path / "index", records, vectors=False)
    return tmp_path / "index"


def judged(index, rank, topics=TOPICS):
    """The hit at `rank()` under the default weights is the relevant one."""
    engine = Engine.open(index)
    judgments = {topic: {engine.search(topic).hits[rank()].id: 1} for topic in topics}
    return QuerySet({topic: topic for topic in topics}, judgments)


def test_winning_weights_reach_a_running_engine_survive_a_rebuild_and_can_be_undone(index):
    engine, queryset = Engine.open(index), judged(index, lambda: 1)
    outcome = tune(index, queryset)
    assert (outcome.default, outcome.tuned) == pytest.approx((1 / np.log2(3), 1))
    assert (outcome.saved, outcome.wins, outcome.losses) == (True, len(TOPICS), 0)
    update_index(index, rebuild=True)
    assert evaluate(engine, queryset).metrics["nDCG@10"] == 1
    assert engine.status()["tuned"] == {"without vectors": outcome.weights}
    assert reset_weights(index)
    assert engine.weights == default_weights(False)
    assert not reset_weights(index)


def test_random_judgments_save_nothing(index):
    rng = random.Random(0)
    assert not tune(index, judged(index, lambda: rng.randrange(2))).saved
    assert not (index / TUNED).exists()


def test_the_chance_of_five_wins_in_five_is_one_in_32():
    assert _chance_of(np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0, 0])) == pytest.approx(1 / 32, abs=0.01)


def test_few_queries_or_no_signals_get_a_message(index):
    with pytest.raises(SemplexError, match=r"at least 20 .* has 5"):
        tune(index, judged(index, lambda: 1, TOPICS[:5]))
    update_index(index, knowledge=False)
    with pytest.raises(SemplexError, match="keywords alone"):
        tune(index, judged(index, lambda: 1))


def test_columns_stay_apart_and_signals_may_come_and_go(tmp_path):
    save_weights(tmp_path, True, {"title": 9.0, "retired": 1.0})
    assert index_weights(tmp_path, False) == default_weights(False)
    save_weights(tmp_path, False, {"title": 7.0})
    assert index_weights(tmp_path, True) == {**default_weights(True), "title": 9}
    assert index_weights(tmp_path, False) == {**default_weights(False), "title": 7}


@pytest.mark.parametrize(
    "text",
    ["{", '{"version": 2, "weights": {}}', '{"version": 1, "weights": {"with vectors": {"title": -1}}}'],
)
def test_an_unreadable_file_is_named_and_spares_keyword_searches(index, text):
    (index / TUNED).write_text(text)
    assert Engine.open(index).search("topic1", mode="keyword").hits
    with pytest.raises(SemplexError, match=r"weights\.json.*--reset"):
        Engine.open(index).search("topic1")


def test_reset_deletes_nothing_outside_an_index(tmp_path):
    (tmp_path / TUNED).write_text("mine")
    with pytest.raises(SemplexError, match="no index"):
        reset_weights(tmp_path)
    assert (tmp_path / TUNED).exists()


def test_the_command_tunes_shows_and_resets(index, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, [*map(str, arguments), "--index", str(index)], catch_exceptions=False)

    judgments, queries, qrels = judged(index, lambda: 1).judgments, tmp_path / "q.tsv", tmp_path / "r.tsv"
    queries.write_text("".join(f"{topic}\t{topic}\n" for topic in TOPICS))
    rows = [f"{topic}\t{id}\t1\n" for topic, grades in judgments.items() for id in grades]
    qrels.write_text("query-id\tcorpus-id\tscore\n" + "".join(rows))
    assert "Saved" in run("tune", "--queries", queries, "--qrels", qrels).stdout
    assert "without vectors: " in run("status").stdout
    assert json.loads(run("tune", "--reset", "--json").stdout) == {"reset": True}
    assert "Tuned" not in run("status").stdout
