"""The interface through which an update extracts documents, embeds passages and recognises scans."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import Reading
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.vectors.model import SentenceModel

READ_AHEAD_BYTES = 256 << 20  # of files that are started and not yet indexed
FILES_AHEAD = 64  # for each slot; enough to keep the others busy behind a slow file
BATCHES_AHEAD = 2  # for each slot: one at work, and one on its way
PAGES_AHEAD = 2  # likewise
GLANCING_SECONDS = 0.5  # between two calls of `Meanwhile`

type Job[R] = Callable[[], R]
"""Work that has been started. Calling it waits for the result."""
type Meanwhile = Callable[[], None]
"""Called now and then during a long wait. It may raise, to end the wait."""


class Page(NamedTuple):
    """A scan in a file."""

    file: Entry
    number: int


class Executor(ABC):
    """Runs many jobs at once, and gives their results in order, so that an index never depends on where."""

    slots: int  # the jobs that can run at once

    def extract(self, files: Iterable[Entry]) -> Iterator[Reading]:
        """Each file's document, or why it has none."""
        return in_order(files, self._start_extracting, FILES_AHEAD * self.slots, lambda file: file.stamp.size)

    def embed(self, model: Path, batches: Iterable[list[str]]) -> Iterator[Array]:
        """The vectors of each batch of passages, by the model in this folder."""
        return in_order(batches, self._embedder(model), BATCHES_AHEAD * self.slots, lambda _: 0)

    def recognise(self, pages: Iterable[Page], meanwhile: Meanwhile) -> Iterator[str | Fault]:
        """Each page's text, or why it has none."""
        return in_order(pages, self._recogniser(meanwhile), PAGES_AHEAD * self.slots, _size_if_first())

    @abstractmethod
    def close(self) -> None:
        """Give up the jobs that are left."""

    @abstractmethod
    def _start_extracting(self, file: Entry) -> Job[Reading]: ...

    @abstractmethod
    def _recogniser(self, meanwhile: Meanwhile) -> Callable[[Page], Job[str | Fault]]: ...

    @abstractmethod
    def _embedder(self, model: Path) -> Callable[[list[str]], Job[Array]]: ...


def in_order[T, R](
    items: Iterable[T], start: Callable[[T], Job[R]], most_jobs: int, size: Callable[[T], int]
) -> Iterator[R]:
    """Each item's result. At most `most_jobs` wait at a time, and READ_AHEAD_BYTES, or else a single one."""
    waiting: deque[tuple[Job[R], int]] = deque()
    held = 0
    for item in items:
        while waiting and (len(waiting) >= most_jobs or held + size(item) > READ_AHEAD_BYTES):
            job, freed = waiting.popleft()
            held -= freed
            yield job()
        waiting.append((start(item), size(item)))
        held += size(item)
    while waiting:
        yield waiting.popleft()[0]()


def _size_if_first() -> Callable[[Page], int]:
    """Pages of one file share its bytes."""
    firsts: dict[bytes, int] = {}
    return lambda page: page.file.stamp.size * (firsts.setdefault(page.file.path, page.number) == page.number)


def embed_batch(model: SentenceModel, texts: list[str]) -> Array:
    """(texts, dimensions)"""
    return np.stack([model.embed_passage(text) for text in texts])
