"""The JSON of `semplex categorise`, and what a hit shows of suggestions."""

from collections import Counter
from typing import TypedDict

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.limits import check_length
from semplex.core.strings import ABSENT
from semplex.indexer.categories import Categories, Decisions
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.turns import is_writable
from semplex.search.categories.examples import FOLDER, field_name, is_folder, stored_cells
from semplex.search.categories.suggesting import (
    FEWEST_EXAMPLES,
    FEWEST_VALUES,
    MOST_VALUES,
    Suggestions,
    decisions_of,
    shown_suggestions,
    suggestions_of,
)
from semplex.search.exploring.links import name_document
from semplex.search.operators.columns import columns_of, key_of
from semplex.search.operators.facets import class_fields
from semplex.search.operators.filters import BUILT_IN
from semplex.search.operators.suggested import is_known

LONGEST_VALUE = 200  # characters
NO_CATEGORIES = frozenset({"", "url", "doi", "date_text", *BUILT_IN})
MOST_NAMES = 30  # in a message


class Suggested(TypedDict):
    value: str
    confidence: float  # the chance that it is right, going by the cross-validation


class Suggestion(Suggested):
    id: str
    title: str


class Confirmation(TypedDict):
    id: str
    title: str
    value: str  # empty if none fits


class Value(TypedDict):
    value: str
    examples: int
    suggested: int


class CategoriesReport(TypedDict):
    field: str
    examples: int  # documents that have a value, stored or confirmed
    accuracy: float  # cross-validated on them
    baseline: float  # the accuracy of always suggesting the commonest value
    shown: bool  # whether searches show the suggestions
    total: int  # of the suggestions, on all pages
    values: list[Value]  # the commonest first
    suggestions: list[Suggestion]  # the surest first
    confirmed: list[Confirmation]  # the latest first


def categorisable(snapshot: Snapshot, name: str) -> str:
    """The field's name as filters have it, or an error that lists the fields."""
    check_length(name, "The field's name", LONGEST_VALUE)
    field = field_name(snapshot, name)
    if field in NO_CATEGORIES or not (is_known(snapshot, field) or is_folder(snapshot, field)):
        fault = (
            f"{field} is no category"
            if field and field in NO_CATEGORIES
            else f"No document has the field {field!r}"
        )
        names = ", ".join(sorted({*field_holders(snapshot), FOLDER})[:MOST_NAMES])
        raise SemplexError(
            f"{fault}. Choose one of {names}, or give a new field to at least "
            f"{FEWEST_EXAMPLES} documents for each of {FEWEST_VALUES} values."
        )
    return field


def field_holders(snapshot: Snapshot) -> Counter[str]:
    """For the fields that may be categories: how many live documents have each."""
    counts = sum((Counter(columns_of(segment).holders()) for segment in snapshot.segments), Counter[str]())
    return Counter({name: count for name, count in counts.items() if name not in NO_CATEGORIES})


def unfinished_fields(snapshot: Snapshot) -> dict[str, int]:
    """The fields that sort some of the documents into classes, and how many documents lack each."""
    holders = field_holders(snapshot)
    counts = {name: holders[name] for name in ("keywords", *class_fields(snapshot)) if name in holders}
    if is_folder(snapshot, FOLDER):
        counts[FOLDER] = sum(len(documents) for _, documents in stored_cells(snapshot, FOLDER))
    total = snapshot.document_count
    return {
        name: total - count
        for name, count in counts.items()
        if FEWEST_VALUES * FEWEST_EXAMPLES <= count < total
    }


def describe_categories(
    snapshot: Snapshot, field: str, value: str | None, id: str | None, page: slice, show: bool | None
) -> CategoriesReport:
    """With a `value` or an `id`, only its suggestions are listed."""
    categories = Categories(snapshot.folder)
    categories.read()  # which reports a damaged file
    found = suggestions_of(snapshot, field)
    if show is not None and is_writable(snapshot.folder):
        categories.show(field, show)
    decisions = categories.read().get(field, Decisions())
    labels, counts = found.examples.labels, found.examples.counts
    documents = np.flatnonzero(found.values != ABSENT)
    suggested = np.bincount(found.values[documents], minlength=len(labels))
    if value is not None:
        is_wanted = np.array([key_of(label) == key_of(value) for label in labels])
        documents = documents[is_wanted[found.values[documents]]]
    if id is not None:
        documents = documents[documents == snapshot.find_one(id)]
    listed = documents[np.argsort(-found.confidences[documents], kind="stable")][page].tolist()
    pairs = zip(snapshot.find(list(decisions.confirmed)).tolist(), decisions.confirmed.values(), strict=True)
    confirmed: list[Confirmation] = [
        {**name_document(snapshot, one), "value": own} for one, own in pairs if one != ABSENT
    ]
    return {
        "field": field,
        "examples": len(np.unique(found.examples.documents)),
        "accuracy": round(found.accuracy, 3),
        "baseline": round(float(found.baseline), 3),
        "shown": decisions.shown,
        "total": len(documents),
        "values": [
            {"value": labels[at], "examples": int(counts[at]), "suggested": int(suggested[at])}
            for at in np.argsort(-counts, kind="stable")[:MOST_VALUES].tolist()
        ],
        "suggestions": [{**name_document(snapshot, one), **_suggested(found, one)} for one in listed],
        "confirmed": confirmed[::-1],
    }


def suggested_for(snapshot: Snapshot, document: int) -> dict[str, Suggested]:
    shown = shown_suggestions(snapshot).items()
    return {field: _suggested(one, document) for field, one in shown if one.values[document] != ABSENT}


def confirmed_for(snapshot: Snapshot, id: str) -> dict[str, str]:
    fields = decisions_of(snapshot).items()
    return {field: value for field, decisions in fields if (value := decisions.confirmed.get(id))}


def _suggested(found: Suggestions, document: int) -> Suggested:
    confidence = min(round(found.confidences.item(document), 3), 0.999)
    return {"value": found.examples.labels[found.values[document]], "confidence": confidence}
