"""A whole model as an ONNX graph: its encoder, and the layers that give a vector or a score."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from semplex.core.kernel import Array
from semplex.indexer.vectors.conventions import read_conventions
from semplex.indexer.vectors.conversion.bert import classify_bert, encode_bert
from semplex.indexer.vectors.conversion.graph import Graph, Value
from semplex.indexer.vectors.conversion.modernbert import classify_modernbert, encode_modernbert
from semplex.indexer.vectors.layout import CONFIG, SAFETENSORS, dense_folders

FAMILIES = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), (encode_bert, classify_bert)),
    "modernbert": (encode_modernbert, classify_modernbert),
}
PREFIXES = ("bert.", "roberta.", "model.")  # of the encoder's tensors, in a checkpoint that has a head
OLD_NAMES = {"gamma": "weight", "beta": "bias"}


def convert(folder: Path, is_scorer: bool) -> bytes:
    """The graph of a sentence model, which gives `sentence_embedding`, or of a cross-encoder."""
    config = json.loads((folder / CONFIG).read_bytes())
    if (family := config.get("model_type")) not in FAMILIES:
        raise ValueError(f"it has no ONNX file, and its type is {family}, not one of {', '.join(FAMILIES)}")
    (encode, classify), graph = FAMILIES[family], Graph(_tensors(folder))
    if is_scorer:
        return graph.serialise(classify(graph, config), "logits")
    pooling = read_conventions(folder)[0]
    vector = _pool(graph, encode(graph, config, only_first=pooling == "cls"), pooling)
    for dense in dense_folders(folder):
        graph.tensors = _tensors(dense)
        settings: dict[str, Any] = json.loads((dense / CONFIG).read_bytes())
        function = settings["activation_function"].rpartition(".")[2].lower()
        vector = graph.activate(graph.exact_linear(vector, "linear"), function)
    return graph.serialise(vector, "sentence_embedding")


def _pool(graph: Graph, states: Value, pooling: str) -> Value:
    if pooling in ("mean", "max"):
        return graph.node(f"Reduce{pooling.title()}", states, np.array([1]), keepdims=0)
    return graph.node("Gather", states, np.array(0 if pooling == "cls" else -1), axis=1)


def _tensors(folder: Path) -> dict[str, Array]:
    """numpy knows bfloat16 once onnx has been imported."""
    tensors = {}
    for name, tensor in load_file(folder / SAFETENSORS).items():
        layer, _, part = (name.partition(".")[2] if name.startswith(PREFIXES) else name).rpartition(".")
        tensors[f"{layer}.{OLD_NAMES.get(part, part)}"] = tensor
    return tensors
