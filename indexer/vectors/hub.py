"""Finds a sentence model on disk, or downloads it. Apart from a cluster, semplex contacts nothing else."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from semplex.core.errors import SemplexError
from semplex.indexer.progress import Progress, no_progress

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # best first
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
LIMITS = "sentence_bert_config.json"
DOWNLOADING = "Downloading the model"
RETRY_SECONDS = 600.0  # without a network, a process that updates often must not wait for it every time

_failures: dict[str, tuple[float, str]] = {}  # by model: when to try again, and what went wrong

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def find_model(name: str) -> Path | None:
    """The model's folder, if `name` is one or the hub's cache has it. Makes no request."""
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # not a name that the hub allows
        for file in WEIGHTS:
            weights, tokenizer = try_to_load_from_cache(name, file), try_to_load_from_cache(name, TOKENIZER)
            if isinstance(weights, str) and isinstance(tokenizer, str):
                return Path(tokenizer).parent
    return None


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


def _download_model(name: str, progress: Progress) -> Path:
    """The weights come last, and so mark the folder as whole."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    progress(DOWNLOADING, 0, None)
    try:
        # Without a network this fails at once, where a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(name, TOKENIZER), timeout=constants.HF_HUB_ETAG_TIMEOUT)
        tokenizer, *_ = (_download(name, file) for file in (TOKENIZER, POOLING, PROMPTS, LIMITS))
        if tokenizer and any(_download(name, file, progress) for file in WEIGHTS):
            return tokenizer.parent
    except Exception as error:  # the hub's client passes on those of its HTTP library
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise SemplexError(
            f"The model {name} could not be downloaded ({cause}). "
            "Check its name and the network, or give --model a folder that holds it."
        ) from error
    raise SemplexError(f"{name} is no ONNX sentence model: it needs {TOKENIZER} and {WEIGHTS[2]}.")


def _download(name: str, file: str, progress: Progress = no_progress) -> Path | None:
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
        return Path(hf_hub_download(name, file, tqdm_class=Reporting))
    except RemoteEntryNotFoundError:
        return None
    except LocalEntryNotFoundError as error:  # a mirror's 404 lacks the header that makes it the error above
        if isinstance(error.__cause__, HfHubHTTPError) and error.__cause__.response.status_code == 404:
            return None
        raise
