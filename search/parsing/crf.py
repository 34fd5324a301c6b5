"""Labels sequences with one of the trained conditional random fields."""

import threading
from pathlib import Path

import pycrfsuite

MODELS = Path(__file__).parent / "models"

type Features = list[list[str]]  # by word


class Crf(threading.local):
    """Each thread opens the model for itself on first use, as a tagger holds the sequence at hand."""

    def __init__(self, name: str) -> None:
        self.path = MODELS / f"{name}.crfsuite"
        self._tagger: pycrfsuite.Tagger | None = None

    def label(self, features: Features) -> list[str]:
        if self._tagger is None:
            # By name, the library could not open a path with letters beyond ASCII on Windows.
            self._model = self.path.read_bytes()  # the tagger reads it in place
            self._tagger = pycrfsuite.Tagger()
            self._tagger.open_inmemory(self._model)
        return list(self._tagger.tag(features))
