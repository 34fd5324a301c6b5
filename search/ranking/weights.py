"""The table of weights: one column for an index with vectors, and one for an index without.

The defaults ship with the package. Those that a user has tuned are a plain file in the index folder.
"""

import json
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from math import inf
from numbers import Real
from pathlib import Path
from typing import Annotated

import msgspec

from semplex.core.durable import delete_file, replace_file
from semplex.core.errors import SemplexError

type Weights = Mapping[str, float]
DEFAULTS = "default_weights.json"  # written by benchmarks/fit_weights.py
TUNED = "weights.json"
TUNED_VERSION = 1
COLUMNS = {True: "with vectors", False: "without vectors"}


class _Tuned(msgspec.Struct, frozen=True):
    version: int
    weights: dict[str, dict[str, Annotated[float, msgspec.Meta(ge=0)]]]  # by column and signal


@cache
def default_weights(has_vectors: bool) -> Weights:
    table = json.loads(files("semplex.search.ranking").joinpath(DEFAULTS).read_bytes())
    return dict(table[COLUMNS[has_vectors]])


def check_weights(weights: Weights, signals: Collection[str]) -> None:
    for name, weight in weights.items():
        if name not in signals or not isinstance(weight, Real) or not 0 <= float(weight) < inf:
            raise SemplexError(f"Cannot weigh {name!r}. Give weights of 0 or more to {', '.join(signals)}.")


def index_weights(index: Path, has_vectors: bool) -> Weights:
    """The defaults, except for the signals that were tuned. While the file stays, this costs one `stat`."""
    defaults, tuned = default_weights(has_vectors), tuned_weights(index).get(COLUMNS[has_vectors])
    return {name: tuned.get(name, weight) for name, weight in defaults.items()} if tuned else defaults


def tuned_weights(index: Path) -> Mapping[str, Weights]:
    """The columns that were tuned."""
    path = index / TUNED
    try:
        status = path.stat()
        return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise SemplexError(
            f"The tuned weights in {path} cannot be read: {error}. "
            "Mend the file, or drop it with `semplex tune --reset`."
        ) from error


def save_weights(index: Path, has_vectors: bool, weights: Weights) -> None:
    """Replace one column, at one stroke."""
    table = {**tuned_weights(index), COLUMNS[has_vectors]: dict(weights)}
    text = json.dumps({"version": TUNED_VERSION, "weights": table}, indent=2)
    try:
        replace_file(index / TUNED, f"{text}\n".encode())
    except OSError as error:
        raise SemplexError(f"Could not save the weights in {index}: {error.strerror}.") from error


def drop_weights(index: Path) -> bool:
    """Whether there were any."""
    try:
        delete_file(index / TUNED)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise SemplexError(f"Could not delete {index / TUNED}: {error.strerror}.") from error
    return True


@lru_cache(maxsize=16)
def _read(path: Path, stamp: tuple[int, ...]) -> Mapping[str, Weights]:
    tuned = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Tuned)
    if tuned.version > TUNED_VERSION:
        raise ValueError(f"they have version {tuned.version}, which needs a newer semplex")
    return tuned.weights
