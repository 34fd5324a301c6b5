"""The files of a sentence model's folder, as sentence-transformers saves them."""

from functools import lru_cache
from pathlib import Path, PureWindowsPath

from semplex.core.errors import SemplexError
from semplex.indexer.vectors.onnxfile import Outline, read_outline

WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # best first
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
LIMITS = "sentence_bert_config.json"

type Stamp = tuple[int, ...]


def no_model(name: object) -> SemplexError:
    return SemplexError(f"{name} is no ONNX sentence model: it needs {TOKENIZER} and {WEIGHTS[2]}.")


def find_weights(folder: Path) -> Path:
    weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        raise no_model(folder)
    return weights


def external_data(weights: Path) -> list[Path]:
    """The files in which the weights continue, as those of over 2 GB must. They need not exist."""
    names = outline(weights).external_data
    for name in names:
        path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            raise SemplexError(f"{weights} cannot be used: it names {name}, which is outside its folder.")
    return [weights.parent / name for name in names]


def model_files(folder: Path) -> list[Path]:
    """All that the model is made of. Raises a SemplexError if some of it is missing."""
    weights = find_weights(folder)
    data = external_data(weights)
    if missing := [file for file in data if not file.is_file()]:
        raise SemplexError(f"The model in {folder} lacks {missing[0].name}, which holds its weights.")
    settings = [folder / name for name in (POOLING, PROMPTS, LIMITS) if (folder / name).is_file()]
    return [weights, folder / TOKENIZER, *data, *settings]


def outline(weights: Path) -> Outline:
    return _outline(weights, stamp(weights))


def stamp(file: Path) -> Stamp:
    """Changes when the file does. `st_ctime` would not do alone: on Windows it is the time of creation."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=8)
def _outline(weights: Path, stamp: Stamp) -> Outline:
    return read_outline(weights)
