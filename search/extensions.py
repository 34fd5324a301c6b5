"""What a user's own code may add to a search: a signal, or a reranker."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.corpora.document import FieldValue
from semplex.indexer.snapshot import Snapshot


class Candidate:
    """A document that is about to be scored. What it holds is read only when asked for."""

    def __init__(self, snapshot: Snapshot, document: int, id: str) -> None:
        self.id = id
        self._segment, self._row = snapshot.locate(document)

    def __repr__(self) -> str:
        return f"Candidate(id={self.id!r})"

    @property
    def title(self) -> str:
        return self._segment.content.title(self._row)

    @cached_property
    def fields(self) -> dict[str, FieldValue]:
        return self._segment.content.field_values(self._row)

    @cached_property
    def text(self) -> str:
        """All its passages, with blank lines between them."""
        return "\n\n".join(passage.text for passage in self._segment.content.document(self._row).passages)


class Scorer[D](NamedTuple):
    """A function from a query and documents to a number for each."""

    name: str
    function: Callable[[str, Sequence[D]], Iterable[float]]

    def __call__(self, query: str, documents: Sequence[D]) -> Array:
        given = self.function(query, documents)
        try:
            values = np.array(list(given), float)
        except TypeError, ValueError:
            values = np.empty((0, 0))
        if values.shape != (len(documents),) or not np.isfinite(values).all():
            raise SemplexError(
                f"{self.name} must return a finite number for each of its {len(documents):,} documents, "
                f"but returned {given!r:.80}."
            )
        return values


def own_signal(scorer: Scorer[Candidate], query: str, snapshot: Snapshot, documents: Array) -> Array:
    """A share of a score cannot be negative, so such values are raised alike."""
    pairs = zip(documents.tolist(), snapshot.identify_all(documents), strict=True)
    values = scorer(query, [Candidate(snapshot, document, id) for document, id in pairs])
    return np.asarray(values - values.min(initial=0))
