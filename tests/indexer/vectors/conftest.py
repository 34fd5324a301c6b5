import json
import shutil

import pytest

from semplex.indexer.vectors.model import SentenceModel


@pytest.fixture
def model_with(model, tmp_path):
    """A folder with the default model's weights, and these files of settings."""

    def make(name, settings=()):
        folder = tmp_path / name
        (folder / "1_Pooling").mkdir(parents=True)
        shutil.copy(model / "tokenizer.json", folder)
        (folder / "model.onnx").symlink_to(model / "onnx" / "model_quantized.onnx")
        for file, content in dict(settings).items():
            (folder / file).write_text(json.dumps(content))
        return folder

    return make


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
