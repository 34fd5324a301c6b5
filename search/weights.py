"""The table of weights: one column for an index with vectors, and one for an index without."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Weights = Mapping[str, float]
DEFAULTS = "default_weights.json"  # written by benchmarks/fit_weights.py


@cache
def default_weights(has_vectors: bool) -> Weights:
    table = json.loads(files("semplex.search").joinpath(DEFAULTS).read_bytes())
    return dict(table["with vectors" if has_vectors else "without vectors"])
