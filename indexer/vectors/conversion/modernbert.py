"""The encoder of ModernBERT (Warner et al. 2024): rotary positions, sliding windows and gated layers."""

from typing import Any

import numpy as np

from semplex.indexer.vectors.conventions import MOST_TOKENS
from semplex.indexer.vectors.conversion.graph import RUNTIME, Graph, Value

GLOBAL, LOCAL = "full_attention", "sliding_attention"
OUT_OF_SIGHT = np.float32(-1e9)


def encode_modernbert(graph: Graph, config: dict[str, Any], only_first: bool) -> Value:
    """The last states. With `only_first`, the last layer spares itself all tokens but the first."""
    epsilon, width, heads = config.get("norm_eps", 1e-5), config["hidden_size"], config["num_attention_heads"]
    kinds, window = _kinds(config), _window(graph, config["local_attention"] // 2)
    angles = {kind: _angles(graph, _base(config, kind), width // heads) for kind in dict.fromkeys(kinds)}
    states = graph.norm(graph.look_up("input_ids", "embeddings.tok_embeddings"), "embeddings.norm", epsilon)
    for number, kind in enumerate(kinds):
        layer, bias = f"layers.{number}", window if kind == LOCAL else ""
        normed = graph.norm(states, f"{layer}.attn_norm", epsilon) if number else states
        queries, keys, values = (
            graph.linear(normed, f"{layer}.attn.Wqkv", slice(part * width, (part + 1) * width))
            for part in range(3)
        )
        queries, keys = (
            graph.node("RotaryEmbedding", one, "position_ids", *angles[kind], domain=RUNTIME)
            for one in (queries, keys)
        )
        if only_first and number == len(kinds) - 1:
            states, queries, bias = graph.first(states), graph.first(queries), bias and graph.first(bias, 2)
        attended = graph.attend(queries, keys, values, heads, bias)
        states = graph.node("Add", states, graph.linear(attended, f"{layer}.attn.Wo"))
        normed = graph.norm(states, f"{layer}.mlp_norm", epsilon)
        states = graph.node("Add", states, _gated(graph, normed, f"{layer}.mlp", config))
    return graph.norm(states, "final_norm", epsilon)


def classify_modernbert(graph: Graph, config: dict[str, Any]) -> Value:
    """The scores of a cross-encoder."""
    states = encode_modernbert(graph, config, only_first=config.get("classifier_pooling", "cls") == "cls")
    pooled = graph.exact_linear(graph.node("ReduceMean", states, np.array([1])), "head.dense")
    pooled = graph.activate(pooled, config.get("classifier_activation", "gelu"))
    return graph.exact_linear(graph.norm(pooled, "head.norm", config.get("norm_eps", 1e-5)), "classifier")


def _gated(graph: Graph, states: Value, layer: str, config: dict[str, Any]) -> Value:
    inner = config["intermediate_size"]
    signal, gate = (graph.linear(states, f"{layer}.Wi", half) for half in (slice(inner), slice(inner, None)))
    passed = graph.node("Mul", graph.activate(signal, config["hidden_activation"]), gate)
    return graph.linear(passed, f"{layer}.Wo")


def _kinds(config: dict[str, Any]) -> list[str]:
    """Versions 4 and 5 of transformers write this, and the base of the angles, in different ways."""
    every, count = config.get("global_attn_every_n_layers", 3), config["num_hidden_layers"]
    return config.get("layer_types") or [LOCAL if number % every else GLOBAL for number in range(count)]


def _base(config: dict[str, Any], kind: str) -> float:
    if stated := config.get("rope_parameters"):
        return float(stated[kind]["rope_theta"])
    return float((kind == LOCAL and config.get("local_rope_theta")) or config["global_rope_theta"])


def _angles(graph: Graph, base: float, size: int) -> list[Value]:
    """Cosines and sines, (positions, size / 2)."""
    angles = np.outer(np.arange(MOST_TOKENS), base ** (-np.arange(0, size, 2) / size))
    return [graph.node("Identity", wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]


def _window(graph: Graph, reach: int) -> Value:
    """(1, 1, tokens, tokens): what to add to the attention, so that a token sees only those near it."""
    rows, columns = (graph.node("Unsqueeze", "position_ids", np.array(axes)) for axes in ([1, 3], [1, 2]))
    is_far = graph.node("Greater", graph.node("Abs", graph.node("Sub", rows, columns)), np.array(reach))
    return graph.node("Where", is_far, np.array(OUT_OF_SIGHT), np.array(0, np.float32))
