"""A sentence model in ONNX form, run without torch."""

import json
import os
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.storage.manifest import Model
from semplex.indexer.vectors.hub import (
    DEFAULT_MODEL,
    LIMITS,
    POOLING,
    PROMPTS,
    TOKENIZER,
    WEIGHTS,
    find_model,
)

MOST_TOKENS = 256  # of a passage, or fewer if the model says so; attention costs their square
UNSPELLABLE = "\N{UGARITIC LETTER ALPA}"
UNRELATED = (  # questions and answers that have nothing to do with each other
    ("how long to boil an egg", "The treaty was signed by both governments in the autumn."),
    ("violin repair", "Memory is freed when the last reference to an object is dropped."),
    ("causes of inflation", "The female lays four speckled eggs in a nest of moss."),
)

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import


class SentenceModel:
    """Embeds one text a call, on the calling thread; threads may share it.

    A quantised model scales its numbers by batch, so batching would make a vector depend on its neighbours.
    """

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        weights = find_weights(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        try:
            self._pooling, self._query_prefix, self._passage_prefix, length = _conventions(folder)
            self._truncation = Truncation(length)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._inputs = [node.name for node in self._session.get_inputs()]
            self.dimensions = len(self.embed_query("test"))
        except Exception as error:  # these libraries raise no narrower kind
            raise SemplexError(f"The model in {folder} cannot be used: {error}") from error

    def embed_query(self, text: str) -> Array:
        return self._embed(self._query_prefix + text)

    def embed_passage(self, text: str) -> Array:
        return self._embed(self._passage_prefix + text)

    def count_pieces(self, word: str) -> float:
        """A word that the model knows is one piece of its vocabulary, or few; nonsense is many.

        Letters that it cannot spell at all make the count infinite.
        """
        pieces = self._pieces(word)
        return inf if self._pieces(UNSPELLABLE)[-1] in pieces else len(pieces)

    def _pieces(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False, padding=None).ids)

    @cached_property
    def baseline(self) -> float:
        """The cosine of unrelated texts: about 0 for some models, and 0.7 for others."""
        return float(np.mean([self.embed_query(one) @ self.embed_passage(other) for one, other in UNRELATED]))

    def _embed(self, text: str) -> Array:
        text = text.encode(errors="replace").decode()  # the tokenizer refuses lone surrogates
        ids = np.array(
            [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64
        )
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        vector = states if states.ndim == 1 else _POOLS[self._pooling](states)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


_POOLS: dict[str, Any] = {
    "cls": lambda states: states[0],
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
}


def load_model(folder: Path) -> SentenceModel:
    """The model in a folder, loaded once for as long as its files stay the same."""
    return _load(folder, _times(folder))


def identify_model(folder: Path) -> str:
    """A checksum of all that decides a passage's vector."""
    return _identify(folder, _times(folder))


def locate_model(model: Model) -> Path | None:
    """Where the very model that an index was built with is now: in its folder, or in the hub's cache."""
    for name in (model.folder, model.name, DEFAULT_MODEL):
        with suppress(SemplexError, OSError, ValueError):
            if name and (folder := find_model(name)) and identify_model(folder) == model.identity:
                return folder
    return None


def _times(folder: Path) -> tuple[int, ...]:
    files = [folder / name for name in (*WEIGHTS, TOKENIZER, POOLING, PROMPTS, LIMITS)]
    return tuple(file.stat().st_ctime_ns for file in files if file.is_file())


@lru_cache(maxsize=2)
def _load(folder: Path, times: tuple[int, ...]) -> SentenceModel:
    return SentenceModel(folder)


@lru_cache(maxsize=8)
def _identify(folder: Path, times: tuple[int, ...]) -> str:
    state = xxh3_64(repr(_conventions(folder)).encode())
    for file in (find_weights(folder), folder / TOKENIZER):
        state.update(file.read_bytes())
    return state.hexdigest()


def find_weights(folder: Path) -> Path:
    weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        raise SemplexError(f"{folder} is no ONNX sentence model: it needs {TOKENIZER} and {WEIGHTS[2]}.")
    return weights


def _conventions(folder: Path) -> tuple[str, str, str, int]:
    """Pooling, the query and passage prefixes, and the most tokens, as sentence-transformers saves them.

    The E5 and BGE families state theirs only in their model cards.
    """
    pooling, prompts, limits = (_read_settings(folder / name) for name in (POOLING, PROMPTS, LIMITS))
    name = (folder.parent.parent if folder.parent.name == "snapshots" else folder).name.lower().split("-")
    stated = [mode for mode in _POOLS for key, value in pooling.items() if _names_mode(key, value, mode)]
    prefixes = {key: value for key, value in (prompts.get("prompts") or {}).items() if value}
    if not prefixes and "e5" in name:
        prefixes = {"query": "query: ", "passage": "passage: "}
    return (
        stated[0] if stated else "cls" if "bge" in name else "mean",
        prefixes.get("query", ""),
        prefixes.get("passage") or prefixes.get("document", ""),
        min(limits.get("max_seq_length") or MOST_TOKENS, MOST_TOKENS),
    )


def _read_settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}


def _names_mode(key: str, value: object, mode: str) -> bool:
    return (key, value) == ("pooling_mode", mode) or (
        key.startswith(f"pooling_mode_{mode}") and value is True
    )
