"""Suggests values from the present commit and the present confirmations. Nothing of it is stored."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.core.threads import one_blas_thread
from semplex.core.wording import counted
from semplex.indexer.categories import Categories, Decisions
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.categories import Categoriser
from semplex.knowledge.sample import draw
from semplex.search.categories.examples import Examples, gather_examples
from semplex.search.topics.points import layout_of, points_of

FEWEST_EXAMPLES, FEWEST_VALUES = 3, 2  # of each value, for so many values
MOST_VALUES = 500  # the commonest
MOST_EXAMPLES, MOST_OTHERS = 10_000, 4000  # that are learned from
ALWAYS_LEARNED = 20  # examples of each value, however many there are in all
BLOCK = 20_000  # documents that are scored at once


class TooFewExamplesError(SemplexError):
    pass


@dataclass(frozen=True)
class Suggestions:
    examples: Examples
    accuracy: float  # cross-validated
    baseline: float  # the accuracy of always suggesting the commonest value
    values: Array  # by document: a place in `examples.labels`, or ABSENT
    confidences: Array  # by document


_known: WeakKeyDictionary[Snapshot, dict[str, tuple[dict[str, str], Suggestions | str]]] = WeakKeyDictionary()


def decisions_of(snapshot: Snapshot) -> dict[str, Decisions]:
    """For searches, which go on without them if their file is damaged. `categorise` then says so."""
    with suppress(SemplexError):
        return Categories(snapshot.folder).read()
    return {}


def suggestions_of(snapshot: Snapshot, field: str) -> Suggestions:
    confirmed, known = (
        decisions_of(snapshot).get(field, Decisions()).confirmed,
        _known.setdefault(snapshot, {}),
    )
    earlier, outcome = known.get(field, (None, ""))
    if earlier is not confirmed and earlier != confirmed:
        examples = gather_examples(snapshot, field, confirmed)
        outcome = _shortage(field, examples) or _suggest(snapshot, examples)
    known[field] = confirmed, outcome
    if isinstance(outcome, str):
        raise TooFewExamplesError(outcome)
    return outcome


def shown_suggestions(snapshot: Snapshot) -> dict[str, Suggestions]:
    """By field: those that searches show, while they have enough examples."""
    shown = {}
    for field, decisions in decisions_of(snapshot).items():
        with suppress(TooFewExamplesError):
            if decisions.shown:
                shown[field] = suggestions_of(snapshot, field)
    return shown


def _shortage(field: str, examples: Examples) -> str:
    counts = examples.counts
    best = np.argsort(-counts, kind="stable")[:FEWEST_VALUES]
    if not (
        lacking := FEWEST_VALUES * FEWEST_EXAMPLES - int(np.minimum(counts[best], FEWEST_EXAMPLES).sum())
    ):
        return ""
    present = ", ".join(f"{counts[value]:,} of “{examples.labels[value]:.60}”" for value in best.tolist())
    return (
        f"{field} has too few examples: {present or 'none'}. Suggestions need at least "
        f"{FEWEST_EXAMPLES} examples each of {FEWEST_VALUES} values, "
        f"so give the field to {counted(lacking, 'more document')}."
    )


@one_blas_thread()
def _suggest(snapshot: Snapshot, examples: Examples) -> Suggestions:
    counts = examples.counts
    learned = np.argsort(-counts, kind="stable")[: min(MOST_VALUES, np.count_nonzero(counts > 1))]
    documents, marks = _training_set(examples, learned)
    targets = np.flatnonzero(~examples.is_decided & (layout_of(snapshot).topics != ABSENT))
    others = points_of(snapshot, targets[draw(np.ones(len(targets)), MOST_OTHERS)])
    categoriser = Categoriser.learn(points_of(snapshot, documents), marks, others)
    values, confidences = (
        np.full(len(snapshot.live), ABSENT, np.int32),
        np.zeros(len(snapshot.live), np.float32),
    )
    # An example whose values are all too rare to learn counts as a mistake.
    labelled = len(np.unique(examples.documents))
    learnable = len(np.unique(examples.documents[np.isin(examples.values, learned)])) / labelled
    for block in np.array_split(targets, 1 + len(targets) // BLOCK):
        best, chances = categoriser.suggest(points_of(snapshot, block))
        values[block], confidences[block] = learned[best], learnable * chances
    return Suggestions(
        examples, learnable * categoriser.accuracy, counts.max() / labelled, values, confidences
    )


def _training_set(examples: Examples, learned: Array) -> tuple[Array, Array]:
    """Ascending documents, and (documents, learned): their values. Sampling spares the rare values."""
    columns = np.full(len(examples.labels), ABSENT)
    columns[learned] = np.arange(len(learned))
    is_usable = columns[examples.values] != ABSENT
    documents, values = examples.documents[is_usable], examples.values[is_usable]
    chances = np.maximum(MOST_EXAMPLES / len(documents), ALWAYS_LEARNED / examples.counts[values])
    chosen = np.unique(documents[np.random.default_rng(0).random(len(documents)) < chances])
    marks, is_chosen = np.zeros((len(chosen), len(learned)), bool), np.isin(documents, chosen)
    marks[np.searchsorted(chosen, documents[is_chosen]), columns[values[is_chosen]]] = True
    return chosen, marks
