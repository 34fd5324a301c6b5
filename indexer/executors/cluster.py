"""Extraction, embedding and OCR on a Dask cluster, which runs a lost worker's jobs again on another."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from importlib import metadata
from pathlib import Path
from typing import cast

import dask
from distributed import Client, Future, KilledWorker

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import Reading, read_isolated
from semplex.corpora.formats.scans.worker import recognise_isolated
from semplex.corpora.reading import read_content
from semplex.indexer.executors.executor import GLANCING_SECONDS, Executor, Job, Meanwhile, Page
from semplex.indexer.executors.remote import VERSION, ShippedModel, embed_shipped, other_version, run_job
from semplex.indexer.sources.catalogue import Entry
from semplex.indexer.vectors.model import identify_model

CONNECTING_SECONDS = 10.0  # for the scheduler to answer, and again for a first worker to appear
DESERTED_SECONDS = 60.0  # that a build waits for a new worker after it has lost the last
POLLING_SECONDS = 1.0
DASK_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1TB"}  # files travel inside their jobs


class ClusterExecutor(Executor):
    """Raises SemplexError, at once or from a job, if the cluster cannot do the work."""

    def __init__(self, address: str) -> None:
        self._address = address
        with ExitStack() as stack:
            stack.enter_context(dask.config.set(DASK_SETTINGS))
            self._client = _connect(address)
            stack.callback(self._client.close)
            with self._explaining_failures():
                self._await_worker(CONNECTING_SECONDS)
                self._check_versions()
                self.slots = max(1, sum(self._client.nthreads().values()))
            self._resources = stack.pop_all()

    def close(self) -> None:
        self._resources.close()

    def _start_extracting(self, file: Entry) -> Job[Reading]:
        if isinstance(content := _content(file.path), Fault):
            return lambda: content
        return self._start("extract", partial(read_isolated, file.path, file.id, content))

    def _recogniser(self, meanwhile: Meanwhile) -> Callable[[Page], Job[str | Fault]]:
        @lru_cache(maxsize=1)
        def ship(path: bytes) -> Future | Fault:
            """Once for all its pages. Unlike scattered data, a job's result survives its worker."""
            content = _content(path)
            return content if isinstance(content, Fault) else self._submit("file", partial(bytes, content))

        def start(page: Page) -> Job[str | Fault]:
            if isinstance(content := ship(page.file.path), Fault):
                return lambda: content
            future = self._submit(
                "recognise", partial(recognise_isolated, page.file.path, page.number), content
            )
            return lambda: cast(str | Fault, self._result(future, meanwhile))

        return start

    def _embedder(self, model: Path) -> Callable[[list[str]], Job[Array]]:
        plugin = f"semplex-model-{identify_model(model)}"
        with self._explaining_failures():
            if not self._client.run_on_scheduler(
                lambda dask_scheduler: plugin in dask_scheduler.worker_plugins
            ):
                self._client.register_plugin(ShippedModel(model), name=plugin)
        return lambda texts: self._start("embed", partial(embed_shipped, plugin, texts))

    def _start[R](self, kind: str, job: Callable[[], R]) -> Job[R]:
        future = self._submit(kind, job)
        return lambda: cast(R, self._result(future))

    def _submit(self, kind: str, job: Callable[..., object], *inputs: Future) -> Future:
        """The job is wrapped whole, or Dask would search its texts for the names of other jobs."""
        with self._explaining_failures():
            key = f"{kind}-{os.urandom(16).hex()}"
            return self._client.submit(partial(run_job, VERSION, job), *inputs, key=key)

    def _result(self, future: Future, meanwhile: Meanwhile = lambda: None) -> object:
        while True:
            with self._explaining_failures():
                with suppress(TimeoutError):
                    return future.result(GLANCING_SECONDS)
                self._await_worker(DESERTED_SECONDS)
            meanwhile()

    def _await_worker(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._client.nthreads():
            if time.monotonic() >= deadline:
                raise SemplexError(
                    f"The cluster at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`, and update again."
                )
            time.sleep(POLLING_SECONDS)

    def _check_versions(self) -> None:
        """The question names no code of semplex, so that a peer without it can answer."""
        workers = self._client.run(metadata.version, "semplex", on_error="return")
        versions = {f"The worker {address}": found for address, found in workers.items()}
        try:
            versions["The scheduler"] = self._client.run_on_scheduler(metadata.version, "semplex")
        except metadata.PackageNotFoundError as error:
            versions["The scheduler"] = error
        for peer, found in versions.items():
            if found != VERSION:
                raise other_version(peer, found, VERSION)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except SemplexError:
            raise
        except KilledWorker as error:
            raise SemplexError(
                f"Workers of the cluster at {self._address} keep dying. See their logs, and update again."
            ) from error
        except Exception as error:  # a lost scheduler shows in many kinds, and a worker can raise any
            raise SemplexError(
                f"The cluster at {self._address} failed ({_cause(error)}). Check it, and update again."
            ) from error


def _content(path: bytes) -> bytes | Fault:
    try:
        return read_content(Path(os.fsdecode(path)))
    except SemplexError as error:
        return Fault.of(error)


def _connect(address: str) -> Client:
    if not address.strip():
        raise SemplexError("The cluster's address is empty. Give its scheduler's, such as tcp://HOST:8786.")
    try:
        return Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except Exception as error:  # the kind depends on the transport, and on what is wrong with the address
        raise SemplexError(
            f"No Dask scheduler answers at {address} ({_cause(error)}). "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
