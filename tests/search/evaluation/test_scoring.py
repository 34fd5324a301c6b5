import shutil

import pytest

from semplex.indexer import update_index
from semplex.search import Engine, SemplexError
from semplex.search.evaluation import QuerySet, evaluate

DOCUMENTS = {"a": "wing stall", "b": "wing flutter", "c": "bread dough"}
BREAD = QuerySet({"1": "bread"}, {"1": {"c": 1}})


@pytest.fixture
def engine(engine_of):
    return engine_of(DOCUMENTS, knowledge=False)


def test_a_query_without_hits_counts_and_an_unjudged_one_does_not(engine):
    queryset = QuerySet({"1": "bread", "2": "zebra", "3": "wing"}, {"1": {"c": 1}, "2": {"a": 1}})
    scored = evaluate(engine, queryset, "keyword")
    assert set(scored.metrics.values()) == {0.5}
    assert scored.notes == (
        "Queries without judgments, left out: 1 ('3').",
        "Queries without hits, scored 0: 1 ('2').",
    )


def test_a_query_without_a_relevant_document_scores_zero(engine):
    scored = evaluate(engine, QuerySet({"1": "bread"}, {"1": {"c": 0}}), "keyword")
    assert {name for name, value in scored.metrics.items() if value} == {"judged@10"}
    assert "without a relevant document" in scored.notes[0]


def test_a_judged_document_outside_the_index_is_named_and_counts(engine):
    scored = evaluate(engine, QuerySet({"1": "bread"}, {"1": {"c": 1, "gone": 1}}), "keyword")
    assert scored.metrics["recall@100"] == 0.5
    assert "'gone'" in scored.notes[0]


def test_judgments_of_another_collection_are_an_error(engine):
    with pytest.raises(SemplexError, match=r"judgments name 'c\.txt'; the index holds 'a'"):
        evaluate(engine, QuerySet({"1": "bread"}, {"1": {"c.txt": 1}}))


def test_a_hit_with_the_id_of_the_query_is_kept_unless_dropped(engine):
    queryset = QuerySet({"a": "wing stall"}, {"a": {"b": 1}})
    assert evaluate(engine, queryset).metrics["MRR"] == 0.5
    assert evaluate(engine, queryset, depth=1, drop_self=True).metrics["MRR"] == 1


def test_full_mode_without_knowledge_is_reported_as_keyword_mode(engine):
    scored = evaluate(engine, BREAD, "full")
    assert (scored.run.name, scored.run.stages) == ("semplex-keyword", ("keyword",))
    assert "no knowledge stage" in scored.notes[0]


def test_only_the_stages_that_ranked_are_reported(engine_of):
    engine = engine_of(DOCUMENTS)
    assert evaluate(engine, BREAD, "keyword").run.stages == ("keyword",)
    assert evaluate(engine, BREAD, "full").run.stages == ("keyword", "knowledge")


def test_a_query_that_is_too_long_is_named(engine):
    with pytest.raises(SemplexError, match="Query 'long' has 12,000 characters"):
        evaluate(engine, QuerySet({"long": "bread " * 2000}, {"long": {"c": 1}}))


def test_unknown_documents_and_repeated_rows_are_noted_by_line(engine):
    queryset = QuerySet({"1": "bread"}, {"1": {"c": 1, "gone": 1}}, {("1", "c"): 2, ("1", "gone"): 3}, (4,))
    unknown, repeated = evaluate(engine, queryset, "keyword").notes
    assert unknown.endswith("('gone'). Lines in the judgments: 3.")
    assert repeated.endswith("(lines 4).")


def test_vectors_whose_model_is_gone_are_not_reported_as_measured(engine_of, model, tmp_path):
    engine = engine_of(DOCUMENTS, model=str(shutil.copytree(model, tmp_path / "model")))
    assert "vectors" in evaluate(engine, BREAD).run.stages
    assert "vectors" not in evaluate(engine.with_weights({"vector": 0}), BREAD).run.stages
    shutil.rmtree(tmp_path / "model")
    scored = evaluate(Engine.open(engine.snapshot.folder), BREAD)
    assert scored.run.stages == ("keyword", "knowledge")
    assert "model is gone" in scored.notes[0]


def test_incomplete_vectors_are_not_reported_as_measured(engine_of, model, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    index = engine_of(DOCUMENTS, model=str(model)).snapshot.folder
    (index.parent / "more.txt").write_text("A new wing.")
    with monkeypatch.context() as patched:
        patched.setattr("onnxruntime.InferenceSession.run", interrupt)
        with pytest.raises(KeyboardInterrupt):
            update_index(index, [index.parent / "more.txt"])
    scored = evaluate(Engine.open(index), BREAD)
    assert "vectors" not in scored.run.stages
    assert "vectors are incomplete" in scored.notes[0]
