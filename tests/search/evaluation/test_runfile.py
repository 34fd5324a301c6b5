from urllib.parse import unquote

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from semplex.search import Engine, SemplexError
from semplex.search.evaluation import Run, evaluate, read_queryset, score_run, write_run
from semplex.search.ranked import Ranked


def run_of(query, ids, scores):
    return Run("test", "keyword", ("keyword",), {query: Ranked.of_ids(list(zip(ids, scores, strict=True)))})


def read_run(path):
    return pytrec_eval.parse_run(path.read_text("utf-8").splitlines())


@given(st.lists(st.sampled_from([0.0, 1.0, 1 + 1e-9, 1 - 6e-8]) | st.floats(-1e6, 1e6), min_size=1))
def test_scores_fall_strictly_when_read_as_float32(tmp_path_factory, scores):
    path, scores = tmp_path_factory.getbasetemp() / "falling.run", sorted(scores, reverse=True)
    write_run(path, run_of("q", [f"d{rank}" for rank in range(len(scores))], scores), {})
    written = np.array(list(read_run(path)["q"].values()), np.float32)
    assert (written[1:] < written[:-1]).all()
    assert written == pytest.approx(scores, rel=1e-4, abs=1e-30)


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_an_exported_run_scores_the_same_in_trec_eval(trec_eval, sample, sample_index, tmp_path, mode):
    queryset = read_queryset(sample)
    scored = evaluate(Engine.open(sample_index), queryset, mode)
    write_run(tmp_path / "run", scored.run, queryset.judgments)
    assert scored.per_query == trec_eval(queryset.judgments, read_run(tmp_path / "run"))


def test_tied_ids_with_spaces_survive(trec_eval, tmp_path):
    ids, judgments = ["a b.md", "a%20b.md", "c\td", "é\u00a0f"], {"q 1": {"a b.md": 2, "c\td": 1, "x y": 1}}
    run = run_of("q 1", ids, [1.0] * len(ids))
    qrels = write_run(tmp_path / "run", run, judgments)
    written = read_run(tmp_path / "run")
    assert [unquote(id) for id in written["q%201"]] == ids
    expected = trec_eval(pytrec_eval.parse_qrel(qrels.read_text("utf-8").splitlines()), written)
    assert score_run(run, judgments).per_query["q 1"] == expected["q%201"]


def test_ids_stay_as_they_are_when_none_has_a_space(tmp_path):
    assert write_run(tmp_path / "run", run_of("q", ["a%20b"], [2.5]), {"q": {"a%20b": 1}}) is None
    assert (tmp_path / "run").read_text() == "q Q0 a%20b 1 2.5 test-keyword\n"


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(SemplexError, match=r"Cannot write .*absent"):
        write_run(tmp_path / "absent" / "run", run_of("q", ["a"], [1.0]), {})
