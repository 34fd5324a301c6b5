"""Gives the metadata of every format the same names and shapes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from semplex.corpora.document import FieldValue, Scalar
from semplex.corpora.metadata.dates import either_order, iso_date

SYNONYMS = {
    "alias": "aliases",
    "authors": "author",
    "keyword": "keywords",
    "tag": "keywords",
    "tags": "keywords",
}
DATE_NAMES = (  # the first that holds a date gives `date`
    "date",
    "published",
    "published_at",
    "publication_date",
    "publish_date",
    "pub_date",
    "pubdate",
    "issued",
    "year",
    "created",
    "created_at",
    "updated",
    "updated_at",
)
LIST_SEPARATORS = {"author": re.compile(";"), "keywords": re.compile("[,;]"), "aliases": re.compile("[,;]")}
INTEGERS = range(-(2**63), 2**63)  # larger ones are kept as text


def normalise_fields(metadata: Mapping[Any, Any]) -> dict[str, FieldValue]:
    """Fields from parsed JSON, YAML or the like.

    Names are lower case, with dots for nesting, and empty values are dropped. `author`, `keywords` and
    `aliases` are always lists of strings. A `date` that cannot be put in ISO form moves to `date_text`.
    """
    fields: dict[str, FieldValue] = {}
    for name, value in _flatten(metadata, ""):
        name = SYNONYMS.get(name, name)
        if name in LIST_SEPARATORS:
            parts = value if isinstance(value, list) else LIST_SEPARATORS[name].split(str(value))
            entries = (str(part).strip() for part in [*_scalars(fields.get(name)), *parts])
            value = list(dict.fromkeys(filter(None, entries)))
        if value != []:
            fields[name] = value
    if "date" in fields and not iso_date(str(fields["date"])):
        fields["date_text"] = fields.pop("date")
    for name in DATE_NAMES:
        if name in fields and (date := iso_date(str(fields[name]))):
            if any(either_order(str(fields[name]))):  # a filter settles the order from all documents
                fields["date_text"] = fields[name]
            fields["date"] = date
            break
    return fields


def _flatten(metadata: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, FieldValue]]:
    for key, value in metadata.items():
        name = prefix + str(key).strip().lower()
        if isinstance(value, str):  # most are, and this takes a third of the time
            if text := value.strip():
                yield name, text
        elif isinstance(value, dict) and SYNONYMS.get(name, name) not in LIST_SEPARATORS:
            yield from _flatten(value, name + ".")
        elif scalars := list(_scalars(value)):
            yield name, scalars if isinstance(value, list | dict) else scalars[0]


def _scalars(value: object) -> Iterator[Scalar]:
    """The plain values inside a value. An object with a name, such as an author, is its name."""
    if isinstance(value, list):
        for item in value:
            yield from _scalars(item)
    elif isinstance(value, dict):
        yield from _scalars(value.get("name") or list(value.values()))
    elif isinstance(value, float) or (isinstance(value, int) and value in INTEGERS):
        yield value
    elif value is not None and (text := str(value).strip()):
        yield text
