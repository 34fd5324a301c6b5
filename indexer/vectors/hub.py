"""Finds a sentence model on disk, or downloads it. Apart from a cluster, semplex contacts nothing else."""

import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from semplex.core.durable import replace_file
from semplex.core.errors import SemplexError
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.vectors.layout import (
    SAFETENSORS,
    SETTINGS,
    TOKENIZER,
    WEIGHTS,
    companions,
    model_files,
    no_model,
)

DEFAULT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
MULTILINGUAL_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
FORMAT_1_MODEL = "Xenova/all-MiniLM-L6-v2"  # the default of indexes that do not name their model
READER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_READER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
PINNED = {  # the revision and the weights that are tested
    DEFAULT_MODEL: ("2ab6fa8ea2d674564defd37171ae19079b864b33", SAFETENSORS),
    MULTILINGUAL_MODEL: ("d0638e6c9b1f30388df3fd3187951b547c422883", SAFETENSORS),
    FORMAT_1_MODEL: ("751bff37182d3f1213fa05d7196b954e230abad9", WEIGHTS[0]),
    READER: ("233902d25c440f23af6f7d6e94d2946bac0bee0a", SAFETENSORS),
    MULTILINGUAL_READER: ("1427fd652930e4ba29e8149678df786c240d8825", SAFETENSORS),
}
DOWNLOADING = "Downloading the model"
RETRY_SECONDS = 600.0  # without a network, a process that updates often must not wait for it every time

_failures: dict[str, tuple[float, str]] = {}  # by model: when to try again, and what went wrong

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def find_model(name: str) -> Path | None:
    """The model's folder, if `name` is one or the hub's cache has all of it. Makes no request."""
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, SemplexError):  # not a name that the hub allows, or not whole
        if isinstance(tokenizer := try_to_load_from_cache(name, TOKENIZER, revision=_revision(name)), str):
            model_files(Path(tokenizer).parent)
            return Path(tokenizer).parent
    return None


def cached_revisions(name: str) -> list[Path]:
    """The folder of each revision of a model in the hub's cache, whole or not."""
    from huggingface_hub import constants
    from huggingface_hub.file_download import repo_folder_name

    with suppress(ValueError, OSError):
        cache = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
        return sorted((cache / "snapshots").iterdir())
    return []


def obtain_model(name: str, progress: Progress, insist: bool = False) -> Path:
    """The model's folder, downloaded if need be. A failure is not retried for a while, unless `insist`."""
    if folder := find_model(name):
        return folder
    if Path(name).is_absolute():
        raise SemplexError(f"The model folder {name} does not exist. Restore it, or give another --model.")
    if not insist and name in _failures and time.monotonic() < _failures[name][0]:
        raise SemplexError(_failures[name][1])
    try:
        return _download_model(name, progress)
    except SemplexError as error:
        _failures[name] = time.monotonic() + RETRY_SECONDS, str(error)
        raise


def _revision(name: str) -> str | None:
    return PINNED[name][0] if name in PINNED else None


def _download_model(name: str, progress: Progress) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    progress(DOWNLOADING, 0, None)
    try:
        # Without a network this fails at once, where a download would retry for half a minute.
        url = hf_hub_url(name, TOKENIZER, revision=_revision(name))
        found = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        folder = _download_revision(name, _revision(name) or found.commit_hash, progress)
        if name not in PINNED:  # the client notes which revision is `main` only if asked by that name
            (references := folder.parent.parent / "refs").mkdir(exist_ok=True)
            replace_file(references / "main", folder.name.encode())
        return folder
    except SemplexError:
        raise
    except Exception as error:  # the hub's client passes on those of its HTTP library
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        remedy = "Check its name and the network, or give --model a folder that holds it."
        remedy = "Check the network." if name in (READER, MULTILINGUAL_READER) else remedy
        raise SemplexError(f"The model {name} could not be downloaded ({cause}). {remedy}") from error


def _download_revision(name: str, revision: str | None, progress: Progress) -> Path:
    """The optional files come first, so that a folder which has the others is whole."""
    download = partial(_download, name, revision)
    tokenizer, *_ = map(download, (TOKENIZER, *SETTINGS))
    choices = PINNED[name][1:] if name in PINNED else WEIGHTS
    weights = next(filter(None, (download(file, progress) for file in choices)), None)
    if not tokenizer or not weights:
        raise no_model(name)
    for file in (path.relative_to(tokenizer.parent).as_posix() for path in companions(weights)):
        if not download(file, progress):
            raise SemplexError(f"{name} lacks {file}, which its weights need. Give another --model.")
    return tokenizer.parent


def _download(name: str, revision: str | None, file: str, progress: Progress = no_progress) -> Path | None:
    """The file, or None if the model has none such."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, RemoteEntryNotFoundError
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        """Draws nothing itself."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})

        def update(self, n: int = 1) -> None:
            self.n: int = self.n + n
            progress(DOWNLOADING, self.n, self.total)

    try:
        return Path(hf_hub_download(name, file, revision=revision, tqdm_class=Reporting))
    except RemoteEntryNotFoundError:
        return None
    except LocalEntryNotFoundError as error:  # a mirror's 404 lacks the header that makes it the error above
        if isinstance(error.__cause__, HfHubHTTPError) and error.__cause__.response.status_code == 404:
            return None
        raise
