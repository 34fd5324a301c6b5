"""The files of a sentence model's folder, as sentence-transformers saves them."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from semplex.core.errors import SemplexError
from semplex.indexer.vectors.onnxfile import Outline, read_outline

SAFETENSORS, CONFIG, MODULES = "model.safetensors", "config.json", "modules.json"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx", SAFETENSORS)
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
LIMITS = "sentence_bert_config.json"
SETTINGS = (POOLING, PROMPTS, LIMITS, MODULES)  # a model may lack any of them

type Stamp = tuple[int, ...]


def no_model(name: object) -> SemplexError:
    return SemplexError(
        f"{name} is no sentence model: it needs {TOKENIZER}, and {SAFETENSORS} or {WEIGHTS[2]}."
    )


def find_weights(folder: Path) -> Path:
    """The first of WEIGHTS that it has."""
    weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        raise no_model(folder)
    return weights


def companions(weights: Path) -> list[Path]:
    """The files that the weights need, which may be missing.

    Those of ONNX continue in others if they pass 2 GB. Safetensors need their settings, and any last layers.
    """
    if weights.name != SAFETENSORS:
        return _inside(weights, outline(weights).external_data)
    layers = dense_folders(weights.parent)
    return [weights.parent / CONFIG, *(layer / name for layer in layers for name in (CONFIG, SAFETENSORS))]


def dense_folders(folder: Path) -> list[Path]:
    """Of the layers that follow the pooling."""
    try:
        modules = json.loads((folder / MODULES).read_bytes()) if (folder / MODULES).is_file() else []
        return _inside(folder / MODULES, [one["path"] for one in modules if one["type"].endswith("Dense")])
    except (ValueError, LookupError, TypeError) as error:
        raise SemplexError(f"{folder / MODULES} cannot be used: {error}") from error


def _inside(file: Path, names: Sequence[str]) -> list[Path]:
    for name in names:
        path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            raise SemplexError(f"{file} cannot be used: it names {name}, which is outside its folder.")
    return [file.parent / name for name in names]


def model_files(folder: Path) -> list[Path]:
    """All that the model is made of. Raises a SemplexError if some of it is missing."""
    weights = find_weights(folder)
    data = companions(weights)
    if missing := [file for file in data if not file.is_file()]:
        raise SemplexError(f"The model in {folder} lacks {missing[0].name}, which its weights need.")
    settings = [folder / name for name in SETTINGS if (folder / name).is_file()]
    return [weights, folder / TOKENIZER, *data, *settings]


def outline(weights: Path) -> Outline:
    return Outline() if weights.name == SAFETENSORS else _outline(weights, stamp(weights))


def stamp(file: Path) -> Stamp:
    """Changes when the file does. `st_ctime` would not do alone: on Windows it is the time of creation."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=8)
def _outline(weights: Path, stamp: Stamp) -> Outline:
    return read_outline(weights)
