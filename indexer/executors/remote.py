"""What runs on the workers of a cluster. They are sent all that they need, and open no file of the client."""

import threading
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import WorkerPlugin, get_worker

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.executors.executor import embed_batch
from semplex.indexer.vectors.layout import model_files
from semplex.indexer.vectors.model import SentenceModel

NAMING_FOLDERS = 3  # a model's name sets its conventions, and the hub's cache has it in NAME/snapshots/COMMIT
VERSION = metadata.version("semplex")

_loading = threading.Lock()


class ShippedModel(WorkerPlugin):  # type: ignore[misc]
    """A model's files. The scheduler keeps them for every worker, also for one that joins later."""

    def __init__(self, folder: Path) -> None:
        self._folder = "/".join(folder.parts[1:][-NAMING_FOLDERS:])
        self._files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in model_files(folder)}
        self._model: SentenceModel | None = None

    def load(self) -> SentenceModel:
        with _loading:
            if self._model is None:
                with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                    folder = Path(scratch, self._folder)
                    for name, content in self._files.items():
                        (folder / name).parent.mkdir(parents=True, exist_ok=True)
                        (folder / name).write_bytes(content)
                    self._model = SentenceModel(folder)
            return self._model


def embed_shipped(plugin: str, texts: list[str]) -> Array:
    return embed_batch(get_worker().plugins[plugin].load(), texts)


def run_job[R](version: str, job: Callable[..., R], *inputs: object) -> R:
    """Every job checks the version, because a worker may join at any time."""
    if version != VERSION:
        raise other_version(f"The worker {get_worker().address}", VERSION, version)
    return job(*inputs)


def other_version(peer: str, found: object, wanted: str) -> SemplexError:
    """`found` is the peer's version, or the error of asking for it."""
    has = f"semplex {found}" if isinstance(found, str) else "no semplex"
    return SemplexError(
        f"{peer} has {has}, and this is semplex {wanted}. Install the same version there, and restart it."
    )
