import subprocess
import sys

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.answering.questions import is_question
from semplex.search.evaluation import Experiment, evaluate, read_queryset
from semplex.search.tuning import tune

QUESTION = "why does a wing stall?"


@pytest.fixture
def engine(sample_index):
    return Engine.open(sample_index)


@pytest.fixture(autouse=True)
def no_earlier_failures(monkeypatch):
    monkeypatch.setattr("semplex.indexer.vectors.hub._failures", {})


def ranking(results):
    return [(hit.id, hit.score) for hit in results.hits]


@pytest.mark.parametrize(
    "text",
    [
        "how do wings stall",
        "Is Pluto a planet",
        "wings stall?",
        "For whom was it built",
        "My build fails. Why is that",
        "seit wann gibt es Brücken",
        "почему небо голубое",
        "黑豹队丢了多少分",
        "¿Dónde está",
    ],
)
def test_a_question_is_known(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text", ["", "?", "the who", "wing stall", "https://example.org/a?b=1", "x ?? y", "what " * 70, "边界层"]
)
def test_other_text_is_no_question(text):
    assert not is_question(text)


def test_without_its_model_it_says_so_and_goes_on_in_full_mode(engine, sample):
    results = engine.search(QUESTION, mode="deep")
    assert (results.mode, results.answered) == ("full", None)
    assert ranking(results) == ranking(engine.search(QUESTION))
    assert "deep mode lacks its model" in results.notices[0]
    scored = evaluate(engine, read_queryset(sample), "deep", depth=10)
    assert scored.run.name == "semplex-full"
    assert "these figures are for full mode" in scored.notes[0]


@pytest.mark.usefixtures("default_model")
class TestWithItsModel:
    def test_the_answer_beats_a_text_that_only_repeats_the_question(self, engine_of):
        engine = engine_of(
            {
                "quiz": "Quiz night: the Tay Bridge. Opened. Opened bridges. Tay Bridge quiz.",
                "answer": "Trains first crossed the Tay Bridge when it opened on 1 June 1878.",
                "other": "Salmon swim up the river in spring.",
            },
            vectors=False,
        )
        question = "when was the Tay Bridge opened?"
        assert engine.search(question).hits[0].id == "quiz"
        deep = engine.search(question, mode="deep")
        assert (deep.mode, deep.answered, deep.hits[0].id) == ("deep", True, "answer")
        assert deep.hits[0].signals["answer"] > 0.1
        assert sum(deep.hits[0].signals.values()) == pytest.approx(1)

    def test_keywords_are_not_read(self, engine):
        results = engine.search("wing stall angle", mode="deep")
        assert ranking(results) == ranking(engine.search("wing stall angle"))
        assert results.answered is None

    @pytest.mark.parametrize(
        "question", ["who won the football world cup in the year of the moon landing?", "what is a zxqvk?"]
    )
    def test_it_tells_when_nothing_answers(self, engine, question):
        assert engine.search(question, mode="deep").answered is False
        assert [engine.search(question, mode=mode).answered for mode in ("full", "keyword")] == [None, None]

    def test_pages_join_up(self, engine):
        whole = ranking(engine.search(QUESTION, 12, "deep"))
        assert [
            one for at in (0, 4, 8) for one in ranking(engine.search(QUESTION, 4, "deep", offset=at))
        ] == whole

    def test_evaluation_ablation_and_tuning_cover_it(self, sample, tmp_path):
        update_index(tmp_path, [sample / "articles"], vectors=False)
        experiment = Experiment(Engine.open(tmp_path).pinned(), read_queryset(sample))
        subject = experiment.evaluate("deep")
        assert subject.run.name == "semplex-deep"
        assert "without answer" in [one.reference.run.name for one in experiment.ablation(subject)]
        default = experiment.engine.weights["answer"]
        assert tune(tmp_path, experiment.queryset, "full").weights["answer"] == default
        assert tune(tmp_path, experiment.queryset, "deep").weights["answer"] != default

    def test_every_process_gives_the_same_results(self, sample, tmp_path, monkeypatch):
        update_index(tmp_path, [sample / "articles"])
        script = (
            "import sys; from semplex.search import Engine; engine = Engine.open(sys.argv[1])\n"
            "for mode in 'deep', 'full', 'keyword':\n"
            "    for query in sys.argv[2:]:\n"
            "        print(engine.search(query, 20, mode, passages=3).to_json(facets=True))"
        )
        outputs = set()
        for seed in ("1", "2"):
            monkeypatch.setenv("PYTHONHASHSEED", seed)
            command = [sys.executable, "-c", script, tmp_path, QUESTION, "ocean tides moon", "volcan* -lava"]
            outputs.add(subprocess.run(command, capture_output=True, check=True).stdout)
        assert len(outputs) == 1
