"""The encoder of BERT (Devlin et al. 2019), which RoBERTa, XLM-RoBERTa and CamemBERT share."""

from typing import Any

import numpy as np

from semplex.indexer.vectors.conversion.graph import Graph, Value


def encode_bert(graph: Graph, config: dict[str, Any], only_first: bool) -> Value:
    """The last states. With `only_first`, the last layer spares itself all tokens but the first."""
    if (positions := config.get("position_embedding_type", "absolute")) != "absolute":
        raise ValueError(f"its positions are {positions}")
    epsilon, count = config.get("layer_norm_eps", 1e-12), config["num_hidden_layers"]
    states = graph.norm(_embed(graph, config), "embeddings.LayerNorm", epsilon)
    for number in range(count):
        layer = f"encoder.layer.{number}"
        keys, values = (graph.linear(states, f"{layer}.attention.self.{one}") for one in ("key", "value"))
        states = graph.first(states) if only_first and number == count - 1 else states
        queries = graph.linear(states, f"{layer}.attention.self.query")
        attended = graph.attend(queries, keys, values, config["num_attention_heads"])
        states = _merge(graph, states, attended, f"{layer}.attention.output", epsilon)
        inner = graph.activate(graph.linear(states, f"{layer}.intermediate.dense"), config["hidden_act"])
        states = _merge(graph, states, inner, f"{layer}.output", epsilon)
    return states


def classify_bert(graph: Graph, config: dict[str, Any]) -> Value:
    """The scores of a cross-encoder. The two families name the same two layers differently."""
    is_bert = config["model_type"] == "bert"
    hidden, last = ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
    pooled = graph.exact_linear(encode_bert(graph, config, only_first=True), hidden)
    return graph.exact_linear(graph.activate(pooled, "tanh"), last)


def _embed(graph: Graph, config: dict[str, Any]) -> Value:
    """RoBERTa counts positions from after its padding token, and its tokenizer's types are not used."""
    is_bert = config["model_type"] == "bert"
    places = graph.floats("embeddings.position_embeddings.weight")
    places = places if is_bert else places[config.get("pad_token_id", 1) + 1 :]
    types = graph.floats("embeddings.token_type_embeddings.weight")
    return graph.node(
        "Sum",
        graph.look_up("input_ids", "embeddings.word_embeddings"),
        graph.node("Gather", places, "position_ids"),
        graph.node("Gather", types, "token_type_ids") if is_bert else np.asarray(types[0]),
    )


def _merge(graph: Graph, states: Value, update: Value, layer: str, epsilon: float) -> Value:
    added = graph.node("Add", states, graph.linear(update, f"{layer}.dense"))
    return graph.norm(added, f"{layer}.LayerNorm", epsilon)
