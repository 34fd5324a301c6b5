"""Inputs, outputs and external data, on models small enough to work out by hand."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from xxhash import xxh3_64_hexdigest

from semplex.indexer import SemplexError
from semplex.indexer.vectors.model import identify_model, load_model
from semplex.indexer.vectors.onnxfile import read_outline

onnx = pytest.importorskip("onnx")

MEAN, LARGEST = [1.5, 0.5, 1], [2, 1, 1]  # of the states of "a b": (1, 0, 1) and (2, 1, 1)


def unit(vector):
    return pytest.approx(np.array(vector) / np.linalg.norm(vector))


def plain_checksum(folder):
    """As indexes of format 1 hold it."""
    files = (folder / name for name in ("onnx/model.onnx", "tokenizer.json"))
    return xxh3_64_hexdigest(b"('mean', '', '', 256)" + b"".join(map(Path.read_bytes, files)))


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        (["last_hidden_state"], MEAN),
        (["pooler_output", "last_hidden_state"], MEAN),
        (["last_hidden_state", "sentence_embedding"], LARGEST),
        (["pooler_output"], np.negative(LARGEST)),
    ],
)
def test_positions_are_supplied_and_the_output_is_chosen_by_name(toy_model, tmp_path, outputs, expected):
    assert load_model(toy_model(tmp_path, outputs)).embed_passage("a b") == unit(expected)


@pytest.mark.parametrize(
    ("outputs", "reduction", "is_kept"),
    [
        (["last_hidden_state"], "ReduceMax", True),
        (["last_hidden_state", "sentence_embedding"], "ReduceMean", True),
        (["last_hidden_state", "sentence_embedding"], "ReduceMax", False),
        (["pooler_output", "last_hidden_state"], "ReduceMean", False),
    ],
)
def test_a_stored_checksum_holds_unless_the_vectors_differ(toy_model, tmp_path, outputs, reduction, is_kept):
    folder = toy_model(tmp_path, outputs, reduction=reduction)
    assert (identify_model(folder) == plain_checksum(folder)) == is_kept


def test_rewritten_external_data_is_noticed_where_ctime_stands_still(toy_model, tmp_path, monkeypatch):
    class Created:
        """A file's status as Windows gives it."""

        st_ctime_ns = 0

        def __init__(self, path):
            self.status = os.stat(path)  # noqa: PTH116

        def __getattr__(self, name):
            return getattr(self.status, name)

    folder = toy_model(tmp_path, data="tensors.bin")
    monkeypatch.setattr(Path, "stat", lambda path, **_: Created(path))
    before = identify_model(folder)
    assert load_model(folder).embed_passage("a b") == unit(MEAN)
    data = folder / "onnx" / "tensors.bin"
    (-np.fromfile(data, np.float32)).tofile(data)
    os.utime(data, (1, 1))
    assert identify_model(folder) != before
    assert load_model(folder).embed_passage("a b") == unit(np.negative(MEAN))


def test_missing_external_data_is_named(toy_model, tmp_path):
    (toy_model(tmp_path, data="tensors.bin") / "onnx" / "tensors.bin").unlink()
    with pytest.raises(SemplexError, match=r"lacks tensors\.bin"):
        load_model(tmp_path)


@pytest.mark.parametrize("location", ["../tensors.bin", "/tensors.bin", "..\\tensors.bin", "C:tensors.bin"])
def test_external_data_outside_the_folder_is_refused(toy_model, tmp_path, location):
    weights = toy_model(tmp_path, data="tensors.bin") / "onnx" / "model.onnx"
    model = onnx.load(weights, load_external_data=False)
    model.graph.initializer[0].external_data[0].value = location
    weights.write_bytes(model.SerializeToString())
    with pytest.raises(SemplexError, match="outside its folder"):
        identify_model(tmp_path)


def test_external_data_is_found_in_constants_and_branches(tmp_path):
    def tensor(name):
        return onnx.numpy_helper.from_array(np.ones(3), name)

    branch = onnx.helper.make_graph([], "branch", [], [], [tensor("inner")])
    nodes = [
        onnx.helper.make_node("Constant", [], ["one"], value=tensor("constant")),
        onnx.helper.make_node("If", ["one"], ["two"], then_branch=branch),
    ]
    model = onnx.helper.make_model(onnx.helper.make_graph(nodes, "main", [], [], [tensor("outer")]))
    options = {"all_tensors_to_one_file": False, "size_threshold": 0, "convert_attribute": True}
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, **options)
    assert read_outline(tmp_path / "model.onnx").external_data == ("constant", "inner", "outer")


def test_a_cluster_is_sent_the_external_data(toy_model, tmp_path):
    remote = pytest.importorskip("semplex.indexer.executors.remote")
    shipped = remote.ShippedModel(toy_model(tmp_path / "toy", data="tensors.bin"))
    shutil.rmtree(tmp_path / "toy")
    assert shipped.load().embed_passage("a b") == unit(MEAN)
