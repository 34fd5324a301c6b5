"""A sentence model, run without torch."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.storage.manifest import Model
from semplex.indexer.vectors.conventions import POOLS, read_conventions
from semplex.indexer.vectors.hub import DEFAULT_MODEL, FORMAT_1_MODEL, MULTILINGUAL_MODEL, cached_revisions
from semplex.indexer.vectors.layout import (
    TOKENIZER,
    Stamp,
    companions,
    find_weights,
    model_files,
    outline,
    stamp,
)
from semplex.indexer.vectors.network import Network, checksum
from semplex.indexer.vectors.scale import PROBES, Scale

OUTPUTS = ("sentence_embedding", "last_hidden_state", "token_embeddings")  # best first; otherwise the first
REMEMBERED = 1024  # passages
UNSPELLABLE = "\N{UGARITIC LETTER ALPA}"


class SentenceModel:
    """Gives a text a vector of unit length. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        find_weights(folder)
        self.embed_recurring = lru_cache(REMEMBERED)(self.embed_passage)  # for searches, which repeat
        try:
            self._pooling, self._query_prefix, self._passage_prefix, length = read_conventions(folder)
            self._network = Network(folder, length)
            self._output = _choose_output(self._network.outputs)
            self.dimensions = len(self.embed_query("test"))
        except KeyError as error:
            raise SemplexError(f"The model in {folder} cannot be used: it lacks {error}.") from error
        except Exception as error:  # these libraries raise no narrower kind
            raise SemplexError(f"The model in {folder} cannot be used: {error}") from error

    def embed_query(self, text: str) -> Array:
        return self._embed(self._query_prefix + text, self._output)

    def embed_passage(self, text: str) -> Array:
        return self._embed(self._passage_prefix + text, self._output)

    def count_pieces(self, word: str) -> float:
        """A word that the model knows is one piece of its vocabulary, or few; nonsense is many.

        Letters that it cannot spell at all make the count infinite. Some vocabularies tell capitals
        apart, and have a word whole only after a space.
        """
        spellings = (self._network.pieces(form) for form in (word, f" {word}", f" {word.capitalize()}"))
        unknown = self._network.pieces(UNSPELLABLE)[-1]
        return min(inf if unknown in pieces else len(pieces) for pieces in spellings)

    @cached_property
    def scale(self) -> Scale:
        return Scale.measure(self.embed_query, self.embed_passage)

    @cached_property
    def is_multilingual(self) -> bool:
        return self.scale.knows_other_languages(self.embed_query)

    def has_plain_output(self) -> bool:
        """Whether its vectors are those that its first output would give."""
        chosen, first = (self._embed(PROBES[0][1], name) for name in (self._output, self._network.outputs[0]))
        return chosen.shape == first.shape and np.allclose(chosen, first, atol=1e-4)

    def _embed(self, text: str, output: str) -> Array:
        states = self._network.run(output, text)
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


def origin_of(model: Model) -> str:
    """Its name on the hub, or the folder that was named."""
    return model.name or model.default or FORMAT_1_MODEL


def _places(model: Model) -> Iterator[Path]:
    yield Path(model.folder)
    for name in (origin_of(model), DEFAULT_MODEL, MULTILINGUAL_MODEL, FORMAT_1_MODEL):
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
    files, outputs = [weights, folder / TOKENIZER, *companions(weights)], outline(weights).outputs
    output = _choose_output(outputs) if outputs else ""
    matters = output and output != outputs[0] and not load_model(folder).has_plain_output()
    return checksum(files, repr(read_conventions(folder)).encode(), output.encode() if matters else b"")


def _choose_output(names: Sequence[str]) -> str:
    return next((name for name in OUTPUTS if name in names), names[0])
