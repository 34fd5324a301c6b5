"""Picks the executor for an update."""

from contextlib import closing
from importlib.util import find_spec

from semplex.core.errors import SemplexError
from semplex.indexer.executors.executor import Executor
from semplex.indexer.executors.local import LocalExecutor


def open_executor(cluster: str | None = None) -> closing[Executor]:
    """For a `with` block: the Dask cluster whose scheduler has this address, or else this machine."""
    if cluster is None:
        return closing(LocalExecutor())
    if not find_spec("distributed"):
        raise SemplexError("A cluster needs Dask. Install semplex again, with its extra: '.[cluster]'.")
    from semplex.indexer.executors.cluster import ClusterExecutor

    return closing(ClusterExecutor(cluster))
