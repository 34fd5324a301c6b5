"""A cross-encoder, which reads a question and a text together."""

from functools import lru_cache
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.indexer.vectors.conventions import MOST_TOKENS
from semplex.indexer.vectors.network import Network

REMEMBERED = 1024  # pairs


class Reader:
    """Threads may share it."""

    def __init__(self, folder: Path, least_answer: float) -> None:
        self.least_answer = least_answer  # log-odds. If no passage reaches it, nothing seems to answer
        self.score = lru_cache(REMEMBERED)(self._score)  # for the next page, and the hit that is opened
        try:
            self._network = Network(folder, MOST_TOKENS, is_scorer=True)
        except Exception as error:  # these libraries raise no narrower kind
            raise SemplexError(f"The model in {folder} cannot be used: {error}") from error

    def _score(self, question: str, text: str) -> float:
        """The log-odds that the text answers."""
        return float(self._network.run(self._network.outputs[0], question, text).item())


@lru_cache(maxsize=2)
def load_reader(folder: Path, least_answer: float) -> Reader:
    return Reader(folder, least_answer)
