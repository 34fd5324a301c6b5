"""Fits an index's weights to its user's judgments, and keeps them only if they win on unseen queries."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.corpora.querysets.queryset import QuerySet
from semplex.indexer.storage.manifest import read_manifest
from semplex.search.engine import Engine
from semplex.search.evaluation import evaluate
from semplex.search.evaluation.scoring import as_indexed
from semplex.search.meaning.model import model_of
from semplex.search.ranking.weights import Weights, default_weights, drop_weights, save_weights
from semplex.search.tuning.fitting import CUT_OFF, Examples, fit_weights

LEAST_QUERIES = 20  # with a relevant document among their candidates
FOLDS = 5
PULL = 0.03  # toward the defaults, divided by the number of queries; .01 to .1 did about equally well
SIGNIFICANCE = 0.05
LEAST_GAIN = 0.001
SIGN_FLIPS = 5000


@dataclass(frozen=True)
class Tuning:
    """The figures are nDCG@10. For `tuned`, each query was ranked by weights that were fitted without it."""

    queries: int
    mode: str
    has_vectors: bool
    default: float
    tuned: float
    gain: float
    p: float  # the chance of such a gain if the fitted weights were no better
    wins: int
    losses: int
    saved: bool
    weights: dict[str, float]  # fitted to all the queries
    notes: tuple[str, ...]


def tune(index: str | os.PathLike[str], queryset: QuerySet, mode: str = "full") -> Tuning:
    """Fit the weights, and save them in the index if they beat the defaults by more than chance would.

    Full and deep mode share their weights. Only deep mode can fit that of `answer`.
    """
    if mode == "keyword":
        raise SemplexError("Keyword mode has no weights. Tune full or deep mode.")
    engine = Engine.open(index).pinned()
    has_vectors = model_of(engine.snapshot) is not None
    if not (has_vectors or engine.snapshot.knowledge):
        raise SemplexError(
            "The index ranks by keywords alone, so it has no weights. Run `semplex index --knowledge`."
        )
    defaults = default_weights(has_vectors)
    engine = engine.with_weights(defaults)
    queryset = as_indexed(engine, queryset)
    evaluation = evaluate(engine, queryset, mode, depth=CUT_OFF)
    notes, mode = evaluation.notes, evaluation.run.mode
    examples = Examples.collect(engine, queryset, mode)
    if (useful := int(examples.gains.any(axis=1).sum())) < LEAST_QUERIES:
        raise SemplexError(
            f"Tuning needs at least {LEAST_QUERIES} judged queries that find a relevant document, and this "
            f"set has {useful}. With fewer, a gain cannot be told from chance. Judge more queries."
        )
    before, after = examples.ndcg(defaults), _cross_validate(examples, defaults)
    changes = after - before
    gain, p, weights = float(changes.mean()), _chance_of(changes), _fit(examples, defaults)
    if mode != "deep":
        weights["answer"] = Engine.open(index).weights["answer"]
    if is_better := gain >= LEAST_GAIN and p < SIGNIFICANCE:
        save_weights(Path(index), has_vectors, weights)
    return Tuning(
        queries=len(changes),
        mode=mode,
        has_vectors=has_vectors,
        default=float(before.mean()),
        tuned=float(after.mean()),
        gain=gain,
        p=p,
        wins=int((changes > 0).sum()),
        losses=int((changes < 0).sum()),
        saved=is_better,
        weights=weights,
        notes=tuple(notes),
    )


def reset_weights(index: str | os.PathLike[str]) -> bool:
    """Go back to the default weights. Returns whether there were tuned ones."""
    read_manifest(Path(index))  # in any other folder, a file of that name is not ours
    return drop_weights(Path(index))


def _fit(examples: Examples, defaults: Weights) -> dict[str, float]:
    return fit_weights([examples], defaults, PULL / len(examples.gains))


def _cross_validate(examples: Examples, defaults: Weights) -> Array:
    """By query: its nDCG under the weights from the other folds."""
    folds = np.random.default_rng(0).permutation(len(examples.gains)) % FOLDS
    ndcg = np.zeros(len(folds))
    for fold in range(FOLDS):
        held, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        ndcg[held] = examples.take(held).ndcg(_fit(examples.take(others), defaults))
    return ndcg


def _chance_of(changes: Array) -> float:
    """A one-sided, paired randomisation test."""
    random = np.random.default_rng(0)
    flipped = (changes[random.random(len(changes)) < 0.5].sum() for _ in range(SIGN_FLIPS))
    return (1 + sum(bool(total <= 0) for total in flipped)) / (1 + SIGN_FLIPS)
