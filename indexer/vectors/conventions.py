"""How a sentence model wants to be used, by the settings in its folder."""

import json
from pathlib import Path
from typing import Any

from semplex.indexer.vectors.layout import LIMITS, POOLING, PROMPTS, SAFETENSORS, find_weights

# Of a passage, or fewer if the model says so; attention costs their square. The first holds nearly every
# passage whole. The second is part of the identity that indexes store for a model in ONNX form.
MOST_TOKENS, MOST_ONNX_TOKENS = 384, 256
POOLS: dict[str, Any] = {
    "cls": lambda states: states[0],
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
}


def read_conventions(folder: Path) -> tuple[str, str, str, int]:
    """Pooling, the query and passage prefixes, and the most tokens, as sentence-transformers saves them.

    The E5 and BGE families state theirs only in their model cards.
    """
    pooling, prompts, limits = (_read_settings(folder / name) for name in (POOLING, PROMPTS, LIMITS))
    name = (folder.parent.parent if folder.parent.name == "snapshots" else folder).name.lower().split("-")
    stated = [mode for mode in POOLS for key, value in pooling.items() if _names_mode(key, value, mode)]
    prefixes = {key: value for key, value in (prompts.get("prompts") or {}).items() if value}
    if not prefixes and "e5" in name:
        prefixes = {"query": "query: ", "passage": "passage: "}
    most = MOST_TOKENS if find_weights(folder).name == SAFETENSORS else MOST_ONNX_TOKENS
    return (
        stated[0] if stated else "cls" if "bge" in name else "mean",
        prefixes.get("query", ""),
        prefixes.get("passage") or prefixes.get("document", ""),
        min(limits.get("max_seq_length") or most, most),
    )


def _read_settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}


def _names_mode(key: str, value: object, mode: str) -> bool:
    return (key, value) == ("pooling_mode", mode) or (
        key.startswith(f"pooling_mode_{mode}") and value is True
    )
