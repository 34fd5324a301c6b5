import json
import shutil

import numpy as np
import pytest

from semplex.indexer.vectors.hub import FORMAT_1_MODEL
from semplex.indexer.vectors.model import SentenceModel


@pytest.fixture
def onnx_model(models):
    return models[FORMAT_1_MODEL]


@pytest.fixture
def model_with(onnx_model, tmp_path):
    """A folder with the weights of a model in ONNX form, and these files of settings."""

    def make(name, settings=()):
        folder = tmp_path / name
        (folder / "1_Pooling").mkdir(parents=True)
        shutil.copy(onnx_model / "tokenizer.json", folder)
        (folder / "model.onnx").symlink_to(onnx_model / "onnx" / "model_quantized.onnx")
        for file, content in dict(settings).items():
            (folder / file).write_text(json.dumps(content))
        return folder

    return make


@pytest.fixture
def toy_model():
    """Saves a model in which the state of a token is (its id, its position, 1). `[UNK] a b` are 0, 1, 2."""
    onnx = pytest.importorskip("onnx")
    from onnx.parser import parse_model

    shapes = {"sentence_embedding": "1, 3", "pooler_output": "1, 3", "last_hidden_state": "1, n, 3"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {
            "type": "WordPiece",
            "vocab": {"[UNK]": 0, "a": 1, "b": 2},
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }

    def save(folder, outputs=("last_hidden_state",), data=None, reduction="ReduceMax"):
        built = parse_model(f"""
            <ir_version: 8, opset_import: ["" : 13]>
            toy (int64[1, n] input_ids, int64[1, n] position_ids)
                => ({", ".join(f"float[{shapes[name]}] {name}" for name in outputs)}) {{
                by_word = Gather(words, input_ids)
                by_place = Gather(places, position_ids)
                last_hidden_state = Add(by_word, by_place)
                sentence_embedding = {reduction}<axes = [1], keepdims = 0>(last_hidden_state)
                pooler_output = Neg(sentence_embedding)
            }}""")
        for name, rows in {
            "words": [[n, 0, 1] for n in range(3)],
            "places": [[0, n, 0] for n in range(256)],
        }.items():
            built.graph.initializer.append(onnx.numpy_helper.from_array(np.array(rows, np.float32), name))
        (folder / "onnx").mkdir(parents=True)
        (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
        external = {"save_as_external_data": True, "location": data, "size_threshold": 0} if data else {}
        onnx.save(built, folder / "onnx" / "model.onnx", **external)
        return folder

    return save


@pytest.fixture
def embedded(default_model, monkeypatch):
    """The passages that the model has been given."""
    texts, embed = [], SentenceModel.embed_passage
    monkeypatch.setattr(
        SentenceModel, "embed_passage", lambda self, text: texts.append(text) or embed(self, text)
    )
    return texts


@pytest.fixture(autouse=True)
def no_earlier_failures(monkeypatch):
    monkeypatch.setattr("semplex.indexer.vectors.hub._failures", {})
