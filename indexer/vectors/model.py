"""A sentence model in ONNX form, run without torch."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path

import numpy as np
from xxhash import xxh3_64

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.storage.manifest import Model
from semplex.indexer.vectors.conventions import POOLS, read_conventions
from semplex.indexer.vectors.hub import DEFAULT_MODEL, cached_revisions
from semplex.indexer.vectors.layout import (
    TOKENIZER,
    Stamp,
    external_data,
    find_weights,
    model_files,
    outline,
    stamp,
)

OUTPUTS = ("sentence_embedding", "last_hidden_state", "token_embeddings")  # best first; otherwise the first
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
            self._pooling, self._query_prefix, self._passage_prefix, length = read_conventions(folder)
            self._truncation = Truncation(length)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._inputs = [node.name for node in self._session.get_inputs()]
            self._outputs = [node.name for node in self._session.get_outputs()]
            self._output = _choose_output(self._outputs)
            self.dimensions = len(self.embed_query("test"))
        except Exception as error:  # these libraries raise no narrower kind
            raise SemplexError(f"The model in {folder} cannot be used: {error}") from error

    def embed_query(self, text: str) -> Array:
        return self._embed(self._query_prefix + text, self._output)

    def embed_passage(self, text: str) -> Array:
        return self._embed(self._passage_prefix + text, self._output)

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

    def has_plain_output(self) -> bool:
        """Whether its vectors are those that its first output would give."""
        chosen, first = (self._embed(UNRELATED[0][1], name) for name in (self._output, self._outputs[0]))
        return chosen.shape == first.shape and np.allclose(chosen, first, atol=1e-4)

    def _embed(self, text: str, output: str) -> Array:
        text = text.encode(errors="replace").decode()  # the tokenizer refuses lone surrogates
        ids = np.array(
            [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64
        )
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64).reshape(ids.shape),
        }
        asked = {name: inputs[name] for name in inputs.keys() & self._inputs}  # onnxruntime names any other
        states = self._session.run([output], asked)[0][0]
        vector = states if states.ndim == 1 else POOLS[self._pooling](states)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


def load_model(folder: Path) -> SentenceModel:
    """The model in a folder, loaded once for as long as its files stay the same."""
    return _load(folder, _stamps(folder))


def identify_model(folder: Path) -> str:
    """A checksum of all that decides a passage's vector."""
    return _identify(folder, _stamps(folder))


def locate_model(model: Model) -> Path | None:
    """Where the very model that an index was built with is now: in its folder, or in the hub's cache."""
    for folder in _places(model):
        with suppress(SemplexError, OSError, ValueError):
            if identify_model(folder) == model.identity:
                return folder
    return None


def _places(model: Model) -> Iterator[Path]:
    yield Path(model.folder)
    for name in (model.name, DEFAULT_MODEL):
        yield from [Path(name)] if Path(name).is_absolute() else cached_revisions(name)


def _stamps(folder: Path) -> tuple[Stamp, ...]:
    return tuple(map(stamp, model_files(folder)))


@lru_cache(maxsize=2)
def _load(folder: Path, stamps: tuple[Stamp, ...]) -> SentenceModel:
    return SentenceModel(folder)


@lru_cache(maxsize=8)
def _identify(folder: Path, stamps: tuple[Stamp, ...]) -> str:
    """Indexes store this sum. The output counts only where it matters, so that theirs stay valid."""
    weights = find_weights(folder)
    state = xxh3_64(repr(read_conventions(folder)).encode())
    for file in (weights, folder / TOKENIZER, *external_data(weights)):
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                state.update(block)
    outputs = outline(weights).outputs
    if outputs and (output := _choose_output(outputs)) != outputs[0]:
        state.update(b"" if load_model(folder).has_plain_output() else output.encode())
    return state.hexdigest()


def _choose_output(names: Sequence[str]) -> str:
    return next((name for name in OUTPUTS if name in names), names[0])
