"""What the reader made of the best passages."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.vectors.reader import Reader

UNLIKELY = -12.0  # about the least that a reader gives


@dataclass(frozen=True)
class Answers:
    """The arrays have an entry for each passage that was read."""

    reader: Reader
    question: str
    weight: float  # how far the query is a question
    documents: Array
    numbers: Array
    scores: Array  # log-odds that it answers

    @property
    def are_found(self) -> bool:
        return bool(self.scores.max(initial=UNLIKELY) >= self.reader.least_answer)

    @property
    def leads(self) -> Array:
        """Over the worst. A passage that was not read counts as that one."""
        return np.asarray(self.weight * (self.scores - self.scores.min(initial=np.inf)))
