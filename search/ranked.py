"""The one shape of a ranking, from retrieval through fusion and sorting to evaluation."""

import sys
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from semplex.core.kernel import Array


class Ranked(Struct, frozen=True):  # every query makes one, and a dataclass is slow to construct
    """Documents in order, with their scores. Among equal scores, the order given here holds."""

    documents: Array  # numbers within one commit; or in a run, which outlasts it, ids
    scores: Array
    signals: tuple[str, ...] = ()
    contributions: Array | None = None  # (documents, signals), where there are several

    @staticmethod
    def of_ids(hits: Sequence[tuple[str, float]]) -> Ranked:
        """The ids are shared, as the same documents recur in query after query."""
        ids = np.array([sys.intern(id) for id, _ in hits], object)
        return Ranked(ids, np.array([score for _, score in hits], float))

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, places: Array | slice) -> Ranked:
        contributions = None if self.contributions is None else self.contributions[places]
        return Ranked(self.documents[places], self.scores[places], self.signals, contributions)

    def shares(self) -> list[dict[str, float]]:
        """By document: each signal's share of the score."""
        if self.contributions is None:
            (signal,) = self.signals
            return [{signal: 1.0} for _ in range(len(self.documents))]
        rows = (self.contributions / self.scores[:, None]).tolist()
        return [dict(zip(self.signals, row, strict=True)) for row in rows]


def scaled(values: Array) -> Array:
    """So that the highest is 1."""
    return np.asarray(values / (values.max(initial=0) or 1))
