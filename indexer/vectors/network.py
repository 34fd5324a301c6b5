"""A tokenizer and its neural network, run by onnxruntime. Sentence models and cross-encoders stand on it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64

from semplex.core.durable import replace_file
from semplex.core.kernel import Array
from semplex.indexer.vectors.layout import SAFETENSORS, TOKENIZER, find_weights, model_files

CONVERSION = 1  # raise it when the graphs change, so that cached ones are made anew

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import


class Network:
    """Reads one text, or one pair, a call, on the calling thread; threads may share it.

    A quantised model scales its numbers by batch, so batching would make a result depend on its neighbours.
    """

    def __init__(self, folder: Path, most_tokens: int, is_scorer: bool = False) -> None:
        from tokenizers import Tokenizer, Truncation

        weights = find_weights(folder)
        self._truncation = Truncation(most_tokens)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self._session = _converted(folder, is_scorer) if weights.name == SAFETENSORS else _session(weights)
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.outputs: list[str] = [node.name for node in self._session.get_outputs()]

    def run(self, output: str, *texts: str) -> Array:
        clean = tuple(text.encode(errors="replace").decode() for text in texts)  # no lone surrogates
        encoded = self._tokenizer.encode(
            clean if len(clean) > 1 else clean[0], padding=None, truncation=self._truncation
        )
        ids = np.array([encoded.ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.array([encoded.type_ids], np.int64),
            "position_ids": np.arange(ids.size, dtype=np.int64).reshape(ids.shape),
        }
        asked = {name: inputs[name] for name in inputs.keys() & self._inputs}  # onnxruntime names any other
        return np.asarray(self._session.run([output], asked)[0][0])

    def pieces(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False, padding=None).ids)


def checksum(files: list[Path], before: bytes = b"", after: bytes = b"") -> str:
    state = xxh3_64(before)
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                state.update(block)
    state.update(after)
    return state.hexdigest()


def _session(graph: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _converted(folder: Path, is_scorer: bool) -> Any:
    """The graph is kept among the hub's cached assets. Where those are read-only, it is made each time."""
    from huggingface_hub import constants

    name = f"{checksum(model_files(folder))}-{'scorer' if is_scorer else 'encoder'}-{CONVERSION}.onnx"
    if (path := Path(constants.HF_ASSETS_CACHE, "semplex", name)).is_file():
        with suppress(Exception):  # onnxruntime raises no narrower kind for a damaged file
            return _session(path)
    from semplex.indexer.vectors.conversion.checkpoint import convert

    graph = convert(folder, is_scorer)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, graph)
    return _session(graph)
