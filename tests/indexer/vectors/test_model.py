import numpy as np
import pytest

from semplex.indexer import SemplexError, update_index
from semplex.indexer.vectors.layout import LIMITS, POOLING, PROMPTS
from semplex.indexer.vectors.model import identify_model, load_model

HELLO_WORLD = [101, 7592, 2088, 102]  # in BERT's vocabulary


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({}, lambda states: states.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
        (
            {"pooling_mode_cls_token": False, "pooling_mode_max_tokens": True},
            lambda states: states.max(axis=0),
        ),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
    ],
)
def test_a_folder_is_pooled_as_it_says(model_with, pooling, pool):
    import onnxruntime

    folder, ids = model_with("mine", {POOLING: pooling}), np.array([HELLO_WORLD])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    expected = pool(onnxruntime.InferenceSession(folder / "model.onnx").run(None, inputs)[0][0])
    assert load_model(folder).embed_query("Hello world") == pytest.approx(
        expected / np.linalg.norm(expected), abs=1e-4
    )


@pytest.mark.parametrize(
    ("name", "prompts", "query", "passage"),
    [
        ("mine", {"query": "ask: ", "document": "tell: "}, "ask: ", "tell: "),
        ("e5-small", {}, "query: ", "passage: "),
    ],
)
def test_prefixes_are_put_in_front(onnx_model, model_with, name, prompts, query, passage):
    folder = model_with(name, {PROMPTS: {"prompts": prompts}})
    plain, prefixed = load_model(onnx_model), load_model(folder)
    assert (prefixed.embed_query("wings") == plain.embed_query(f"{query}wings")).all()
    assert (prefixed.embed_passage("wings") == plain.embed_passage(f"{passage}wings")).all()
    assert identify_model(folder) != identify_model(onnx_model)


def test_a_text_is_cut_at_the_models_limit(model_with):
    short = load_model(model_with("mine", {LIMITS: {"max_seq_length": len(HELLO_WORLD)}}))
    assert (short.embed_passage("hello world and more") == short.embed_passage("hello world")).all()


@pytest.mark.parametrize("file", ["tokenizer.json", "model.onnx", POOLING])
def test_a_broken_model_is_refused_before_an_index_is_made(model_with, sample, tmp_path, file):
    folder = model_with("mine")
    (folder / file).unlink(missing_ok=True)
    (folder / file).write_text("{broken")
    with pytest.raises(SemplexError, match="cannot be used"):
        update_index(tmp_path / "index", [sample / "articles"], model=folder)
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("./absent", "does not exist"), (".", "no sentence model"), ("not a/hub/name", "Check its name")],
)
def test_a_wrong_model_name_gets_its_cause(sample, tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SemplexError, match=cause):
        update_index("index", [sample / "articles"], model=name)
