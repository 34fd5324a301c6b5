"""Extraction, embedding and OCR on this machine's cores."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from semplex.core.kernel import Array
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import Reading, read_isolated
from semplex.corpora.formats.scans.worker import recognise_isolated, recognisers
from semplex.indexer.executors.executor import GLANCING_SECONDS, Executor, Job, Meanwhile, Page, embed_batch
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.vectors.model import load_model

# Pages that were begun when an update gave way. The next takes them over, or a busy folder would starve OCR.
_left_running: dict[Page, Future[str | Fault]] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_left_running.clear)


class LocalExecutor(Executor):
    """A reading thread keeps one process busy. Embedding needs none, for onnxruntime releases the GIL."""

    def __init__(self) -> None:
        self.slots = os.process_cpu_count() or 1
        self._reading, self._embedding = ThreadPoolExecutor(self.slots), ThreadPoolExecutor(self.slots)
        self._recognising = ThreadPoolExecutor(self.slots)  # so that files never wait behind pages
        self._pages: dict[Page, Future[str | Fault]] = {}  # started, and not yet taken
        self._has_recognised = False

    def close(self) -> None:
        self._recognising.shutdown(wait=False, cancel_futures=True)
        if self._pages:
            _left_running.update({page: one for page, one in self._pages.items() if not one.cancelled()})
        elif self._has_recognised:
            _left_running.clear()
            recognisers.stop()  # each holds hundreds of megabytes
        self._reading.shutdown(wait=False, cancel_futures=True)  # a file may take minutes
        self._embedding.shutdown(cancel_futures=True)

    def _start_extracting(self, file: Entry) -> Job[Reading]:
        return self._reading.submit(read_isolated, file.path, file.id).result

    def _recogniser(self, meanwhile: Meanwhile) -> Callable[[Page], Job[str | Fault]]:
        def take(page: Page) -> str | Fault:
            while not wait([self._pages[page]], GLANCING_SECONDS).done:
                meanwhile()
            return self._pages.pop(page).result()

        def start(page: Page) -> Job[str | Fault]:
            begun = _left_running.pop(page, None)
            self._pages[page] = begun or self._recognising.submit(
                recognise_isolated, page.file.path, page.number
            )
            return lambda: take(page)

        self._has_recognised = True
        return start

    def _embedder(self, model: Path) -> Callable[[list[str]], Job[Array]]:
        loaded = load_model(model)
        return lambda texts: self._embedding.submit(embed_batch, loaded, texts).result
