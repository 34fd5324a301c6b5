"""RIS, with each value on a line of its own."""

import re
from collections.abc import Iterator, Sequence

from semplex.corpora.formats.references.ris import LISTS, TAGS
from semplex.corpora.writers.record import BIBTEX_TYPES, Record, one_line, values_of, with_keys

RIS_TYPES = {kind: tag for tag, kind in reversed(BIBTEX_TYPES.items())} | {
    "inbook": "CHAP", "conference": "CPAPER", "proceedings": "CONF", "mastersthesis": "THES",
    "thesis": "THES", "report": "RPRT", "collection": "EDBOOK",
}  # fmt: skip
FIELD_TAGS = {name: tags[0] for name, tags in TAGS.items() if name not in ("id", "type")} | {
    "booktitle": "T2", "isbn": "SN", "issn": "SN", "school": "PB", "institution": "PB", "edition": "ET",
    "language": "LA", "location": "CY", "subtype": "M3",
}  # fmt: skip
_OWN_TAG = re.compile(r"ris\.(?!er|ty|id)([a-z][a-z\d])")


def write(records: Sequence[Record]) -> Iterator[str]:
    for key, record in with_keys(records):
        lines = [("ID", key), *_lines(record), ("ER", "")]
        yield "".join(f"{tag}  - {value}\n" for tag, value in [("TY", _type(record)), *lines]) + "\n"


def _type(record: Record) -> str:
    kind = one_line(record.fields.get("type", ""))
    if record.is_reference and re.fullmatch(r"[A-Z]+", kind):
        return kind
    return RIS_TYPES.get(kind) or ("JOUR" if "journal" in record.fields else "GEN")


def _lines(record: Record) -> Iterator[tuple[str, str]]:
    """A field that RIS has no tag for becomes a note."""
    fields = record.as_reference()
    fields.pop("type", None)
    kept = {
        own[1].upper() for name in fields if (own := _OWN_TAG.fullmatch(name))
    }  # whole, as they were read
    for name, value in fields.items():
        values = values_of(value)
        if own := _OWN_TAG.fullmatch(name):
            yield from ((own[1].upper(), one) for one in values)
        elif name == "pages":
            yield from zip(("SP", "EP"), re.split(r"\s*[-–]+\s*", " ".join(values), maxsplit=1), strict=False)
        elif name not in FIELD_TAGS:
            yield "N1", f"{one_line(name)}: {'; '.join(values)}"
        elif (tag := FIELD_TAGS[name]) not in kept:
            values = [one.replace("-", "/") for one in values] if name == "date" else values
            yield from ((tag, one) for one in (values if name in LISTS else ["; ".join(values)]))
