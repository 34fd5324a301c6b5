"""reference.json has what transformers 5.27.1 gives in float32: unit vectors, and cross-encoders' scores."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from semplex.indexer import SemplexError
from semplex.indexer.vectors.hub import (
    DEFAULT_MODEL,
    FORMAT_1_MODEL,
    MULTILINGUAL_MODEL,
    MULTILINGUAL_READER,
    READER,
)
from semplex.indexer.vectors.model import SentenceModel, identify_model, load_model
from semplex.indexer.vectors.reader import load_reader
from semplex.search.answering.reader import LEAST_ANSWERS

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())
BERT = "sentence-transformers/all-MiniLM-L6-v2"
SHORT = "Why is Mars called the red planet?"
LONG = " ".join(f"Sentence {n} says that iron oxide colours the dust of Mars." for n in range(15))


@pytest.fixture
def bert(download, tmp_path, monkeypatch):
    """A copy to change, whose graphs stay out of the user's cache."""
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return shutil.copytree(download(BERT)[BERT], tmp_path / "bert", ignore=shutil.ignore_patterns("onnx"))


def change(file, **settings):
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))


@pytest.mark.parametrize("name", [DEFAULT_MODEL, MULTILINGUAL_MODEL])
def test_modernbert_agrees_with_the_reference_within_and_beyond_its_window(models, name):
    for text, expected in zip((SHORT, LONG), REFERENCE[name], strict=True):
        assert load_model(models[name]).embed_passage(text) @ expected > 0.996


@pytest.mark.parametrize("name", [READER, MULTILINGUAL_READER])
def test_a_cross_encoder_of_bert_or_roberta_agrees_with_the_reference(models, name):
    reader = load_reader(models[name], LEAST_ANSWERS[name])
    scores = [reader.score(SHORT, text) for text in (LONG, "Bread is made from flour.")]
    assert scores == pytest.approx(REFERENCE[name], abs=0.5)


def test_bert_agrees_with_the_reference_under_old_names_too(bert):
    tensors = load_file(bert / "model.safetensors")
    old = {"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}
    for new, name in old.items():
        tensors = {key.replace(new, name): value for key, value in tensors.items()}
    save_file({f"bert.{key}": value for key, value in tensors.items()}, bert / "model.safetensors")
    for text, expected in zip((SHORT, LONG), REFERENCE[BERT], strict=True):
        assert SentenceModel(bert).embed_passage(text) @ expected > 0.99


def test_a_dense_layer_follows_the_pooling_and_is_part_of_the_identity(bert):
    before, weight = identify_model(bert), np.random.default_rng(0).normal(size=(32, 384)).astype(np.float32)
    (bert / "2_Dense").mkdir()
    save_file({"linear.weight": weight}, bert / "2_Dense" / "model.safetensors")
    (bert / "2_Dense" / "config.json").write_text(
        '{"activation_function": "torch.nn.modules.linear.Identity"}'
    )
    (bert / "modules.json").write_text('[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]')
    expected = weight @ REFERENCE[BERT][0]
    assert SentenceModel(bert).embed_passage(SHORT) @ expected / np.linalg.norm(expected) > 0.99
    assert identify_model(bert) != before


def test_a_graph_is_converted_once_and_anew_if_its_copy_is_damaged(bert, tmp_path):
    first = SentenceModel(bert).embed_query(SHORT)
    (graph,) = (tmp_path / "assets").rglob("*.onnx")
    written = graph.stat().st_mtime_ns
    assert (SentenceModel(bert).embed_query(SHORT) == first).all()
    assert graph.stat().st_mtime_ns == written
    graph.write_bytes(graph.read_bytes()[:1000])
    assert (SentenceModel(bert).embed_query(SHORT) == first).all()


def test_a_model_works_where_the_cache_cannot_be_written(bert, tmp_path):
    (tmp_path / "assets").write_text("a file is in the way")
    assert SentenceModel(bert).embed_passage(SHORT) @ REFERENCE[BERT][0] > 0.99


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model_type": "mpnet"}, "its type is mpnet"),
        ({"position_embedding_type": "relative_key"}, "positions are relative_key"),
        ({"num_hidden_layers": 7}, "it lacks .*encoder.layer.6"),
    ],
)
def test_another_architecture_is_refused_with_the_cause(bert, settings, cause):
    change(bert / "config.json", **settings)
    with pytest.raises(SemplexError, match=cause):
        SentenceModel(bert)


def test_a_layer_outside_the_folder_is_refused(bert):
    (bert / "modules.json").write_text('[{"path": "../other", "type": "sentence_transformers.models.Dense"}]')
    with pytest.raises(SemplexError, match="outside its folder"):
        load_model(bert)


@pytest.mark.parametrize("name", [DEFAULT_MODEL, MULTILINGUAL_MODEL, FORMAT_1_MODEL])
def test_similarity_means_the_same_in_every_model(models, name):
    model = load_model(models[name])
    question = model.embed_query("why is the sky blue")
    answer = model.embed_passage("Air scatters short wavelengths most, which gives the sky its blue colour.")
    other = model.embed_passage("The committee postponed its vote on the harbour budget until March.")
    assert model.scale.similarity(question @ answer) > 0.45
    assert abs(model.scale.similarity(question @ other)) < 0.15
    assert model.is_multilingual == (name == MULTILINGUAL_MODEL)
