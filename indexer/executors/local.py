"""Extraction, embedding and OCR on this machine's cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from semplex.core.kernel import Array
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import Reading, read_isolated
from semplex.indexer.executors.executor import Executor, Job, Meanwhile, Page, embed_batch
from semplex.indexer.executors.pages import LocalPages
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.vectors.model import load_model


class LocalExecutor(Executor):
    """A reading thread keeps one process busy. Embedding needs none, for onnxruntime releases the GIL."""

    def __init__(self) -> None:
        self.slots = os.process_cpu_count() or 1
        self._reading, self._embedding = ThreadPoolExecutor(self.slots), ThreadPoolExecutor(self.slots)
        self._pages: LocalPages | None = None

    def close(self) -> None:
        if self._pages:
            self._pages.close()
        self._reading.shutdown(wait=False, cancel_futures=True)  # a file may take minutes
        self._embedding.shutdown(cancel_futures=True)

    def _start_extracting(self, file: Entry) -> Job[Reading]:
        return self._reading.submit(read_isolated, file.path, file.id).result

    def _recogniser(self, meanwhile: Meanwhile) -> Callable[[Page], Job[str | Fault]]:
        self._pages = LocalPages(self.slots, meanwhile)
        return self._pages.start

    def _embedder(self, model: Path) -> Callable[[list[str]], Job[Array]]:
        loaded = load_model(model)
        return lambda texts: self._embedding.submit(embed_batch, loaded, texts).result
