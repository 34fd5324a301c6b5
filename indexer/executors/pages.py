"""Runs OCR on this machine's cores. A page takes seconds, so nothing ever has to wait for one to end."""

import os
import threading
from concurrent.futures import Future, wait

from semplex.corpora.files.fault import Fault
from semplex.corpora.formats.scans.worker import recognise_isolated, recognisers
from semplex.indexer.executors.executor import GLANCING_SECONDS, Job, Meanwhile, Page

# Pages that were begun when an update gave way. The next takes them over, or a busy folder would starve OCR.
_left_running: dict[Page, Future[str | Fault]] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_left_running.clear)


class LocalPages:
    """Each page has a daemon thread: a pool's threads would hold up the program's exit."""

    def __init__(self, slots: int, meanwhile: Meanwhile) -> None:
        self._slots, self._meanwhile = threading.Semaphore(slots), meanwhile
        self._started: dict[Page, Future[str | Fault]] = {}  # and not yet taken

    def start(self, page: Page) -> Job[str | Fault]:
        if page in _left_running:
            self._started[page] = _left_running.pop(page)
        else:
            self._started[page] = Future()
            threading.Thread(target=self._run, args=(page, self._started[page]), daemon=True).start()
        return lambda: self._take(page)

    def close(self) -> None:
        if self._started:
            _left_running.update(
                {page: future for page, future in self._started.items() if not future.cancel()}
            )
        else:
            _left_running.clear()
            recognisers.stop()  # each holds hundreds of megabytes

    def _run(self, page: Page, future: Future[str | Fault]) -> None:
        with self._slots:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(recognise_isolated(page.file.path, page.number))
                except Exception as error:
                    future.set_exception(error)

    def _take(self, page: Page) -> str | Fault:
        while not wait([self._started[page]], GLANCING_SECONDS).done:
            self._meanwhile()
        return self._started.pop(page).result()
