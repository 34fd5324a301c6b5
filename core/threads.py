"""Spreads calls that release the GIL over the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor


def on_all_cores[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The results, in order."""
    with ThreadPoolExecutor(os.process_cpu_count() or 1) as pool:
        return list(pool.map(function, items))
