"""Keeps a person's word on a document's category."""

from semplex.core.errors import NotFoundError, SemplexError
from semplex.core.limits import check_length
from semplex.core.strings import ABSENT
from semplex.indexer.categories import Categories
from semplex.indexer.snapshot import Snapshot
from semplex.search.categories.examples import gather_examples
from semplex.search.categories.report import LONGEST_VALUE
from semplex.search.operators.columns import key_of


def confirm_value(snapshot: Snapshot, field: str, id: str, value: str | None) -> str | None:
    """Returns the value in the spelling that the field has for it. None takes the decision back."""
    document = snapshot.find_one(id)
    if value is not None:
        if document == ABSENT:
            raise NotFoundError("The index has no document with this id. It may have been deleted.")
        check_length(value, "The value", LONGEST_VALUE)
        stored = gather_examples(snapshot, field, {})
        if stored.is_decided[document]:
            raise SemplexError(f"This document has its own {field}. Change it in the document's file.")
        typed = " ".join(value.encode(errors="replace").decode().split())
        value = next((label for label in stored.labels if key_of(label) == key_of(typed)), typed)
    Categories(snapshot.folder).confirm(
        field, id if document == ABSENT else snapshot.identify(document), value
    )
    return value
