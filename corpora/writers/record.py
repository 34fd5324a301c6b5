"""What is written of one document."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from semplex.corpora.document import FieldValue, field_text
from semplex.corpora.formats.references.entries import KEY
from semplex.corpora.records.partial import UNREAD

BIBTEX_TYPES = {  # by the type in RIS; the first is the way back
    "JOUR": "article", "MGZN": "article", "NEWS": "article", "EJOUR": "article", "BOOK": "book",
    "EDBOOK": "book", "EBOOK": "book", "CHAP": "incollection", "CPAPER": "inproceedings",
    "CONF": "inproceedings", "THES": "phdthesis", "RPRT": "techreport", "UNPB": "unpublished",
    "PAMP": "booklet", "ELEC": "online", "PAT": "patent", "DATA": "dataset", "COMP": "software",
    "GEN": "misc",
}  # fmt: skip
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_NOT_IN_A_KEY = re.compile(r"""[\s\x00-\x1f\x7f-\x9f,{}()"'#%=~\\]+""")
_DOES_NOT_CLOSE = re.compile(r"[\s\x00-\x1f\x7f-\x9f,{}]")


class Record(NamedTuple):
    id: str
    title: str
    text: str
    url: str
    fields: dict[str, FieldValue]
    score: float
    snippet: str

    @property
    def is_reference(self) -> bool:
        """Whether it came from a reference file, and so has its prose in its fields."""
        kind = field_text(self.fields.get("type", ""))
        return KEY in self.fields or (kind.isupper() and kind in BIBTEX_TYPES)

    def as_reference(self) -> dict[str, FieldValue]:
        """Its fields, under the names that the readers of reference files give them."""
        fields = {
            name: value for name, value in self.fields.items() if name not in (KEY, UNREAD, "date_text")
        }
        if not self.is_reference:
            fields = {"abstract": self.text, **fields, "url": self.url}
            if date := fields.get("date"):
                fields.setdefault("year", str(date)[:4])
        return {name: value for name, value in {"title": self.title, **fields}.items() if value != ""}


def with_keys(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """Each with its own citation key, or one made of its id. A repeated key gets a number."""
    counts: dict[str, int] = {}
    for record in records:
        own = field_text(record.fields.get(KEY, ""))
        key = stem = _DOES_NOT_CLOSE.sub("_", own) or _NOT_IN_A_KEY.sub("_", record.id)
        while key.lower() in counts:
            counts[stem.lower()] += 1
            key = f"{stem}-{counts[stem.lower()]}"
        counts[key.lower()] = 1
        yield key, record


def one_line(value: object) -> str:
    return _CONTROL.sub(" ", str(value)).strip()


def values_of(value: FieldValue) -> list[str]:
    return list(map(one_line, value if isinstance(value, list) else [value]))
