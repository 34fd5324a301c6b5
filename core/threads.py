"""Spreads calls that release the GIL over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager


def on_all_cores[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The results, in order."""
    with ThreadPoolExecutor(os.process_cpu_count() or 1) as pool:
        return list(pool.map(function, items))


class _BlasLimit:
    """The limit is on the whole process, so it is lifted when the last thread that wants it is done."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._users:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


one_blas_thread = _BlasLimit()
"""For many small matrix products. More threads spin for longer than they work, and round differently."""
