import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from semplex.search import Engine, SemplexError
from semplex.search.evaluation import Experiment, QuerySet, Study, evaluate, read_queryset, write_report
from semplex.search.evaluation.baselines import run_baselines
from semplex.search.ranking.signals import SIGNALS

RECORDS = [
    {"_id": "a", "text": "The wings stalled"},
    {"_id": "empty", "text": "the"},
    {"_id": "b", "title": "Wing", "text": "flutter"},
    {"_id": "c", "text": "bread dough", "author": ["Quillon"]},
]


def test_baselines_stem_drop_stop_words_match_any_word_and_see_every_field(engine_of):
    queries = {"any": "stalling wing zebra", "stop": "the", "author": "Quillon", "a": "stall"}
    runs = list(run_baselines(engine_of(RECORDS).snapshot, queries, 10, drop_self=True))
    assert [run.name for run in runs] == ["Whoosh", "rank-bm25"]
    for run in runs:
        assert [list(ranking.documents) for ranking in run.rankings.values()] == [["a", "b"], [], ["c"], []]


def test_baselines_find_nothing_among_stop_words(engine_of):
    runs = run_baselines(engine_of({"a": "the"}).snapshot, {"1": "wing"}, 10)
    assert [list(run.rankings["1"].documents) for run in runs] == [[], []]


def test_whoosh_shows_no_warning_even_when_first_compiled(tmp_path):
    code = (
        "import sys; from semplex.search.evaluation.baselines import search_whoosh\n"
        "sys.pycache_prefix = 'fresh'; search_whoosh([['wing']], [['wing']], 1)"
    )
    ended = subprocess.run([sys.executable, "-Walways", "-c", code], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, b"whoosh" in ended.stderr) == (0, False)


def test_ablation_equals_a_search_without_the_signal_and_skips_silent_ones(sample, sample_index):
    engine = Engine.open(sample_index).with_weights(
        dict.fromkeys(SIGNALS, 0) | {"bm25": 1, "title": 5, "vector": 1}
    )
    experiment = Experiment(engine, read_queryset(sample))
    rows = {one.reference.run.name: one for one in experiment.ablation(experiment.evaluate())}
    assert list(rows) == ["without bm25", "without title"]
    expected = evaluate(engine.with_weights({"title": 0}), experiment.queryset).metrics["nDCG@10"]
    assert rows["without title"].before == pytest.approx(expected)


def test_keyword_mode_has_nothing_to_ablate(engine_of):
    experiment = Experiment(engine_of(RECORDS), QuerySet({"1": "wing"}, {"1": {"a": 1}}))
    with pytest.raises(SemplexError, match="Use full mode"):
        list(experiment.ablation(experiment.evaluate("keyword")))


def test_a_report_is_self_contained_and_keeps_text_as_text(engine_of, tmp_path):
    markup = '"></title></svg><script>1</script><img src=x>'
    queryset = QuerySet({markup: f"R {markup}", f"{markup}2": "wing"}, {markup: {"r": 1}})
    experiment = Experiment(engine_of({"r": "R", "b": "wing"}), queryset)
    scored = experiment.evaluate("keyword")
    write_report(tmp_path / "r.html", Study(scored, {"baselines": list(experiment.baselines(scored))}))
    page = LexborHTMLParser((tmp_path / "r.html").read_text())
    assert page.css("script, link, [src], [href]") == []
    assert page.css_first("td.text").text() == f"R {markup}"
    assert page.css_first("rect.better title").text() == f"R {markup}: 0.000 to 1.000"
