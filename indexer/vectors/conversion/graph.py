"""An ONNX graph in the making, from the tensors of a checkpoint. States have the shape (1, tokens, width)."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from semplex.core.kernel import Array

RUNTIME = "com.microsoft"  # the domain of onnxruntime's fused operators
# Weights have seven bits: with eight, processors without VNNI overflow, and would give other vectors.
WEIGHT_RANGE, TABLE_RANGE = 63, 127
TINY = np.float32(1e-12)
ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
    "tanh": ("Tanh", {}),
    "identity": ("Identity", {}),
    "silu": ("QuickGelu", {"alpha": 1.0, "domain": RUNTIME}),
    "swish": ("QuickGelu", {"alpha": 1.0, "domain": RUNTIME}),
}

type Value = str  # the name of a node's output


class Graph:
    """Each method adds the nodes of one kind of layer. A layer is named as in the checkpoint."""

    def __init__(self, tensors: Mapping[str, Array]) -> None:
        self.tensors = tensors
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, kind: str, *inputs: Value | Array, **attributes: Any) -> Value:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def floats(self, name: str) -> Array:
        return self.tensors[name].astype(np.float32)

    def look_up(self, ids: Value, layer: str) -> Value:
        """Rows of a table, which is stored in bytes."""
        values, scales = _quantised(self.floats(f"{layer}.weight"), TABLE_RANGE)
        rows = self.node("Cast", self.node("Gather", values, ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales[:, None], ids))

    def linear(self, states: Value, layer: str, rows: slice = slice(None)) -> Value:
        """In bytes. Before a layer that narrows, each token is brought to unit length.

        A few tokens have huge values there, which would leave the others no precision: for the default
        models this takes the cosine with float32's vectors from 0.99 and 0.96 to 0.999 and 0.998.
        """
        values, scales = _quantised(self.floats(f"{layer}.weight")[rows], WEIGHT_RANGE)
        bias = [self.floats(f"{layer}.bias")[rows]] if f"{layer}.bias" in self.tensors else []
        multiply = partial(self.node, "DynamicQuantizeMatMul", domain=RUNTIME)
        if len(values) >= values.shape[1]:
            return multiply(states, values.T.copy(), scales, "", *bias)
        lengths = self.node("Max", self.node("ReduceL2", states, np.array([-1])), np.array(TINY))
        product = multiply(self.node("Div", states, lengths), values.T.copy(), scales)
        product = self.node("Mul", product, lengths)
        return self.node("Add", product, *bias) if bias else product

    def exact_linear(self, states: Value, layer: str) -> Value:
        """In floats, for a layer that sees a single vector."""
        product = self.node("MatMul", states, self.floats(f"{layer}.weight").T.copy())
        has_bias = f"{layer}.bias" in self.tensors
        return self.node("Add", product, self.floats(f"{layer}.bias")) if has_bias else product

    def norm(self, states: Value, layer: str, epsilon: float) -> Value:
        parts = [self.floats(name) for name in (f"{layer}.weight", f"{layer}.bias") if name in self.tensors]
        return self.node("LayerNormalization", states, *parts, epsilon=epsilon)

    def activate(self, states: Value, function: str) -> Value:
        kind, attributes = ACTIVATIONS[function]
        return self.node(kind, states, **attributes)

    def attend(self, queries: Value, keys: Value, values: Value, heads: int, bias: Value = "") -> Value:
        rest = ["", "", bias] if bias else []
        return self.node("MultiHeadAttention", queries, keys, values, *rest, num_heads=heads, domain=RUNTIME)

    def first(self, values: Value, axis: int = 1) -> Value:
        """The first token's alone."""
        return self.node("Slice", values, np.array([0]), np.array([1]), np.array([axis]))

    def serialise(self, output: Value, name: str) -> bytes:
        self._nodes.append(helper.make_node("Identity", [output], [name]))
        used = {name for node in self._nodes for name in node.input}
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids", "position_ids")
            if name in used
        ]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "semplex", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString())

    def _constant(self, values: Array) -> Value:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)


def _quantised(rows: Array, limit: int) -> tuple[Array, Array]:
    """Bytes, and for each row the factor that turns them back."""
    scales = np.maximum(np.abs(rows).max(axis=1), TINY) / limit
    return np.rint(rows / scales[:, None]).astype(np.int8), scales
