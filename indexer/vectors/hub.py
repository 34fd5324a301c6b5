"""Finds a sentence model on disk, or downloads it. That download is the only request semplex ever makes."""

import os
from pathlib import Path

from semplex.corpora.errors import SemplexError
from semplex.indexer.progress import Progress

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # best first
TOKENIZER = "tokenizer.json"
POOLING, PROMPTS, LIMITS = (
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
)

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def find_model(name: str) -> Path | None:
    """The model's folder, if `name` is one or the hub's cache has it. Makes no request."""
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    from huggingface_hub import try_to_load_from_cache

    for file in WEIGHTS:
        weights, tokenizer = try_to_load_from_cache(name, file), try_to_load_from_cache(name, TOKENIZER)
        if isinstance(weights, str) and isinstance(tokenizer, str):
            return Path(tokenizer).parent
    return None


def obtain_model(name: str, progress: Progress) -> Path:
    """The model's folder, downloaded if need be. The weights come last, and so mark it as whole."""
    if Path(name).is_absolute() and not Path(name).is_dir():
        raise SemplexError(f"The model folder {name} does not exist. Restore it, or give another --model.")
    try:
        if folder := find_model(name):
            return folder
        progress(f"Downloading {name}", 0, None)
        tokenizer, *_ = (_download(name, file) for file in (TOKENIZER, POOLING, PROMPTS, LIMITS))
        if tokenizer and any(_download(name, file, progress) for file in WEIGHTS):
            return tokenizer.parent
    except Exception as error:  # the hub's client passes on those of its HTTP library
        cause = str(error).strip().partition("\n")[0]
        raise SemplexError(f"The model {name} could not be downloaded ({cause})") from error
    raise SemplexError(f"{name} is no ONNX sentence model: it needs {TOKENIZER} and {WEIGHTS[2]}.")


def _download(name: str, file: str, progress: Progress | None = None) -> Path | None:
    """The file, or None if the model has none such."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def display(self, *_: object, **__: object) -> None:
            if progress:
                progress(f"Downloading {name}", self.n, self.total)

    try:
        return Path(hf_hub_download(name, file, tqdm_class=Reporting))
    except RemoteEntryNotFoundError:
        return None
